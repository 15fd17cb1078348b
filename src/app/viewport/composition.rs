//! A view state laid out in panes, and what the renderer draws in each.

use egui::Rect;

use super::overlays::{DebugDraw, HeatScale, Overlay, Rgb, category, draw_overlays, treatment_color};
use super::{Panes, Preview, ViewState, links};
use crate::lab::{BodyState, Snapshot, variant_color};
use crate::physics::{BodyKind, Detection};
use crate::render::{Line, Link, Picture, Skin, Solid, palette};

/// The run from before a branch.
pub const GHOST: Rgb = [126, 70, 140];
const OUTSIDE_ISLANDS: Rgb = [170, 174, 182];
/// A ghost this near its body would only discolour it. It is a share of the camera's distance, and under a pixel.
const SAME_PLACE: f32 = 0.0008;
pub const BACKDROP: Rgb = [12, 14, 20];

pub struct Composition {
    pub view_state: ViewState,
    pub panes: Panes,
    /// The lines of each pane, with widths in points.
    pub lines: Vec<Vec<Line>>,
    /// Whether there was too much to mark, so that only the nearest was.
    pub is_cut: bool,
    pub preview: Option<Preview>,
    /// The colour between the views of variants.
    pub backdrop: [u8; 3],
}

impl ViewState {
    pub fn compose(self, area: Rect) -> Composition {
        let panes = self.layout.panes(area, self.overview.lanes.len());
        let mut is_cut = false;
        let draw = |pane| {
            let snapshot = &self.overview.lanes[panes.variant(pane).unwrap_or(self.focus)];
            let mut debug = DebugDraw::new(snapshot, self.progress, panes.camera(self.camera), panes.size());
            draw_overlays(&mut debug, self.overlays);
            is_cut |= debug.is_cut;
            debug.finish()
        };
        let lines = (0..panes.rects.len()).map(draw).collect();
        Composition { lines, is_cut, preview: None, backdrop: BACKDROP, panes, view_state: self }
    }
}

impl Composition {
    pub fn picture<'a>(
        &'a self,
        pane: usize,
        lines: &'a [Line],
    ) -> Picture<'a, impl Iterator<Item = Solid<'a>>, impl Iterator<Item = Link>> {
        let overview = &self.view_state.overview;
        let progress = self.view_state.progress;
        let variant = self.panes.variant(pane).unwrap_or(self.view_state.focus);
        let own = &*overview.lanes[variant];
        let is_shared = overview.is_split() && self.view_state.layout.is_overlaid;

        let others = overview.lanes.iter().enumerate().filter(move |(other, _)| is_shared && *other != variant);
        let others = others.map(|(other, lane)| (&**lane, variant_color(other).0));
        let ghosts = others.chain(overview.ghost_of(variant).map(|past| (past, GHOST)));
        let tint = is_shared.then(|| variant_color(variant).0);
        let mut matter = self.view_state.matter(own, tint);
        for (other, color) in ghosts.clone() {
            let is_apart = |ghost: &Skin| !matter.skins.iter().any(|skin| skin.positions == ghost.positions);
            let ghosts = self.view_state.skins(other, Some(color)).filter(is_apart);
            let ghosts = Vec::from_iter(ghosts.map(|skin| Skin { is_ghost: true, ..skin }));
            matter.skins.extend(ghosts);
        }
        let ghosts = ghosts.flat_map(move |(other, color)| self.ghosts(other, own, color));
        let camera = self.panes.camera(self.view_state.camera);
        let extras = self.spheres(own).chain(ghosts).chain(self.preview.iter().flat_map(Preview::solids)).collect();
        let surroundings = self.view_state.surroundings;
        Picture {
            camera,
            surroundings,
            solids: self.bodies(own, tint),
            extras,
            links: links(own, progress),
            lines,
            matter,
        }
    }

    /// Converts widths to pixels, and puts a dark edge under each bold line to keep it visible against sky and floor.
    pub fn edged_lines(&self, pane: usize, pixels_per_point: f32) -> Vec<Line> {
        let edge = |line: &Line| Line { width: line.width + 1.6, color: [20, 24, 34, line.color[3] / 4 * 3], ..*line };
        let edges = self.lines[pane].iter().filter(|line| line.width > 1.5).map(edge);
        let lines = edges.chain(self.lines[pane].iter().copied());
        lines.map(|line| Line { width: line.width * pixels_per_point, ..line }).collect()
    }

    /// Overlays colour moving bodies first, then `tint`, and then they have their own colours.
    fn bodies<'a>(&'a self, snapshot: &'a Snapshot, tint: Option<Rgb>) -> impl Iterator<Item = Solid<'a>> {
        let debug_data = &snapshot.debug_data;
        let is_glass = self.view_state.overlays.has(Overlay::SeeThrough);
        let scale = HeatScale::of(self.view_state.overlays, &self.view_state.overview);
        let has_categories = !debug_data.islands.is_empty() || !debug_data.treatments.is_empty();
        let is_plain = scale.is_none() && !has_categories && tint.is_none() && !is_glass;
        snapshot.bodies.iter().map(
            #[inline(always)]
            move |body| {
                let solid = self.solid(body);
                if is_plain || body.kind != BodyKind::Dynamic {
                    return solid;
                }
                let heat = scale.zip(debug_data.heat.get(body.id.index())).map(|(scale, value)| scale.color(*value));
                let island = debug_data.islands.get(body.id.index());
                let island = island.map(|island| island.map_or(OUTSIDE_ISLANDS, |island| category(island as usize)));
                let treatment = debug_data.treatments.get(body.id.index()).copied().map(treatment_color);
                let color = heat.or(island).or(treatment).or(tint);
                Solid { is_ghost: is_glass, ..color.map_or(solid, |color| solid.tinted(color)) }
            },
        )
    }

    fn spheres<'a>(&'a self, snapshot: &'a Snapshot) -> impl Iterator<Item = Solid<'a>> {
        let is_shown =
            self.view_state.overlays.has(Overlay::Spheres) || snapshot.settings.detection == Detection::Spheres;
        snapshot.details().filter(move |(body, _)| is_shown && body.kind == BodyKind::Dynamic).map(|(body, detail)| {
            let mut solid = Solid { shape: &detail.sphere, is_ghost: true, ..self.solid(body) };
            solid.pose.position = solid.pose.to_world(detail.centre);
            solid
        })
    }

    fn ghosts<'a>(&'a self, other: &'a Snapshot, own: &'a Snapshot, color: Rgb) -> impl Iterator<Item = Solid<'a>> {
        let tolerance = SAME_PLACE * self.view_state.camera.focus;
        let is_apart =
            move |ghost: &&BodyState| !own.body(ghost.id).is_some_and(|body| coincide(body, ghost, tolerance));
        let moving = other.bodies.iter().filter(|body| body.kind != BodyKind::Static);
        moving.filter(is_apart).map(move |body| Solid { is_ghost: true, ..self.solid(body).tinted(color) })
    }

    #[inline(always)]
    fn solid<'a>(&self, body: &'a BodyState) -> Solid<'a> {
        let highlight = self.view_state.highlight(body.tag);
        let color = match body.color {
            Some(color) => color.0,
            None if body.is_glass => palette::GLASS,
            None => palette::default_color(body.kind, body.finish.material(), body.id.index()),
        };
        let solid = Solid::new(&body.shape, body.pose(self.view_state.progress), color);
        let &BodyState { kind, asleep, is_glass, finish, .. } = body;
        Solid { kind, asleep, highlight, is_glass, finish, is_bare: body.color.is_none(), ..solid }
    }
}

fn coincide(body: &BodyState, ghost: &BodyState, tolerance: f32) -> bool {
    let [a, b] = [body, ghost].map(|body| body.pose(1.0));
    let turn = 2.0 * (a.rotation.conjugate() * b.rotation).xyz().length();
    a.position.distance(b.position) as f32 + turn * body.reach() < tolerance
}
