//! What is around one parcel in a step.

use glam::{DVec3, Vec3A};

use super::super::Surroundings;
use crate::physics::body::Bodies;
use crate::physics::geometry::Bvh;
use crate::physics::math::{Aabb, Spatial};
use crate::physics::proxies::{Proxies, Solid};

/// A body's box reaches this much further, in metres, for where matter may push it.
const SHOVE: f32 = 0.05;
/// Up to this many boxes are tested sooner one by one.
const FEW: usize = 8;
/// A parcel with more neighbours than this is in a crowd, where each point searches only that many skins, those of
/// the nearest parcels, and touches fewer still. Otherwise `n` pieces in one place would have `n²` contacts.
const CROWD: usize = 32;
const SKINS_IN_A_CROWD: usize = 8;

/// A body near the parcel.
#[derive(Clone, Copy)]
pub(crate) struct Prop<'a> {
    pub proxy: usize,
    /// At the start of the substep.
    pub solid: Solid<'a>,
    /// The furthest that its surface moves in the substep.
    pub travel: f32,
    pub is_dynamic: bool,
    pub is_still: bool,
}

/// Another parcel with a skin, near this one.
#[derive(Clone, Copy)]
pub(crate) struct Neighbour {
    pub parcel: usize,
    /// Takes a position in this parcel to one in that.
    pub offset: Vec3A,
    /// Around wherever it may get to in the step, in this parcel.
    pub bounds: Aabb,
}

#[derive(Default)]
pub(crate) struct Scenery<'a> {
    pub props: Vec<Prop<'a>>,
    /// Around each prop, over the whole step, and a tree of those if there are many.
    boxes: Vec<Aabb>,
    tree: Bvh,
    pub neighbours: Vec<Neighbour>,
    /// Odometers, which bound how far things have moved since the step began, to the start and the end of this
    /// substep. The first counts only what was not foreseen, and the second everything.
    pub commotion: [[f32; 2]; 2],
}

impl<'a> Scenery<'a> {
    /// `region` is measured from `origin`. The proxies' pass must have begun.
    pub fn new(
        origin: DVec3,
        region: &Aabb,
        mut neighbours: Vec<Neighbour>,
        around: &Surroundings<'a>,
        proxies: &Proxies,
    ) -> Self {
        let (bodies, time_step) = (around.bodies, around.settings.time_step());
        if neighbours.len() > CROWD {
            let distance = |neighbour: &Neighbour| neighbour.bounds.center().distance_squared(region.center());
            neighbours.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        }
        let (mut scenery, mut furthest) = (Self { neighbours, ..Self::default() }, 0.0_f32);
        let placed = proxies.list.iter().enumerate().skip(1).filter_map(|(index, proxy)| {
            let (body, is_dynamic) = (bodies.get(proxy.body).0, proxy.is_dynamic());
            let moved = (proxy.planned + proxy.acceleration * (0.5 * time_step)) * time_step;
            let solid = Solid::new(body, proxy.placement(origin, &Spatial::ZERO));
            let padding = moved.angular().length().min(2.0) * proxy.swing + if is_dynamic { SHOVE } else { 0.0 };
            let bounds = solid.bounds().swept(moved.linear()).padded(padding);
            let prop =
                Prop { proxy: index, solid, travel: 0.0, is_dynamic, is_still: !is_dynamic && moved == Spatial::ZERO };
            body.collidable.then_some((prop, bounds, proxy.travel(&moved)))
        });
        let placed: Vec<_> = placed.collect();
        placed
            .iter()
            .filter(|(_, bounds, _)| bounds.overlaps(region))
            .for_each(|(.., travel)| furthest = furthest.max(*travel));
        for (prop, bounds, _) in placed.into_iter().filter(|(_, bounds, _)| bounds.overlaps(&region.padded(furthest))) {
            scenery.props.push(prop);
            scenery.boxes.push(bounds);
        }
        if scenery.boxes.len() > FEW {
            scenery.tree = Bvh::of_boxes(&scenery.boxes);
        }
        scenery
    }

    /// Whether a point that has searched and touched so many skins is to leave the rest.
    pub fn is_enough(&self, searched: usize, touched: usize) -> bool {
        self.neighbours.len() > CROWD && (searched == CROWD || touched == SKINS_IN_A_CROWD)
    }

    /// Visits each prop that may enter a box during the step.
    #[inline(always)]
    pub fn props_in(&self, bounds: &Aabb, mut visit: impl FnMut(u32)) {
        if self.boxes.len() > FEW {
            return self.tree.query(bounds, visit);
        }
        (0..).zip(&self.boxes).filter(|(_, other)| other.overlaps(bounds)).for_each(|(prop, _)| visit(prop));
    }

    /// Places the props for a substep. `skin_travel` is the furthest that any neighbour moves in it.
    pub fn update(&mut self, origin: DVec3, bodies: &'a Bodies, proxies: &Proxies, skin_travel: f32) {
        let mut furthest = [0.0, skin_travel];
        for prop in self.props.iter_mut().filter(|prop| !prop.is_still) {
            let proxy = &proxies.list[prop.proxy];
            prop.solid = Solid::new(bodies.get(proxy.body).0, proxy.placement(origin, &proxy.moved));
            prop.travel = proxy.travel(&proxies.velocity(prop.proxy)) * proxies.substep;
            furthest = [
                furthest[0].max(proxy.travel(&proxies.kicks[prop.proxy]) * proxies.substep),
                furthest[1].max(prop.travel),
            ];
        }
        self.commotion = [0, 1].map(|kind| [self.commotion[kind][1], self.commotion[kind][1] + furthest[kind]]);
    }
}
