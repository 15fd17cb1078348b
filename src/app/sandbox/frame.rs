//! One frame: replies and input come in, actions are applied, and the views are composed.

use egui::epaint::ClippedShape;
use egui::{CursorIcon, Event, FullOutput, LayerId, Order, RawInput, Rect};
use glam::vec2;

use super::Sandbox;
use crate::app::document::{ExportKind, Question, Source};
use crate::app::editor::EditAction;
use crate::app::input::Action;
use crate::app::panels::{aid_shapes, backdrop, box_outline, plain_notice};
use crate::app::tools::{Pointer, Tool, ToolContext, edit_lines, hand_lines};
use crate::app::viewport::{ViewState, keep_above_floor, rect_of_size};
use crate::lab::DebugRequest;
use crate::physics::Detection;

impl Sandbox {
    pub fn frame(&mut self, mut input: RawInput) -> FullOutput {
        let time = input.time.unwrap_or_default();
        self.host.time = time;
        self.viewport.size = input.screen_rect.map_or(self.viewport.size, |rect| vec2(rect.width(), rect.height()));
        self.catch_up();
        for text in self.player.simulation.notices() {
            self.notices.inform(plain_notice(text, self.player.variants.all()), time);
        }
        self.handle_file_outcomes();
        // After the outcomes, so that the pointer takes its aim in this frame however soon the file is read.
        for file in std::mem::take(&mut input.dropped_files) {
            self.pointer.drop_target = Some(None);
            self.open(Source::File(file.path().into()));
        }
        self.notices.expire(time);

        let orbit = self.viewport.orbit;
        let mut output = FullOutput::default();
        for events in self.input.passes.split(std::mem::take(&mut input.events)) {
            output.append(self.pass(RawInput { events, ..input.clone() }));
        }
        self.follow_dialog();
        let (flight, keys) = self.input.keyboard.take_steering();
        self.viewport.fly(flight, self.host.context.input(|input| input.modifiers.shift), time);
        self.follow_run();
        self.player.hold_keys(keys);
        self.viewport.follow_vehicle(&self.player, self.pointer.is_handling());
        if self.viewport.orbit != orbit && self.viewport.orbit.view() != self.document.view {
            keep_above_floor(&mut self.viewport.orbit, &orbit, &self.player.snapshot);
        }
        self.with_pointer(Pointer::end_frame);
        self.request_debug_data();
        self.compose();
        if self.clip.as_mut().is_some_and(|clip| clip.record(time, &self.viewport.composition.view_state)) {
            self.export(ExportKind::Clip);
        }
        if let Some(seconds) = self.notices.expire(time) {
            self.host.context.request_repaint_after_secs(seconds as f32);
        }
        // The handles go under the panels, and are placed after the camera has moved.
        output.shapes.splice(..0, self.handles());
        output.shapes.splice(..0, aid_shapes(&self.host.context, &self.viewport.composition));
        output.platform_output.cursor_icon = self.cursor_icon().unwrap_or(output.platform_output.cursor_icon);
        output
    }

    /// Whether the next frame would differ even with no input and no new snapshot.
    pub fn is_animating(&self) -> bool {
        self.player.progress < 1.0
            || self.viewport.is_flying()
            || self.pointer.grab().is_some()
            || self.pointer.trajectory.is_some()
            || self.document.files.is_loading()
            || self.clip.is_some()
            || self.tools.last_blast.is_some_and(|blast| blast.spread(self.host.time) < 1.0)
            || self.host.wants_to_paste
            || self.panels.menu.is_opening()
    }

    /// The panels run first, so that it is known which presses and keys they took.
    fn pass(&mut self, mut input: RawInput) -> FullOutput {
        let context = self.host.context.clone();
        let events = input.events.clone();
        if self.pointer.is_dragging_in_view() {
            input.events.retain(|event| !matches!(event, Event::MouseWheel { .. }));
        }
        if let Some(Question::Path(prompt)) = &mut self.document.question {
            prompt.has_lost_focus |= events.contains(&Event::WindowFocused(false));
        }
        let was_typing = context.egui_wants_keyboard_input();
        let was_asking = self.document.question.is_some();
        let had_dialog = self.panels.dialog.is_some();
        self.input.had_popup = context.any_popup_open();
        let mut actions = Vec::new();
        let output = context.run_pass(input, |context| {
            let gesture = context.dragged_id().or(context.memory(|memory| memory.focused()));
            if std::mem::replace(&mut self.input.gesture, gesture) != gesture {
                actions.push(Action::Edit(EditAction::Gesture(gesture)));
            }
            self.show_panels(context, &mut actions);
        });
        let typing = was_typing || context.egui_wants_keyboard_input();
        actions.into_iter().for_each(|action| self.perform(action));
        for (index, event) in events.iter().enumerate() {
            self.with_pointer(|pointer, context| pointer.handle(event, context));
            let action = self.input.keyboard.handle(event, events.get(index + 1), typing, context.os().is_mac());
            let is_wanted = |action: &Action| match action {
                _ if was_asking || self.document.question.is_some() => false,
                // That Esc has closed something.
                Action::Deselect if self.input.had_popup || had_dialog => false,
                _ => self.panels.dialog.is_none() || action.works_in_a_dialog(),
            };
            action.filter(is_wanted).into_iter().for_each(|action| self.perform(action));
        }
        output
    }

    /// Moves on to the newest overview, and keeps the design and its copies in step.
    fn follow_run(&mut self) {
        let was_split = self.player.overview.is_split();
        self.player.refresh();
        if self.player.overview.is_split() != was_split {
            self.viewport.fit_layout(&self.player.snapshot);
            // The panels were laid out for the old views.
            self.host.context.request_repaint();
        }
        // The overview may show an edit whose reply has come since the frame began.
        self.catch_up();
        self.editor.follow(&mut self.player);
        self.notebook.follow(&self.editor, &self.player);
        self.viewport.aids.follow(&self.player.overview);
        self.tools.first_end.take_if(|end| self.editor.is_gone(end.body, &self.player));
        if !self.host.wants_to_quit {
            self.autosave(Some(self.host.time));
        }
        if !self.host.context.input(|input| input.pointer.any_down()) {
            self.host.store_preferences();
        }
    }

    fn request_debug_data(&mut self) {
        let variants = &self.player.variants;
        let mut request = DebugRequest { focus: variants.focus, ..self.viewport.overlays.request() };
        request.bodies |= variants.all().iter().any(|variant| variant.settings.detection == Detection::Spheres);
        self.panels.extend_request(&mut request, self.editor.selection.lead(), self.player.overview.is_split());
        self.viewport.aids.extend_request(&mut request, self.editor.selection.lead(), &self.notebook.instruments);
        self.player.request(request);
    }

    fn view_area(&self) -> Rect {
        self.panels.view_area(rect_of_size(self.viewport.size), self.player.overview.is_split(), &self.notebook)
    }

    fn compose(&mut self) {
        let mut gauges = self.tools.gauges.clone();
        if let (Tool::Measure, (pane, Some(place))) = (self.tools.tool, self.pointer.free_place()) {
            self.with_pointer(|_, context| gauges = context.gauges_after_click(pane, place));
        }
        let view_state = ViewState {
            overview: self.player.overview.clone(),
            progress: self.player.progress,
            camera: self.viewport.orbit.camera(),
            surroundings: self.editor.design.blank.surroundings,
            layout: self.viewport.layout,
            overlays: self.viewport.overlays,
            aids: self.viewport.aids,
            gauges,
            focus: self.player.focus(),
            selection: self.editor.selection.clone(),
            hovered: self.pointer.hovered().filter(|_| !self.tools.gizmo.is_hovered()),
            measure: self.panels.measure,
        };
        let mut composition = view_state.compose(self.view_area());
        self.with_pointer(|pointer, context| {
            for (pane, lines) in composition.lines.iter_mut().enumerate() {
                lines.extend(hand_lines(pointer, context, pane));
                lines.extend(edit_lines(pointer, context, pane));
            }
        });
        self.with_pointer(|pointer, context| {
            composition.preview = pointer.aim.and_then(|aim| context.preview(pointer.free_place().0, aim));
        });
        composition.backdrop = backdrop(&self.host.context, self.player.overview.is_split());
        self.viewport.composition = composition;
    }

    /// Lends the pointer and the tools their view of the frame, and performs the actions that they return.
    fn with_pointer(&mut self, act: impl FnOnce(&mut Pointer, &mut ToolContext)) {
        let is_panel = |layer: LayerId| layer.order != Order::Background;
        let mut context = ToolContext {
            panes: &self.viewport.layout.panes(self.view_area(), self.player.overview.lanes.len()),
            player: &self.player,
            editor: &self.editor,
            orbit: &self.viewport.orbit,
            time: self.host.time,
            modifiers: self.host.context.input(|input| input.modifiers),
            is_covered: &|place| self.input.had_popup || self.host.context.layer_id_at(place).is_some_and(is_panel),
            tools: &mut self.tools,
            actions: Vec::new(),
        };
        act(&mut self.pointer, &mut context);
        let actions = context.actions;
        actions.into_iter().for_each(|action| self.perform(action.into()));
    }

    fn handles(&mut self) -> Vec<ClippedShape> {
        let Self { editor, player, tools, .. } = self;
        let panes = &self.viewport.composition.panes;
        let (pane, cursor) = self.pointer.free_place();
        let corners = self.pointer.selection_box();
        let shows_gizmo = tools.tool == Tool::Arrange && corners.is_none();
        let pivot = shows_gizmo.then(|| editor.design.pivot(&editor.selection, &player.snapshot, player.progress));
        let view = *panes.rects.get(player.focus()).unwrap_or(&panes.rects[0]);
        let camera = panes.camera(self.viewport.orbit.camera());
        tools.gizmo.place(tools.options.gizmo, pivot.flatten(), camera, view, self.host.context.pixels_per_point());
        tools.gizmo.hover(cursor.filter(|place| view.contains(*place)));
        let gizmo = tools.gizmo.mesh().map(|(mesh, clip_rect)| ClippedShape::new(clip_rect, mesh));
        let outline =
            corners.zip(panes.rects.get(pane)).map(|(corners, view)| ClippedShape::new(*view, box_outline(corners)));
        gizmo.into_iter().chain(outline).collect()
    }

    fn cursor_icon(&self) -> Option<CursorIcon> {
        match self.tools.tool {
            _ if self.pointer.grab().is_some() => Some(CursorIcon::Grabbing),
            Tool::Grab => self.pointer.hovered().map(|_| CursorIcon::Grab),
            _ if self.pointer.is_carrying() => Some(CursorIcon::Grabbing),
            Tool::Arrange => self.tools.gizmo.is_hovered().then_some(CursorIcon::Grab),
            _ => self.pointer.aim.map(|_| CursorIcon::Crosshair),
        }
    }
}
