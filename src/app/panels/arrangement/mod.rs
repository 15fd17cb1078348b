//! Where the panels go in the window, and which of them are open.

mod cards;

use egui::{Area, Context, Id, Rect, ScrollArea, TextureHandle, Ui, vec2};

use super::search::{Search, Sources, catalogue};
use super::widgets::{card, dialog};
use super::{
    COLUMN_WIDTH, DisplayView, Fold, Folds, Gallery, Graphs, HeaderView, HintView, MARGIN, Objects, ObjectsView,
    ToolsView, WorldView, experiment, gallery, graphs, help, hint, invitations, labels, menu, notices, outliner,
    questions, stats, transport, variants,
};
use crate::app::document::{Question, Recovery};
use crate::app::host::Invitation;
use crate::app::input::{Action, Dialog, Place};
use crate::app::playback::Player;
use crate::app::tools::Tool;
use crate::app::viewport::{Composition, GAP};
use crate::app::{Notebook, Notices};
use crate::lab::{DebugRequest, Measure};
use crate::scene::{Instruments, Lesson, Scene, Tag};

const TRANSPORT_WIDTH: f32 = 744.0;
/// What the columns leave free at the bottom for the transport and the hint.
const FOOTER_HEIGHT: f32 = 96.0;

/// What each panel is shown. Only the arrangement sees them all.
pub struct Views<'a> {
    pub header: HeaderView<'a>,
    pub tools: ToolsView<'a>,
    pub objects: ObjectsView<'a>,
    pub world: WorldView<'a>,
    pub display: DisplayView,
    pub hint: HintView<'a>,
    pub invitations: &'a [Invitation],
    pub player: &'a Player,
    pub composition: &'a Composition,
    pub notebook: &'a Notebook,
    pub notices: &'a Notices,
    pub recovery: Option<&'a Recovery>,
    pub question: Option<&'a Question>,
    pub thumbnails: &'a [TextureHandle],
    pub accepts_drops: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Lesson,
    Settings,
    View,
}

/// What the right column has.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Page {
    #[default]
    World,
    Objects,
    Experiment,
    View,
}

#[derive(Default)]
pub struct Panels {
    pub dialog: Option<Dialog>,
    pub hidden: bool,
    pub measure: Measure,
    lesson: Option<Lesson>,
    tab: Tab,
    gallery: Gallery,
    search: Search,
    frames: stats::FrameRate,
    left: Folds,
    right: Folds,
    overlays: Folds,
    /// Where the controls that invitations point to are in this frame.
    targets: Vec<(Invitation, Rect)>,
    objects: Objects,
    experiment: experiment::Experiment,
    pub graphs: Graphs,
    pub page: Page,
    pub menu: menu::ContextMenu,
    /// Whether the outliner has found room in the left column.
    lists_on_the_left: bool,
    /// Whether the last frame had the right column.
    is_wide: bool,
}

impl Panels {
    pub fn set_scene(&mut self, Scene { lesson, instruments, .. }: &Scene) {
        (self.experiment, self.graphs) = Default::default();
        if *instruments != (Instruments { triggers: instruments.triggers.clone(), ..Instruments::default() }) {
            self.page = Page::Experiment;
        } else if self.page == Page::Experiment {
            self.page = Page::World;
        }
        self.measure = lesson.as_ref().map_or(Measure::Jitter, |lesson| lesson.measure);
        self.lesson.clone_from(lesson);
        self.tab = Tab::Lesson;
    }

    /// Adds what the open panels need.
    pub fn extend_request(&self, request: &mut DebugRequest, selected: Option<Tag>, is_split: bool) {
        let is_open = |page, fold| {
            !self.hidden && if self.is_wide && !is_split { self.page == page } else { self.left.0 == Some(fold) }
        };
        self.objects.extend_request(request, selected.filter(|_| is_open(Page::Objects, Fold::Inspector)));
        request.totals = is_open(Page::Experiment, Fold::Experiment) && self.experiment.shows_totals();
    }

    pub fn toggle(&mut self, dialog: Dialog) {
        self.dialog = Some(dialog).filter(|_| self.dialog != Some(dialog));
        (self.gallery, self.search) = Default::default();
    }

    /// Opens the outliner, wherever it is, with the keyboard in its search.
    pub fn find(&mut self, is_split: bool) {
        self.objects.outliner.wants_focus = true;
        self.inspect(is_split);
    }

    pub fn inspect(&mut self, is_split: bool) {
        self.hidden = false;
        self.page = Page::Objects;
        if is_split || !self.is_wide {
            self.left.0 = Some(Fold::Inspector);
        }
    }

    /// Opens a part of the panels, wherever the layout has put it.
    pub fn reveal(&mut self, place: Place, is_split: bool) {
        let (page, tab, fold) = match place {
            Place::World | Place::Statistics => (Page::World, Some(Tab::Settings), Fold::World),
            Place::Experiment | Place::Triggers => (Page::Experiment, None, Fold::Experiment),
            Place::View => (Page::View, Some(Tab::View), Fold::View),
        };
        (self.hidden, self.page, self.tab) = (false, page, tab.filter(|_| is_split).unwrap_or(self.tab));
        if is_split || !self.is_wide {
            self.left.0 = Some(fold);
        }
        match place {
            Place::Statistics => self.right.0 = Some(Fold::Statistics),
            Place::Triggers => self.experiment.folds.0 = Some(Fold::Triggers),
            _ => {}
        }
    }

    /// Where the views go. One world fills the window, under the panels, and variants keep clear of them.
    pub fn view_area(&self, window: Rect, is_split: bool, notebook: &Notebook) -> Rect {
        match self.graphs_area(window, is_split, notebook) {
            _ if self.hidden => window,
            graphs if is_split => SplitAreas::new(window, graphs.is_some()).views,
            graphs => graphs.map_or(window, |graphs| window.with_max_y(graphs.top() - GAP)),
        }
    }

    /// Above the transport, if there are graphs and the window has room for them.
    fn graphs_area(&self, window: Rect, is_split: bool, notebook: &Notebook) -> Option<Rect> {
        let mut area = window.shrink(MARGIN);
        area.max.y -= transport::HEIGHT + GAP;
        area.min.y = area.bottom() - graphs::HEIGHT;
        if is_split {
            area.min.x += COLUMN_WIDTH + GAP;
        } else if self.is_wide {
            area.max.x -= COLUMN_WIDTH + GAP;
        }
        (self.graphs.is_shown(notebook) && area.top() > 160.0 && area.width() > graphs::NARROWEST).then_some(area)
    }

    pub fn show(&mut self, context: &Context, views: &Views, actions: &mut Vec<Action>) {
        let is_split = views.player.overview.is_split();
        if let Some(variant) = labels::show(context, views.composition, !self.hidden) {
            actions.push(Action::FocusVariant(variant));
            self.tab = Tab::Settings;
        }
        self.graphs.follow(views.notebook, &views.player.overview);
        let graphs = self.graphs_area(context.content_rect(), is_split, views.notebook).filter(|_| !self.hidden);
        if let Some(area) = graphs {
            self.graphs.dock(context, area, views.notebook, &views.composition.view_state, actions);
        }
        self.targets.clear();
        match self.hidden {
            true => {}
            false if is_split => self.around_variants(context, views, graphs.is_some(), actions),
            false => self.over_one_world(context, views, graphs, actions),
        }
        self.menu.show(context, views.objects.editor, actions);
        // Clear of the variants' labels.
        let shift = if is_split { vec2(0.5 * COLUMN_WIDTH, 58.0) } else { vec2(0.0, 0.0) };
        actions.extend(notices::show(context, shift, views.notices, views.recovery));

        let Views { thumbnails, accepts_drops, .. } = *views;
        let scenes = |ui: &mut Ui| self.gallery.show(ui, thumbnails, accepts_drops, actions);
        let stays_open = match self.dialog {
            Some(Dialog::Gallery) => dialog(context, "Scenes", gallery::WIDTH, scenes),
            Some(Dialog::Lessons) => gallery::lessons(context, thumbnails, actions),
            Some(Dialog::Help) => dialog(context, "Controls", 1100.0, |ui| help::show(ui, accepts_drops)),
            Some(Dialog::Search) => {
                let Views { header, tools, display, player, composition, .. } = views;
                let sources = Sources { header, tools, display, player, aids: composition.view_state.aids };
                self.search.show(context, catalogue(sources), actions)
            }
            None => false,
        };
        self.dialog = self.dialog.filter(|_| stays_open);
        views.question.inspect(|question| questions::show(context, question, views.header.title, actions));
    }

    fn over_one_world(&mut self, context: &Context, views: &Views, graphs: Option<Rect>, actions: &mut Vec<Action>) {
        let inside = context.content_rect().shrink(MARGIN);
        let column_size = vec2(COLUMN_WIDTH, inside.height() + MARGIN - FOOTER_HEIGHT);
        // A narrow window has room for only one column.
        self.is_wide = inside.width() > 2.0 * COLUMN_WIDTH + MARGIN;
        let left = Rect::from_min_size(inside.min, column_size);
        let left = graphs.map_or(left, |graphs| left.with_max_y(graphs.top() - 2.0 * GAP));
        column(context, "left", left, |ui| {
            if !self.first_cards(ui, views, !self.is_wide, actions) {
                self.lesson_card(ui);
            }
            let rows = outliner::Outliner::rows_in(left.height() - ui.min_rect().height());
            self.lists_on_the_left = self.is_wide && self.page == Page::Objects && rows.is_some();
            if self.lists_on_the_left {
                card(ui, |ui| self.objects.outliner.show(ui, &views.objects, rows, actions));
            }
        });
        if self.is_wide {
            let is_beside_transport = inside.width() >= TRANSPORT_WIDTH + 2.0 * (COLUMN_WIDTH + GAP);
            let height = if is_beside_transport { inside.height() } else { column_size.y };
            let room = Rect::from_min_size(inside.right_top() - vec2(COLUMN_WIDTH, 0.0), vec2(COLUMN_WIDTH, height));
            column(context, "right", room, |ui| self.right_cards(ui, views, actions));
        }
        let bottom = inside.with_min_y(inside.bottom() - transport::HEIGHT);
        let bar = bottom.shrink2(vec2((0.5 * (bottom.width() - TRANSPORT_WIDTH)).max(0.0), 0.0));
        transport::show(context, bar, views.player, actions);
        let room = bar.with_max_y(graphs.map_or(bar.top(), |graphs| graphs.top() - GAP));
        let hint = hint::show(context, room, &views.hint, actions);
        // With another tool, the hint line is about that.
        self.targets.extend((views.tools.tool == Tool::Grab).then_some((Invitation::Throw, hint)));
        if !views.notices.0.is_empty() || views.recovery.is_some() {
            // Those would lie over it.
            self.targets.retain(|(invitation, _)| *invitation != Invitation::Gallery);
        }
        for &(invitation, target) in self.targets.iter().filter(|(it, _)| views.invitations.contains(it)) {
            invitations::show(context, invitation, target, actions);
        }
    }

    fn around_variants(&mut self, context: &Context, views: &Views, has_graphs: bool, actions: &mut Vec<Action>) {
        let inside = context.content_rect().shrink(MARGIN);
        column(context, "left", inside.with_max_x(inside.left() + COLUMN_WIDTH), |ui| {
            if !self.first_cards(ui, views, true, actions) {
                card(ui, |ui| self.variant_card(ui, views, actions));
            }
        });
        let areas = SplitAreas::new(context.content_rect(), has_graphs);
        let view = &views.composition.view_state;
        let is_balancing = views.world.variants.is_balancing();
        let dock = areas.dock.map(|rect| variants::dock(context, rect, view, is_balancing, &mut self.measure));
        actions.extend(dock.unwrap_or_default());
        transport::show(context, areas.transport, views.player, actions);
        hint::show(context, areas.views, &views.hint, actions);
    }
}

struct SplitAreas {
    views: Rect,
    /// A low window has no dock.
    dock: Option<Rect>,
    transport: Rect,
}

impl SplitAreas {
    fn new(window: Rect, has_graphs: bool) -> Self {
        let inside = window.shrink(MARGIN);
        let rest = inside.with_min_x((inside.left() + COLUMN_WIDTH + GAP).min(inside.right()));
        let (above, transport) = rest.split_top_bottom_at_y(rest.bottom() - transport::HEIGHT);
        let above = if has_graphs { above.with_max_y(above.bottom() - GAP - graphs::HEIGHT) } else { above };
        let (views, dock) = above.split_top_bottom_at_y(above.bottom() - GAP - variants::DOCK_HEIGHT);
        let less_gap = |rect: Rect| rect.with_max_y(rect.bottom() - GAP);
        let has_dock = views.height() > 200.0 && views.width() > 420.0;
        let views = less_gap(if has_dock { views } else { above });
        Self { views, dock: has_dock.then(|| less_gap(dock)), transport }
    }
}

/// Cards down one side of the window, which scroll if they do not fit.
fn column(context: &Context, name: &str, room: Rect, cards: impl FnOnce(&mut Ui)) {
    let height = room.height().max(0.0);
    Area::new(Id::unique(name)).fixed_pos(room.min).constrain(false).show(context, |ui| {
        ui.set_width(COLUMN_WIDTH);
        ui.set_max_height(height);
        ScrollArea::vertical().max_height(height).show(ui, cards);
    });
}
