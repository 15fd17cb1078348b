//! Sparse Cholesky factorisation, `A = Uᵀ U`, with a 6 by 6 block for each body and each touching pair.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fearless_simd::{Level, dispatch};

pub(super) type Vector = [f64; 6];
pub(super) type Block = [Vector; 6];

pub(super) fn dot(a: &Vector, b: &Vector) -> f64 {
    (a[0] * b[0] + a[2] * b[2] + a[4] * b[4]) + (a[1] * b[1] + a[3] * b[3] + a[5] * b[5])
}

#[inline(always)]
pub(super) fn add_scaled(sum: &mut Vector, vector: &Vector, factor: f64) {
    for index in 0..6 {
        sum[index] += vector[index] * factor;
    }
}

/// The upper triangle by block rows, in the order of elimination. A row begins with its diagonal block.
#[derive(Default)]
pub(super) struct Cholesky {
    /// Each node's place in that order.
    pub ranks: Vec<u32>,
    pub blocks: Vec<Block>,
    starts: Vec<usize>,
    columns: Vec<u32>,
    neighbours: Vec<Vec<u32>>,
    queue: BinaryHeap<Reverse<(usize, u32)>>,
    marks: Vec<u32>,
}

impl Cholesky {
    /// Orders the nodes by least degree, so that a tower or a chain gains no new blocks. Returns how
    /// many block products a factorisation takes, or `None` once that passes `budget`.
    pub fn analyse(&mut self, nodes: usize, edges: impl Iterator<Item = [u32; 2]>, budget: usize) -> Option<usize> {
        self.neighbours.resize_with(nodes.max(self.neighbours.len()), Vec::new);
        self.neighbours[..nodes].iter_mut().for_each(Vec::clear);
        for [a, b] in edges {
            self.neighbours[a as usize].push(b);
            self.neighbours[b as usize].push(a);
        }
        self.queue.clear();
        for (node, list) in (0..).zip(&mut self.neighbours[..nodes]) {
            list.sort_unstable();
            list.dedup();
            self.queue.push(Reverse((list.len(), node)));
        }
        for list in [&mut self.ranks, &mut self.marks] {
            list.clear();
            list.resize(nodes, u32::MAX);
        }
        self.starts.clear();
        self.columns.clear();
        let mut products = 0;
        while let Some(Reverse((degree, node))) = self.queue.pop() {
            if self.ranks[node as usize] == u32::MAX && degree == self.neighbours[node as usize].len() {
                products = Some(products + (degree + 1) * (degree + 2) / 2).filter(|&sum| sum <= budget)?;
                self.eliminate(node);
            }
        }
        self.starts.push(self.columns.len());
        self.columns.iter_mut().for_each(|column| *column = self.ranks[*column as usize]);
        self.starts.windows(2).for_each(|row| self.columns[row[0]..row[1]].sort_unstable());
        self.blocks.resize(self.columns.len(), Block::default());
        Some(products)
    }

    /// Eliminating a node joins all its neighbours to each other.
    fn eliminate(&mut self, node: u32) {
        self.ranks[node as usize] = self.starts.len() as u32;
        self.starts.push(self.columns.len());
        self.columns.push(node);
        let first = self.columns.len();
        self.columns.extend(&self.neighbours[node as usize]);
        for &neighbour in &self.columns[first..] {
            let list = &mut self.neighbours[neighbour as usize];
            list.retain(|&other| other != node);
            list.iter().chain([&neighbour]).for_each(|&other| self.marks[other as usize] = neighbour);
            list.extend(self.columns[first..].iter().filter(|&&other| self.marks[other as usize] != neighbour));
            self.queue.push(Reverse((list.len(), neighbour)));
        }
    }

    /// The index in `blocks` for two ranks, the lower first.
    pub fn place(&self, row: u32, column: u32) -> usize {
        let start = self.starts[row as usize];
        start + self.columns[start..self.starts[row as usize + 1]].partition_point(|&other| other < column)
    }

    /// Replaces `A` by `U`, with the reciprocals of its diagonal.
    pub fn factorise(&mut self) {
        dispatch!(Level::new(), _ => self.factorise_rows());
    }

    #[inline(always)]
    fn factorise_rows(&mut self) {
        for row in self.starts.windows(2) {
            let (done, rest) = self.blocks.split_at_mut(row[1]);
            let own = &mut done[row[0]..];
            let columns = &self.columns[row[0]..row[1]];
            for pivot in 0..6 {
                let scale = own[0][pivot][pivot].max(1e-30).sqrt().recip();
                let multiples = own[0][pivot].map(|entry| -entry * scale);
                for block in own.iter_mut() {
                    let scaled = block[pivot].map(|entry| entry * scale);
                    block[pivot] = scaled;
                    for below in pivot + 1..6 {
                        add_scaled(&mut block[below], &scaled, multiples[below]);
                    }
                }
                own[0][pivot][pivot] = scale;
            }
            for (first, left) in own.iter().enumerate().skip(1) {
                let mut place = self.starts[columns[first] as usize];
                for (right, &column) in own[first..].iter().zip(&columns[first..]) {
                    while self.columns[place] != column {
                        place += 1;
                    }
                    for (index, target) in rest[place - row[1]].iter_mut().enumerate() {
                        let mut sum = *target;
                        for inner in 0..6 {
                            add_scaled(&mut sum, &right[inner], -left[inner][index]);
                        }
                        *target = sum;
                    }
                }
            }
        }
    }

    /// Replaces `b` by `A⁻¹ b`. Both are by rank.
    pub fn solve(&self, vectors: &mut [Vector]) {
        for (rank, row) in self.starts.windows(2).enumerate() {
            let diagonal = &self.blocks[row[0]];
            let mut own = vectors[rank];
            for pivot in 0..6 {
                own[pivot] *= diagonal[pivot][pivot];
                (pivot + 1..6).for_each(|below| own[below] -= diagonal[pivot][below] * own[pivot]);
            }
            vectors[rank] = own;
            for place in row[0] + 1..row[1] {
                let other = &mut vectors[self.columns[place] as usize];
                (0..6).for_each(|index| add_scaled(other, &self.blocks[place][index], -own[index]));
            }
        }
        for (rank, row) in self.starts.windows(2).enumerate().rev() {
            let diagonal = &self.blocks[row[0]];
            let mut own = vectors[rank];
            for place in row[0] + 1..row[1] {
                let other = &vectors[self.columns[place] as usize];
                (0..6).for_each(|index| own[index] -= dot(&self.blocks[place][index], other));
            }
            for pivot in (0..6).rev() {
                (pivot + 1..6).for_each(|after| own[pivot] -= diagonal[pivot][after] * own[after]);
                own[pivot] *= diagonal[pivot][pivot];
            }
            vectors[rank] = own;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_solves_random_sparse_systems_and_a_chain_gains_no_blocks() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut matrix = Cholesky::default();
        for nodes in 2..40_u32 {
            let mut edges: Vec<_> = (1..nodes).map(|node| [node - 1, node]).collect();
            matrix.analyse(nodes as usize, edges.iter().copied(), usize::MAX).unwrap();
            assert_eq!(matrix.blocks.len(), 2 * nodes as usize - 1);
            edges.extend((0..2 * nodes).map(|_| [random.u32(..nodes), random.u32(..nodes)]).filter(|[a, b]| a != b));
            matrix.analyse(nodes as usize, edges.iter().copied(), usize::MAX).unwrap();

            // A = I + Σ j jᵀ, with one j for each edge, and b = A x.
            let mut vector = || [(); 6].map(|()| random.f64() - 0.5);
            let answer: Vec<_> = (0..nodes).map(|_| vector()).collect();
            let mut right_side = answer.clone();
            matrix.blocks.fill(Block::default());
            for (rank, index) in (0..nodes).flat_map(|rank| (0..6).map(move |index| (rank, index))) {
                let place = matrix.place(rank, rank);
                matrix.blocks[place][index][index] = 1.0;
            }
            for edge in &edges {
                let ends = edge.map(|node| (matrix.ranks[node as usize], vector()));
                let along: f64 = ends.iter().map(|(rank, part)| dot(part, &answer[*rank as usize])).sum();
                for (row, left) in &ends {
                    add_scaled(&mut right_side[*row as usize], left, along);
                    for (column, right) in ends.iter().filter(|(column, _)| column >= row) {
                        let place = matrix.place(*row, *column);
                        (0..6).for_each(|index| add_scaled(&mut matrix.blocks[place][index], right, left[index]));
                    }
                }
            }
            matrix.factorise();
            matrix.solve(&mut right_side);
            assert!(right_side.as_flattened().iter().zip(answer.as_flattened()).all(|(a, b)| (a - b).abs() < 1e-12));
        }
    }
}
