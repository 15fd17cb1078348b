//! Icons, drawn as shapes because the bundled fonts have none.

use egui::{Color32, Painter, Pos2, Rect, Response, Sense, Shape, Stroke, Ui, Vec2, vec2};

use super::widgets::Tip;
use super::{ACCENT, ON_ACCENT, theme};
use crate::app::platform::{BLOCKS, HALF_SIDE};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Icon {
    Play,
    Pause,
    Step,
    StepBack,
    Restart,
}

pub fn button(ui: &mut Ui, icon: Icon, tip: &str) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(34.0, 28.0), Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, tip));
    // Play stands out, since nothing moves until it is pressed.
    let plain = (ui.style().interact(&response).bg_fill, theme::of(ui).text);
    let (fill, foreground) = if icon == Icon::Play { (ACCENT, ON_ACCENT) } else { plain };
    ui.painter().rect_filled(rect, 6, fill);
    paint(ui.painter(), icon, rect.center(), foreground);
    response.tip(tip)
}

fn paint(painter: &Painter, icon: Icon, centre: Pos2, foreground: Color32) {
    let triangle = |corners: [(f32, f32); 3]| {
        painter.add(Shape::convex_polygon(corners.map(|(x, y)| centre + vec2(x, y)).into(), foreground, Stroke::NONE));
    };
    let bar =
        |x: f32| _ = painter.rect_filled(Rect::from_center_size(centre + vec2(x, 0.0), vec2(3.0, 12.0)), 1, foreground);
    match icon {
        Icon::Play => triangle([(-4.0, -6.5), (6.5, 0.0), (-4.0, 6.5)]),
        Icon::Pause => [-3.5, 3.5].into_iter().for_each(bar),
        Icon::Step => {
            triangle([(-6.0, -6.0), (3.0, 0.0), (-6.0, 6.0)]);
            bar(4.5);
        }
        Icon::StepBack => {
            triangle([(6.0, -6.0), (6.0, 6.0), (-3.0, 0.0)]);
            bar(-4.5);
        }
        Icon::Restart => {
            let arc =
                (0..=20u8).map(|step| centre + vec2(0.0, 1.0) + 5.5 * Vec2::angled(-1.7 + 0.245 * f32::from(step)));
            painter.add(Shape::line(arc.collect(), Stroke::new(1.8, foreground)));
            triangle([(0.0, -8.5), (0.0, -0.5), (-5.0, -4.5)]);
        }
    }
}

pub fn logo(ui: &mut Ui) {
    let (rect, _) = ui.allocate_exact_size(vec2(22.0, 26.0), Sense::hover());
    for (centre, tilt, color) in BLOCKS {
        let angle = |index: u8| tilt + (45.0 + 90.0 * f32::from(index)).to_radians();
        let corner =
            |index| rect.center() + vec2(centre.x, centre.y) + HALF_SIDE * 2f32.sqrt() * Vec2::angled(angle(index));
        ui.painter().add(Shape::convex_polygon((0..4).map(corner).collect(), theme::color(color), Stroke::NONE));
    }
}
