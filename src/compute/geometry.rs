//! Shapes and trees of boxes, packed into words of 16 bytes as `shapes.wgsl` reads them.

use glam::{Vec3A, Vec4};
use rustc_hash::FxHashMap;

use crate::physics::Shape;
use crate::physics::math::Aabb;
use crate::physics::shape::{Convex, Piece};

pub(super) type Word = [u32; 4];
/// A range of words.
pub(super) type Span = [u32; 2];

const NONE: u32 = u32::MAX;
/// Shapes that are no longer used are dropped once they take this many words more than the rest.
const SLACK: u32 = 1 << 16;

/// Hulls, meshes and compounds come first, and are packed once. The rest is packed in every step.
#[derive(Default)]
pub(super) struct Geometry {
    pub words: Vec<Word>,
    /// The words before this one are on the device already.
    pub sent: usize,
    /// By a shape's key: its tree, and how many words it takes in all.
    known: FxHashMap<u64, (Span, u32)>,
    lasting: usize,
}

fn floats(vector: Vec4) -> Word {
    vector.to_array().map(f32::to_bits)
}

pub(super) fn tagged(vector: Vec3A, tag: u32) -> Word {
    [vector.x.to_bits(), vector.y.to_bits(), vector.z.to_bits(), tag]
}

fn key(shape: &Shape) -> Option<u64> {
    match shape {
        Shape::Hull(hull) => Some(hull.key()),
        Shape::Mesh(mesh) => Some(mesh.key()),
        Shape::Compound(compound) => Some(compound.key()),
        _ => None,
    }
}

impl Geometry {
    /// Starts a step. Returns the tree of each shape's pieces.
    pub fn begin(&mut self, shapes: &[&Shape]) -> Vec<Span> {
        let in_use: usize = shapes.iter().filter_map(|shape| Some(self.known.get(&key(shape)?)?.1 as usize)).sum();
        if self.lasting > 2 * in_use + SLACK as usize {
            *self = Self::default();
        }
        self.words.truncate(self.lasting);
        self.sent = self.sent.min(self.lasting);
        for shape in shapes {
            if let Some(key) = key(shape).filter(|key| !self.known.contains_key(key)) {
                let start = self.end();
                let tree = self.add_shape(shape);
                self.known.insert(key, (tree, self.end() - start));
            }
        }
        self.lasting = self.words.len();
        let tree = |shape: &&Shape| match key(shape) {
            Some(key) => self.known[&key].0,
            None => self.add_shape(shape),
        };
        shapes.iter().map(tree).collect()
    }

    pub fn end(&self) -> u32 {
        self.words.len() as u32
    }

    pub fn add(&mut self, words: impl IntoIterator<Item = Word>) -> Span {
        let start = self.end();
        self.words.extend(words);
        [start, self.end()]
    }

    /// Each item starts a word.
    pub fn add_items<T: bytemuck::NoUninit>(&mut self, items: &[T]) -> Span {
        let word = |part: &[u32]| std::array::from_fn(|place| part.get(place).copied().unwrap_or(0));
        self.add(items.iter().flat_map(|item| bytemuck::cast_slice(std::slice::from_ref(item)).chunks(4).map(word)))
    }

    fn add_shape(&mut self, shape: &Shape) -> Span {
        let [low, high] = shape.local_bounds();
        let mut leaves = Vec::new();
        shape.pieces_in(&Aabb { min: low.into(), max: high.into() }, |index| {
            let piece = shape.piece(index);
            leaves.push((self.add_piece(&piece), piece.bounds()));
        });
        self.add_tree(&mut leaves)
    }

    fn add_piece(&mut self, Piece { convex, placement }: &Piece) -> u32 {
        let mut second = floats(placement.rotation.into());
        let size = |x, y| floats(Vec4::new(x, y, 0.0, 0.0));
        let (form, third) = match *convex {
            Convex::Sphere { radius } => (0, size(radius, 0.0)),
            Convex::Capsule { radius, half_length } => (0, size(radius, half_length)),
            Convex::Box { half } => (1, tagged(half, 0)),
            Convex::Cylinder { radius, half_length } => (2, size(radius, half_length)),
            Convex::Hull(hull) => {
                let [start, end] = self.add(hull.planes().map(|(normal, offset)| floats(normal.extend(offset))));
                (3, [start, end, 0, 0])
            }
            Convex::Triangle([u, v]) => {
                second = tagged(v, 0);
                (4, tagged(u, 0))
            }
        };
        self.add([tagged(placement.translation, form), second, third])[0]
    }

    /// A tree whose nodes are in the order of a walk, so that it needs no stack. A leaf is an item and its box.
    pub fn add_tree(&mut self, leaves: &mut [(u32, Aabb)]) -> Span {
        if leaves.is_empty() {
            return [0; 2];
        }
        let [start, _] = self.add([[0; 4]; 2]);
        let bounds = leaves.iter().fold(Aabb::EMPTY, |all, (_, bounds)| all.union(bounds));
        let item = if let [(item, _)] = *leaves { item } else { NONE };
        if item == NONE {
            let axis = Aabb::of(leaves.iter().map(|(_, bounds)| bounds.center())).half().max_position();
            let middle = leaves.len() / 2;
            leaves.select_nth_unstable_by(middle, |a, b| a.1.center()[axis].total_cmp(&b.1.center()[axis]));
            <[_; 2]>::from(leaves.split_at_mut(middle)).into_iter().for_each(|half| _ = self.add_tree(half));
        }
        let node = [tagged(bounds.min, self.end()), tagged(bounds.max, item)];
        self.words[start as usize..][..2].copy_from_slice(&node);
        [start, self.end()]
    }
}
