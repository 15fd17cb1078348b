//! The options of the tools that arrange, join and pin.

use egui::{Slider, Ui};

use super::widgets::{caption, row, segments, slider, switch};
use crate::app::editor::{Axis, Editor, Fastener, Gizmo, Joiner, Mode, Snap};
use crate::app::tools::Tool;

pub(super) fn show(ui: &mut Ui, tool: Tool, editor: &mut Editor) {
    match tool {
        Tool::Arrange => arrange(ui, &mut editor.gizmo),
        Tool::Joint => joint(ui, &mut editor.joiner),
        Tool::Pin => {
            let holder = editor.pin_holder().and_then(|tag| editor.design.get(tag));
            ui.add_space(4.0);
            caption(ui, "New pins hold on to");
            ui.add(egui::Label::new(holder.map_or("The world", |body| body.name())).truncate());
            ui.weak("Click a body to tie them to that, or empty space for the world.");
        }
        _ => {}
    }
}

fn arrange(ui: &mut Ui, gizmo: &mut Gizmo) {
    ui.add_space(4.0);
    caption(ui, "Handles");
    let modes = [
        (Mode::Move, "Move", "Drag an arrow, a square, or the thing itself (5)"),
        (Mode::Rotate, "Rotate", "Drag a ring (6)"),
        (Mode::Scale, "Scale", "Drag an arm to stretch it, or the ring to resize it whole (7)"),
    ];
    segments(ui, &mut gizmo.mode, &modes);
    let snap = &mut gizmo.snap;
    switch(ui, "Snap", "Goes by whole steps. Hold Ctrl during a drag for the opposite.", &mut snap.is_on);
    let (tip, control) = match gizmo.mode {
        Mode::Move => (
            "The grid that positions fall on",
            Slider::new(&mut snap.distance, Snap::DISTANCES).max_decimals(3).suffix(" m"),
        ),
        Mode::Rotate => {
            ("Turns are multiples of this", Slider::new(&mut snap.angle, Snap::ANGLES).max_decimals(1).suffix("°"))
        }
        Mode::Scale => (
            "Sizes change by multiples of this share",
            Slider::new(&mut snap.percent, Snap::PERCENTS).max_decimals(0).suffix("%"),
        ),
    };
    slider(ui, "Step", tip, control.logarithmic(true));
    if gizmo.mode != Mode::Scale {
        switch(
            ui,
            "Along its own axes",
            "The handles turn with the thing, and not with the world",
            &mut gizmo.is_local,
        );
    }
}

fn joint(ui: &mut Ui, joiner: &mut Joiner) {
    ui.add_space(4.0);
    caption(ui, "Join with");
    let rigid = [
        (Fastener::Hinge, "Hinge", "It turns about one axis, as a door or a wheel does"),
        (Fastener::Ball, "Ball", "It turns any way about one point"),
        (Fastener::Slider, "Slider", "It slides along one axis"),
        (Fastener::Weld, "Weld", "The two move as one"),
    ];
    let tethers = [
        (Fastener::Rod, "Rod", "The two points stay as far apart as they are"),
        (Fastener::Rope, "Rope", "The two points may come closer, but go no further apart"),
        (Fastener::Spring, "Spring", "It pulls the two points back to the distance that they have now"),
    ];
    segments(ui, &mut joiner.fastener, &rigid);
    segments(ui, &mut joiner.fastener, &tethers);
    if joiner.fastener.has_axis() {
        let axes = [
            (Axis::Face, "Face", "Square to the face that you click first"),
            (Axis::X, "X", "The world's X"),
            (Axis::Y, "Y", "The world's Y, which is up"),
            (Axis::Z, "Z", "The world's Z"),
        ];
        row(ui, "Axis", "The direction that it turns about or slides along", |ui| {
            segments(ui, &mut joiner.axis, &axes)
        });
    }
    switch(ui, "At the middle", "Joins a body at its middle, wherever it is clicked", &mut joiner.is_centred);
}
