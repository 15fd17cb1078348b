//! Moving, turning and stretching things.

use glam::{DVec3, Quat, Vec3};

use crate::physics::{Compound, Hull, MatterDef, Part, Pin, Pose, Shape, Substance};
use crate::render::corner_sides;
use crate::scene::{Item, angles_of, from_angles};

/// A transform that takes one frame to another, and stretches things along that frame's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    pub from: Pose,
    pub to: Pose,
    pub scale: Vec3,
}

impl Motion {
    pub fn between(from: Pose, to: Pose) -> Self {
        Self { from, to, scale: Vec3::ONE }
    }

    pub fn shift(by: DVec3) -> Self {
        Self::between(Pose::default(), Pose { position: by, ..Pose::default() })
    }

    pub fn is_rigid(&self) -> bool {
        self.scale == Vec3::ONE
    }

    pub fn turns(&self) -> bool {
        self.from.rotation != self.to.rotation
    }

    pub fn label(&self) -> &'static str {
        match self.turns() {
            _ if !self.is_rigid() => "Scale",
            true => "Rotate",
            false => "Move",
        }
    }

    pub fn point(&self, point: DVec3) -> DVec3 {
        let [from, to] = [self.from, self.to].map(|pose| pose.rotation.as_dquat().normalize());
        round_point(self.to.position + to * (from.conjugate() * (point - self.from.position) * self.scale.as_dvec3()))
    }

    pub fn pose(&self, pose: Pose) -> Pose {
        let rotation = match pose.rotation {
            rotation if !self.turns() => rotation,
            rotation if rotation == self.from.rotation => self.to.rotation,
            rotation => round_rotation(self.to.rotation * self.from.rotation.normalize().conjugate() * rotation),
        };
        Pose { position: self.point(pose.position), rotation }
    }

    /// How much it stretches each axis of a thing that is turned by `rotation`.
    fn stretch(&self, rotation: Quat) -> Vec3 {
        let relative = (self.from.rotation.conjugate() * rotation).normalize();
        Vec3::from_array(Vec3::AXES.map(|axis| round_digits((relative * axis * self.scale).length())))
    }

    /// `rest` has the points of matter in its own frame, if they are known. A joint is left as it is.
    pub fn item(&self, mut item: Item, rest: &[Vec3]) -> Item {
        let Some(old) = item.pose() else { return item };
        let new = self.pose(old);
        let stretch = self.stretch(old.rotation);
        match &mut item {
            Item::Body(body) => {
                (body.def.position, body.def.rotation) = (new.position, new.rotation);
                body.def.shape = scaled(&body.def.shape, stretch);
                body.def.center_of_mass = body.def.center_of_mass.map(|center| center * stretch);
            }
            Item::Matter(matter) => {
                let def = &mut matter.def;
                def.pins = self.pins(def, rest);
                (def.position, def.rotation) = (new.position, new.rotation);
                def.state.take_if(|_| !self.is_rigid());
                let points = def.state.iter_mut().flat_map(|state| &mut state.points);
                points.for_each(|point| point.position = self.point(point.position));
                stretch_substance(&mut def.substance, stretch);
            }
            Item::Field(field) => {
                field.def.position = new.position;
                field.def.size = field.def.size.map(|size| stretched(size, stretch));
            }
            Item::Joint(_) => {}
        }
        item
    }

    /// A pin's box cannot turn. Where the box around it would take other points, each point gets its own.
    pub fn pins(&self, def: &MatterDef<usize>, rest: &[Vec3]) -> Vec<Pin<usize>> {
        let frame = Pose { position: def.position, rotation: def.rotation.normalize() };
        let moved = |pin: &Pin<usize>| {
            let corner = |index| DVec3::select(corner_sides(index), pin.max, pin.min);
            let corners = (0..8).map(|index| [self.point(corner(index)); 2]);
            let [min, max] = corners.fold([DVec3::MAX, DVec3::MIN], bounds_union);
            let around = Pin { min, max, ..*pin };
            let points = rest.iter().map(|point| frame.to_world(*point));
            if !self.turns() || points.clone().all(|point| pin.holds(point) == around.holds(self.point(point))) {
                return vec![around];
            }
            let own = |point: DVec3| Pin { min: round_point(point - 1e-3), max: round_point(point + 1e-3), ..*pin };
            points.filter(|point| pin.holds(*point)).map(|point| own(self.point(point))).collect()
        };
        def.pins.iter().flat_map(moved).collect()
    }
}

fn stretch_substance(substance: &mut Substance, stretch: Vec3) {
    if stretch == Vec3::ONE {
        return;
    }
    match substance {
        Substance::Cloth(cloth) => {
            cloth.size = [round_digits(cloth.size[0] * stretch.x), round_digits(cloth.size[1] * stretch.z)]
        }
        Substance::SoftBody(body) => {
            // It keeps about as many cells, and so about the same cost.
            body.shape = scaled(&body.shape, stretch);
            body.spacing = round_digits(body.spacing * stretch.element_product().cbrt());
        }
        Substance::Balloon(balloon) => balloon.radius = scaled_radius(balloon.radius, &stretch.to_array()),
        Substance::Particles(particles) => particles.size = particles.size.map(|size| stretched(size, stretch)),
        Substance::Liquid(liquid) => liquid.size = liquid.size.map(|size| stretched(size, stretch)),
    }
}

/// A round shape stays round. One that would be too large or too flat to make is left as it is.
pub fn scaled(shape: &Shape, by: Vec3) -> Shape {
    let points = |points: &[Vec3]| Vec::from_iter(points.iter().map(|point| *point * by));
    let across = |radius: f32| scaled_radius(radius, &[by.x, by.z]);
    let along = |length: f32| round_digits(length * by.y);
    let part = |part: &Part| {
        let own = Motion { scale: by, ..Motion::shift(DVec3::ZERO) }.stretch(part.rotation);
        Part { shape: scaled(&part.shape, own), position: part.position * by, ..part.clone() }
    };
    let made = match *shape {
        _ if by == Vec3::ONE => None,
        Shape::Box { size } => Some(Shape::Box { size: stretched(size, by) }),
        Shape::Sphere { radius } => Some(Shape::Sphere { radius: scaled_radius(radius, &by.to_array()) }),
        Shape::Capsule { radius, length } => Some(Shape::Capsule { radius: across(radius), length: along(length) }),
        Shape::Cylinder { radius, length } => Some(Shape::Cylinder { radius: across(radius), length: along(length) }),
        Shape::Hull(ref hull) => Hull::new(&points(hull.vertices())).ok().map(Shape::Hull),
        Shape::Mesh(ref mesh) => mesh.reshaped(points(mesh.vertices()), false).ok().map(Shape::Mesh),
        Shape::Compound(ref whole) => Compound::new(whole.parts().iter().map(part).collect()).ok().map(Shape::Compound),
    };
    made.unwrap_or_else(|| shape.clone())
}

fn stretched(size: Vec3, by: Vec3) -> Vec3 {
    Vec3::select(by.cmpeq(Vec3::ONE), size, (size * by).map(round_digits))
}

/// Scales by the factor that is furthest from 1.
fn scaled_radius(radius: f32, factors: &[f32]) -> f32 {
    let dominant = factors.iter().copied().max_by(|a, b| a.ln().abs().total_cmp(&b.ln().abs()));
    round_digits(radius * dominant.unwrap_or(1.0))
}

/// Rounds to five significant digits, so that the file says 0.77 and not 0.77000004.
pub fn round_digits(value: f32) -> f32 {
    let unit = 10f64.powi(4 - value.abs().max(1e-9).log10().floor() as i32);
    ((f64::from(value) * unit).round() / unit) as f32
}

/// Rounds to the micrometre.
pub fn round_point(point: DVec3) -> DVec3 {
    (point * 1e6).round() / 1e6 + 0.0
}

/// Rounds to a thousandth of a degree, so that the file gives it as angles.
pub fn round_rotation(rotation: Quat) -> Quat {
    from_angles(angles_of(rotation))
}

/// A frame that is given in `owner`, in the world.
pub fn compose(owner: Pose, frame: Pose) -> Pose {
    let position = owner.position + owner.rotation.as_dquat().normalize() * frame.position;
    Pose { position, rotation: owner.rotation.normalize() * frame.rotation }
}

pub fn relative(owner: Pose, frame: Pose) -> Pose {
    let inverse = owner.rotation.normalize().conjugate();
    let position = inverse.as_dquat().normalize() * (frame.position - owner.position);
    Pose { position, rotation: inverse * frame.rotation }
}

/// The axis-aligned box around a box that is given in the frame of `pose`.
pub fn world_bounds(pose: Pose, [low, high]: [Vec3; 2]) -> [DVec3; 2] {
    let half = (glam::Mat3::from_quat(pose.rotation).abs() * (high - low) * 0.5).as_dvec3();
    let centre = pose.to_world(low.midpoint(high));
    [centre - half, centre + half]
}

pub fn bounds_union(a: [DVec3; 2], b: [DVec3; 2]) -> [DVec3; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}
