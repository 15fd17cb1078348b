//! The narrow phase: the features of two cells that nearly touch, found from where they stood before they moved.

use glam::{Mat4, Vec3A, Vec4};

use super::cell::Cell;
use super::closing;
use super::contact::{Contact, Features, Sheet};
use crate::physics::math::Aabb;
use crate::physics::particles::Point;

type Corners = [[Vec3A; 4]; 2];

#[derive(Clone, Default)]
pub(super) struct CellPair {
    /// How far the cells may close from where they were last tested, before features with no contact can touch.
    room: f32,
    /// A bit for each two features that have one, by their rank in the order of testing.
    in_contact: u64,
    tested: Corners,
}

/// The least and the greatest along each of four axes.
#[derive(Clone, Copy)]
struct Spans(Vec4, Vec4);

impl Spans {
    #[inline(always)]
    fn of<const N: usize>(heights: &[Vec4; 4], corners: [usize; N]) -> Self {
        let first = Self(heights[corners[0]], heights[corners[0]]);
        corners[1..].iter().fold(first, |Self(low, high), &at| Self(low.min(heights[at]), high.max(heights[at])))
    }

    /// A lower bound on the distance between what the two are of.
    #[inline(always)]
    fn distance(self, other: Self) -> f32 {
        (self.0 - other.1).max(other.0 - self.1).max_element()
    }
}

#[inline(always)]
fn closed(from: &Corners, to: &Corners) -> f32 {
    closing(Aabb::of(to.as_flattened().iter().zip(from.as_flattened()).map(|(&to, &from)| to - from)))
}

impl CellPair {
    /// Notes that one of its contacts is gone.
    pub fn release(&mut self, rank: u8) {
        self.in_contact &= !(1 << rank);
        self.room = 0.0;
    }

    /// Adds any new contacts. Returns how much further the cells may close. `places` are theirs in their patches.
    #[inline]
    pub fn update(
        &mut self,
        places: [u8; 2],
        cells: [&Cell; 2],
        poses: [&[Point]; 2],
        contacts: &mut Vec<Contact>,
        sheet: &Sheet,
    ) -> f32 {
        let now = [cells[0].positions(poses[1]), cells[1].positions(poses[1])];
        let room = self.room - closed(&self.tested, &now);
        if room > 0.0 {
            return room;
        }
        self.tested = [cells[0].positions(poses[0]), cells[1].positions(poses[0])];
        let travel = closed(&self.tested, &now);
        self.room = self.test(places, cells, sheet.skin() + travel, contacts, sheet);
        self.room - travel
    }

    /// Gives a contact to each two features whose gap is within `skin`. Returns a lower bound on the gaps of the rest.
    fn test(
        &mut self,
        places: [u8; 2],
        cells: [&Cell; 2],
        skin: f32,
        contacts: &mut Vec<Contact>,
        sheet: &Sheet,
    ) -> f32 {
        // Most features are told apart along a cell's normal, or along its threads.
        let corners @ [[a, b, c, d], [e, f, g, h]] = &self.tested;
        let axes = [(d - a).cross(c - b), (h - e).cross(g - f), (b - a) + (d - c), (c - a) + (d - b)];
        let axes = Mat4::from_cols(axes[0].extend(0.0), axes[1].extend(0.0), axes[2].extend(0.0), axes[3].extend(0.0));
        let Mat4 { x_axis: x, y_axis: y, z_axis: z, .. } = axes.transpose();
        let scale = (x * x + y * y + z * z + f32::MIN_POSITIVE).sqrt().recip();
        let mut heights = [[Vec4::ZERO; 4]; 2];
        for (height, corner) in heights.as_flattened_mut().iter_mut().zip(corners.as_flattened()) {
            *height = (x * corner.x + y * corner.y + z * corner.z) * scale;
        }
        let known = self.in_contact;
        let apart = Spans::of(&heights[0], [0, 1, 2, 3]).distance(Spans::of(&heights[1], [0, 1, 2, 3]));
        if apart - sheet.thickness > skin {
            return apart - sheet.thickness;
        }

        let mut meet = |features: Features, rank: u8, ends: [(usize, usize); 4]| {
            let (mut points, mut positions) = ([0; 4], [Vec3A::ZERO; 4]);
            for (end, (side, corner)) in ends.into_iter().enumerate() {
                (points[end], positions[end]) = (cells[side].corners[corner], corners[side][corner]);
            }
            match Contact::within(skin, features, (places, rank), points, positions, sheet) {
                Ok(contact) => contacts.push(contact),
                Err(gap) => return gap,
            }
            self.in_contact |= 1 << rank;
            f32::MAX
        };
        let mut rank = 0;
        let is_one_cell = cells[0].corners == cells[1].corners;
        let mut room = sheet.cell.max_element();
        for (ours, theirs) in [(0, 1), (1, 0)].into_iter().take(if is_one_cell { 1 } else { 2 }) {
            for triangle @ [a, b, c] in cells[theirs].triangles() {
                let spans = Spans::of(&heights[theirs], triangle);
                for point in cells[ours].points() {
                    let ends = [(ours, point), (theirs, a), (theirs, b), (theirs, c)];
                    let gap = spans.distance(Spans::of(&heights[ours], [point])) - sheet.thickness;
                    if known & 1 << rank == 0 {
                        room = room.min(if gap > skin { gap } else { meet(Features::PointTriangle, rank, ends) });
                    }
                    rank += 1;
                }
            }
        }
        let edge_thickness = Features::Edges.thickness(sheet);
        if apart - edge_thickness > skin {
            return room.min(apart - edge_thickness);
        }
        for ours @ [a, b] in cells[0].edges() {
            let spans = Spans::of(&heights[0], ours);
            for theirs @ [c, d] in cells[1].edges().filter(|&theirs| !is_one_cell || theirs > ours) {
                let ends = [(0, a), (0, b), (1, c), (1, d)];
                let gap = spans.distance(Spans::of(&heights[1], theirs)) - edge_thickness;
                if known & 1 << rank == 0 {
                    room = room.min(if gap > skin { gap } else { meet(Features::Edges, rank, ends) });
                }
                rank += 1;
            }
        }
        room
    }
}
