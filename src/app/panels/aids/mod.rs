//! The teaching aids, drawn flat over each view: forces, motion, energy, the grid, and rulers and protractors.

mod easel;
mod energy;
mod forces;
mod gauges;
mod motion;

use egui::Context;
use egui::epaint::ClippedShape;

use self::easel::Easel;
use crate::app::viewport::Composition;
use crate::scene::Aid;

pub fn aid_shapes(context: &Context, Composition { view_state, panes, .. }: &Composition) -> Vec<ClippedShape> {
    let aids = view_state.aids;
    let mut shapes = Vec::new();
    for (pane, rect) in panes.rects.iter().enumerate() {
        let mut easel = Easel::new(context, view_state, panes, pane);
        let drawings = [
            (Aid::Grid, gauges::grid as fn(&mut Easel)),
            (Aid::Strobe, motion::strobes),
            (Aid::Energy, energy::bars),
            (Aid::Forces, forces::diagram),
            (Aid::Momentum, motion::momenta),
            (Aid::Velocity, motion::velocities),
            (Aid::Center, motion::center),
        ];
        drawings.into_iter().filter(|(aid, _)| aids.has(*aid)).for_each(|(_, draw)| draw(&mut easel));
        view_state.gauges.iter().for_each(|gauge| _ = gauges::gauge(&mut easel, gauge));
        shapes.extend(easel.finish().map(|shape| ClippedShape::new(*rect, shape)));
    }
    shapes
}
