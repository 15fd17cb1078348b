//! What each panel is shown of the application.

use egui::Context;

use super::Sandbox;
use crate::app::capture::Clip;
use crate::app::input::Action;
use crate::app::panels::{
    DisplayView, EditMenuView, FileMenuView, HeaderView, HintView, ObjectsView, ToolsView, Views, WorldView,
};
use crate::app::viewport::Viewport;
use crate::scene::Item;

impl Sandbox {
    pub(super) fn show_panels(&mut self, context: &Context, actions: &mut Vec<Action>) {
        let Self { host, player, editor, document, viewport, tools, pointer, .. } = self;
        let Viewport { overlays, quality, ref composition, .. } = *viewport;
        let snapshot = &*player.snapshot;
        let has_stepped = player.playback().step > 0;
        let is_moving = !player.playback().at_rest && !player.is_paused();

        let is_split = player.overview.is_split();
        let is_recording = self.clip.is_some();
        let pin_holder = editor.design.pin_holder(&editor.selection).and_then(|tag| editor.design.get(tag));
        let views = Views {
            header: HeaderView {
                title: &document.title(&editor.design),
                description: &editor.design.blank.description,
                path: document.origin.path.as_deref(),
                is_unsaved: document.is_unsaved(&editor.history),
                file_menu: FileMenuView {
                    preferences: &host.preferences,
                    is_split,
                    is_recording,
                    notebook: &self.notebook,
                },
                edit_menu: EditMenuView { editor, has_stepped },
            },
            tools: ToolsView {
                tool: tools.tool,
                options: &tools.options,
                pin_holder: pin_holder.map(Item::name),
                shelf: &self.shelf,
                saved: tools.saved.as_ref().map(|(name, ..)| &**name),
            },
            objects: ObjectsView { editor, snapshot, has_stepped, is_settled: editor.is_settled(player) },
            world: WorldView { variants: &player.variants, snapshot, is_moving },
            display: DisplayView {
                side: viewport.orbit.side(),
                theme: host.preferences.theme,
                surroundings: editor.design.blank.surroundings,
                quality,
                overlays,
                has_liquid: snapshot.liquid.is_some(),
            },
            invitations: host.invitations(),
            hint: HintView {
                player,
                composition,
                tool: tools.tool,
                pointer,
                is_attaching: tools.is_attaching(),
                is_joining: tools.first_end.is_some(),
                measures_angles: tools.options.measures_angles,
                has_sliders: !self.notebook.values.is_empty(),
                clip_seconds: self.clip.as_ref().map(Clip::seconds),
                files: &document.files,
            },
            player,
            composition,
            notebook: &self.notebook,
            notices: &self.notices,
            recovery: document.recovery.as_ref(),
            question: document.question.as_ref(),
            thumbnails: self.thumbnails.ready(),
            accepts_drops: host.desktop.accepts_drops,
        };
        self.panels.show(context, &views, actions);
    }
}
