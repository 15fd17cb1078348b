//! The icon font, and the icon of each tool and of each thing that a tool can make.

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{Context, FontData, FontFamily, FontId, RichText};
pub use lucide_icons::Icon;

use crate::app::editor::{JointPreset, Mount};
use crate::app::tools::{GizmoMode, Piece, Preset, Primitive, Structure, Tool};
use crate::scene::assembly::AssemblyKind;

/// The icons have a family of their own, so that no scene's text falls back on them.
const FAMILY: &str = "icons";

pub fn install(context: &Context) {
    let family = InsertFontFamily { family: FontFamily::Name(FAMILY.into()), priority: FontPriority::Highest };
    context.add_font(FontInsert::new(FAMILY, FontData::from_static(lucide_icons::LUCIDE_FONT_BYTES), vec![family]));
}

pub fn font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(FAMILY.into()))
}

/// An icon that goes beside a line of text.
pub fn text(icon: Icon) -> RichText {
    RichText::new(icon.unicode()).font(font(15.0))
}

pub trait Pictured: Copy + PartialEq {
    fn icon(self) -> Icon;
}

impl Pictured for Tool {
    fn icon(self) -> Icon {
        match self {
            Self::Grab => Icon::Hand,
            Self::Spawn => Icon::Shapes,
            Self::Shoot => Icon::Crosshair,
            Self::Blast => Icon::Bomb,
            Self::Knife => Icon::Slice,
            Self::Arrange => Icon::Move3d,
            Self::Joint => Icon::Link,
            Self::Pin => Icon::Pin,
            Self::Measure => Icon::Ruler,
        }
    }
}

impl Pictured for GizmoMode {
    fn icon(self) -> Icon {
        match self {
            Self::Move => Icon::Move,
            Self::Rotate => Icon::RotateCw,
            Self::Scale => Icon::Scaling,
        }
    }
}

impl Pictured for Primitive {
    fn icon(self) -> Icon {
        match self {
            Self::Box => Icon::Box,
            Self::Sphere => Icon::Circle,
            Self::Capsule => Icon::Pill,
            Self::Cylinder => Icon::Cylinder,
            Self::Rock => Icon::Stone,
            Self::Brick => Icon::BrickWall,
            Self::Domino => Icon::Tally4,
        }
    }
}

impl Pictured for Structure {
    fn icon(self) -> Icon {
        match self {
            Self::Loose(primitive) => primitive.icon(),
            Self::Stack => Icon::Rows3,
            Self::Pyramid => Icon::Pyramid,
            Self::Wall => Primitive::Brick.icon(),
            Self::Dominoes => Primitive::Domino.icon(),
            Self::Jointed(AssemblyKind::Chain) => Icon::Link2,
            Self::Jointed(AssemblyKind::Bridge) => Icon::Bridge,
            Self::Jointed(AssemblyKind::Ragdoll) => Icon::PersonStanding,
            Self::Jointed(AssemblyKind::Car) => Icon::Car,
        }
    }
}

impl Pictured for Piece {
    fn icon(self) -> Icon {
        match self {
            Self::Deck => Icon::RectangleHorizontal,
            Self::Plank => Icon::Minus,
            Self::Block => Icon::Box,
            Self::Post => Icon::RectangleVertical,
            Self::Wedge => Icon::TriangleRight,
            Self::Wheel => Icon::LifeBuoy,
            Self::Gear => Icon::Cog,
            Self::Rope => Icon::FishingHook,
            Self::Cup => Icon::GlassWater,
            Self::Ball => Icon::Volleyball,
            Self::Thruster => Icon::Rocket,
        }
    }
}

impl Pictured for Mount {
    fn icon(self) -> Icon {
        match self {
            Self::Weld => Icon::Lock,
            Self::Axle => Icon::CircleDot,
            Self::Motor => Icon::Zap,
            Self::Steering => Icon::ShipWheel,
            Self::Lever => Icon::Joystick,
            Self::Thrust => Icon::Flame,
            Self::Spring => Icon::AudioWaveform,
            Self::Rope => Icon::Spline,
            Self::Loose => Icon::Unlink,
        }
    }
}

impl Pictured for Preset {
    fn icon(self) -> Icon {
        match self {
            Self::Cloth => Icon::Shirt,
            Self::Curtain => Icon::Blinds,
            Self::Balloon => Icon::Balloon,
            Self::Jelly => Icon::Squircle,
            Self::Blob => Icon::CircleDashed,
            Self::Sand => Icon::CirclePile,
            Self::Sparks => Icon::Sparkles,
            Self::Spray => Icon::ArrowsUpFromLine,
            Self::Tank => Icon::Beaker,
            Self::Water => Icon::Droplet,
            Self::Honey => Icon::Hexagon,
            Self::Tap => Icon::Faucet,
            Self::Wind => Icon::Wind,
            Self::Attractor => Icon::Magnet,
            Self::Pond => Icon::Waves,
            Self::Drain => Icon::Funnel,
        }
    }
}

impl Pictured for JointPreset {
    fn icon(self) -> Icon {
        match self {
            Self::Hinge => Icon::DoorOpen,
            Self::Ball => Icon::Rotate3d,
            Self::Slider => Icon::MoveHorizontal,
            Self::Weld => Mount::Weld.icon(),
            Self::Rod => Icon::Minus,
            Self::Rope => Mount::Rope.icon(),
            Self::Spring => Mount::Spring.icon(),
            Self::Gear => Piece::Gear.icon(),
            Self::Pulley => Icon::Weight,
        }
    }
}
