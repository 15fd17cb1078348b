//! From a composition to what the renderer draws in each pane.

use super::links::links;
use super::marks::{Ink, Mark, category, heat, treatment_ink};
use super::sight::Composition;
use super::tools::Preview;
use crate::lab::{BodyState, Snapshot, variant_color};
use crate::physics::memory::prefetch_bytes;
use crate::physics::{BodyKind, Detection};
use crate::render::{Line, Link, Picture, Skin, Solid, palette};

/// The run from before a branch.
pub(super) const GHOST: Ink = [92, 78, 168];
const OUTSIDE_ISLANDS: Ink = [170, 174, 182];
/// A ghost this near its body would only discolour it. It is a share of the camera's distance, and under a pixel.
const SAME_PLACE: f32 = 0.0008;
/// In bodies. A large snapshot comes from main memory, or from the cache of the core that made it.
const FETCH_AHEAD: usize = 16;

impl Composition {
    pub fn picture<'a>(
        &'a self,
        pane: usize,
        lines: &'a [Line],
    ) -> Picture<'a, impl Iterator<Item = Solid<'a>>, impl Iterator<Item = Link>> {
        let (overview, progress) = (&self.sight.overview, self.sight.progress);
        let variant = self.panes.variant(pane).unwrap_or(self.sight.focus);
        let own = &*overview.lanes[variant];
        let is_shared = overview.is_split() && self.sight.layout.is_overlaid;

        let others = overview.lanes.iter().enumerate().filter(move |(other, _)| is_shared && *other != variant);
        let others = others.map(|(other, lane)| (&**lane, variant_color(other).0));
        let ghosts = others.chain(overview.ghost_of(variant).map(|past| (past, GHOST)));
        let tint = is_shared.then(|| variant_color(variant).0);
        let mut matter = self.sight.matter(own, tint);
        for (other, color) in ghosts.clone() {
            let ghosts = self
                .sight
                .skins(other, Some(color))
                .filter(|ghost| !matter.skins.iter().any(|skin| skin.positions == ghost.positions));
            let ghosts = Vec::from_iter(ghosts.map(|skin| Skin { is_ghost: true, ..skin }));
            matter.skins.extend(ghosts);
        }
        let ghosts = ghosts.flat_map(move |(other, color)| self.ghosts(other, own, color));
        let bodies = self.bodies(own, tint);
        Picture {
            camera: self.panes.camera(self.sight.camera),
            solids: bodies,
            extras: self.spheres(own).chain(ghosts).chain(self.preview.iter().flat_map(Preview::solids)).collect(),
            links: links(own, progress),
            lines,
            matter,
        }
    }

    /// With widths in pixels. A dark edge under each bold line keeps it visible against the sky and the floor.
    pub fn edged_lines(&self, pane: usize, pixels_per_point: f32) -> Vec<Line> {
        let edge = |line: &Line| Line { width: line.width + 1.6, color: [20, 24, 34, line.color[3] / 2], ..*line };
        let edges = self.lines[pane].iter().filter(|line| line.width > 1.5).map(edge);
        let lines = edges.chain(self.lines[pane].iter().copied());
        lines.map(|line| Line { width: line.width * pixels_per_point, ..line }).collect()
    }

    /// Overlays colour moving bodies first, then `tint`, and then they have their own colours.
    fn bodies<'a>(&'a self, snapshot: &'a Snapshot, tint: Option<Ink>) -> impl Iterator<Item = Solid<'a>> {
        let (findings, is_glass) = (&snapshot.findings, self.sight.marks.has(Mark::SeeThrough));
        let scale = heat::Scale::of(self.sight.marks, &self.sight.overview);
        let is_plain = scale.is_none()
            && findings.islands.is_empty()
            && findings.treatments.is_empty()
            && tint.is_none()
            && !is_glass;
        snapshot.bodies.iter().map(
            #[inline(always)]
            move |body| {
                prefetch_bytes(std::ptr::from_ref(body).wrapping_add(FETCH_AHEAD), 0..size_of::<BodyState>());
                let solid = self.solid(body);
                if is_plain || body.kind != BodyKind::Dynamic {
                    return solid;
                }
                let heat = scale.zip(findings.heat.get(body.id.index())).map(|(scale, value)| scale.color(*value));
                let island = findings.islands.get(body.id.index());
                let island = island.map(|island| island.map_or(OUTSIDE_ISLANDS, |island| category(island as usize)));
                let treatment = findings.treatments.get(body.id.index()).copied().map(treatment_ink);
                Solid {
                    color: heat.or(island).or(treatment).or(tint).unwrap_or(solid.color),
                    is_ghost: is_glass,
                    ..solid
                }
            },
        )
    }

    fn spheres<'a>(&'a self, snapshot: &'a Snapshot) -> impl Iterator<Item = Solid<'a>> {
        let is_shown = self.sight.marks.has(Mark::Spheres) || snapshot.settings.detection == Detection::Spheres;
        snapshot.details().filter(move |(body, _)| is_shown && body.kind == BodyKind::Dynamic).map(|(body, detail)| {
            let mut solid = Solid { shape: &detail.sphere, is_ghost: true, ..self.solid(body) };
            solid.pose.position = solid.pose.to_world(detail.centre);
            solid
        })
    }

    /// Those of `other`'s bodies that are not where they are in `own`.
    fn ghosts<'a>(&'a self, other: &'a Snapshot, own: &'a Snapshot, color: Ink) -> impl Iterator<Item = Solid<'a>> {
        let tolerance = SAME_PLACE * self.sight.camera.focus;
        let is_apart =
            move |ghost: &&BodyState| !own.body(ghost.id).is_some_and(|body| coincide(body, ghost, tolerance));
        let moving = other.bodies.iter().filter(|body| body.kind != BodyKind::Static);
        moving.filter(is_apart).map(move |body| Solid { color, is_ghost: true, ..self.solid(body) })
    }

    #[inline(always)]
    fn solid<'a>(&self, body: &'a BodyState) -> Solid<'a> {
        let highlight = self.sight.highlight(body.tag);
        let color = match body.color {
            Some(color) => color.0,
            None if body.is_glass => palette::GLASS,
            None => palette::default_color(body.kind, body.id.index()),
        };
        let (pose, asleep) = (body.pose(self.sight.progress), body.asleep);
        Solid {
            shape: &body.shape,
            pose,
            kind: body.kind,
            color,
            asleep,
            highlight,
            is_ghost: false,
            is_glass: body.is_glass,
        }
    }
}

fn coincide(body: &BodyState, ghost: &BodyState, tolerance: f32) -> bool {
    let [a, b] = [body, ghost].map(|body| body.pose(1.0));
    let turn = 2.0 * (a.rotation.conjugate() * b.rotation).xyz().length();
    a.position.distance(b.position) as f32 + turn * body.reach() < tolerance
}
