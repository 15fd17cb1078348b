//! Sparse Cholesky factorisation, `A = Uᵀ U`, in blocks of 6 by 6: one for each node, and one for each linked pair.

#![expect(clippy::needless_range_loop, reason = "an adaptor that is not inlined loses the instruction set")]

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch, f64x8};

use super::level::simd_level;

pub(crate) type Block = [[f64; 6]; 6];

/// Six numbers and two zeros, which fill the widest register.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct Lane([f64; 8]);

impl From<[f64; 6]> for Lane {
    fn from([a, b, c, d, e, f]: [f64; 6]) -> Self {
        Self([a, b, c, d, e, f, 0.0, 0.0])
    }
}

impl From<Lane> for [f64; 6] {
    fn from(Lane([a, b, c, d, e, f, ..]): Lane) -> Self {
        [a, b, c, d, e, f]
    }
}

impl Lane {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> f64x8<S> {
        f64x8::simd_from(simd, self.0)
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, value: f64x8<S>) {
        self.0 = value.into();
    }
}

pub(crate) fn transposed(block: &Block) -> Block {
    std::array::from_fn(|row| std::array::from_fn(|column| block[column][row]))
}

/// The upper triangle by block rows, in the order of elimination. A row begins with its diagonal block.
#[derive(Default)]
pub(crate) struct Cholesky {
    /// Each node's place in that order.
    pub ranks: Vec<u32>,
    blocks: Vec<[Lane; 6]>,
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
    fn place(&self, row: u32, column: u32) -> usize {
        let start = self.starts[row as usize];
        start + self.columns[start..self.starts[row as usize + 1]].partition_point(|&other| other < column)
    }

    pub fn block_count(&self) -> usize {
        self.columns.len()
    }

    /// Makes every block zero.
    pub fn clear(&mut self) {
        self.blocks.clear();
        self.blocks.resize(self.columns.len(), Default::default());
    }

    /// Adds a multiple of a block at the row and column of two nodes, if the matrix has them.
    pub fn add(&mut self, row: usize, column: usize, block: &Block, factor: f64) {
        if let (Some(&row), Some(&column)) = (self.ranks.get(row), self.ranks.get(column)) {
            let place = self.place(row.min(column), row.max(column));
            let block = if row > column { &transposed(block) } else { block };
            for (sums, parts) in self.blocks[place].iter_mut().zip(block) {
                sums.0.iter_mut().zip(parts).for_each(|(sum, part)| *sum += part * factor);
            }
        }
    }

    /// Replaces `A` by `U`, with the reciprocals of its diagonal.
    pub fn factorise(&mut self) {
        dispatch!(simd_level(), simd => self.factorise_rows(simd));
    }

    #[inline(always)]
    fn factorise_rows<S: Simd>(&mut self, simd: S) {
        for row in self.starts.windows(2) {
            let (done, rest) = self.blocks.split_at_mut(row[1]);
            let own = &mut done[row[0]..];
            let columns = &self.columns[row[0]..row[1]];
            for pivot in 0..6 {
                let scale = own[0][pivot].0[pivot].max(1e-30).sqrt().recip();
                let multiples = own[0][pivot].load(simd) * -scale;
                for block in own.iter_mut() {
                    let scaled = block[pivot].load(simd) * scale;
                    block[pivot].store(scaled);
                    for below in pivot + 1..6 {
                        block[below].store(block[below].load(simd) + scaled * multiples[below]);
                    }
                }
                own[0][pivot].0[pivot] = scale;
            }
            for (first, left) in own.iter().enumerate().skip(1) {
                let mut place = self.starts[columns[first] as usize];
                for (right, &column) in own[first..].iter().zip(&columns[first..]) {
                    while self.columns[place] != column {
                        place += 1;
                    }
                    for (index, target) in rest[place - row[1]].iter_mut().enumerate() {
                        let mut sum = target.load(simd);
                        for inner in 0..6 {
                            sum -= right[inner].load(simd) * left[inner].0[index];
                        }
                        target.store(sum);
                    }
                }
            }
        }
    }

    /// Replaces `b` by `A⁻¹ b`. Both are by rank.
    pub fn solve(&self, vectors: &mut [Lane]) {
        dispatch!(simd_level(), simd => self.substitute(simd, vectors));
    }

    #[inline(always)]
    fn substitute<S: Simd>(&self, simd: S, vectors: &mut [Lane]) {
        for (rank, row) in self.starts.windows(2).enumerate() {
            let diagonal = &self.blocks[row[0]];
            let mut own = vectors[rank].0;
            for pivot in 0..6 {
                own[pivot] *= diagonal[pivot].0[pivot];
                for below in pivot + 1..6 {
                    own[below] -= diagonal[pivot].0[below] * own[pivot];
                }
            }
            vectors[rank].0 = own;
            for place in row[0] + 1..row[1] {
                let other = &mut vectors[self.columns[place] as usize];
                let mut sum = other.load(simd);
                for index in 0..6 {
                    sum -= self.blocks[place][index].load(simd) * own[index];
                }
                other.store(sum);
            }
        }
        for (rank, row) in self.starts.windows(2).enumerate().rev() {
            let diagonal = &self.blocks[row[0]];
            let mut sums = [Lane::default().load(simd); 6];
            for place in row[0] + 1..row[1] {
                let other = vectors[self.columns[place] as usize].load(simd);
                for index in 0..6 {
                    sums[index] += self.blocks[place][index].load(simd) * other;
                }
            }
            let own = &mut vectors[rank].0;
            for pivot in (0..6).rev() {
                own[pivot] -= sums[pivot].as_slice()[..6].iter().sum::<f64>();
                for after in pivot + 1..6 {
                    own[pivot] -= diagonal[pivot].0[after] * own[after];
                }
                own[pivot] *= diagonal[pivot].0[pivot];
            }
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
            assert_eq!(matrix.block_count(), 2 * nodes as usize - 1);
            edges.extend((0..2 * nodes).map(|_| [random.u32(..nodes), random.u32(..nodes)]).filter(|[a, b]| a != b));
            matrix.analyse(nodes as usize, edges.iter().copied(), usize::MAX).unwrap();

            // A = I + Σ j jᵀ, with one j for each edge, and b = A x.
            let mut vector = || [(); 6].map(|()| random.f64() - 0.5);
            let answer: Vec<_> = (0..nodes).map(|_| vector()).collect();
            let mut right_side = answer.clone();
            let outer = |left: &[f64; 6], right: &[f64; 6]| left.map(|left| right.map(|right| left * right));
            let identity = std::array::from_fn(|row| std::array::from_fn(|column| f64::from(row == column)));
            matrix.clear();
            (0..nodes as usize).for_each(|node| matrix.add(node, node, &identity, 1.0));
            for edge in &edges {
                let ends @ [(a, left), (b, right)] = edge.map(|node| (node as usize, vector()));
                let along: f64 =
                    ends.iter().flat_map(|(node, part)| part.iter().zip(answer[*node])).map(|(j, x)| j * x).sum();
                matrix.add(a, b, &outer(&left, &right), 1.0);
                for (node, part) in ends {
                    matrix.add(node, node, &outer(&part, &part), 1.0);
                    right_side[node].iter_mut().zip(part).for_each(|(sum, part)| *sum += part * along);
                }
            }
            let mut by_rank = vec![Lane::default(); answer.len()];
            matrix.ranks.iter().zip(right_side).for_each(|(&rank, part)| by_rank[rank as usize] = part.into());
            matrix.factorise();
            matrix.solve(&mut by_rank);
            for (&rank, right) in matrix.ranks.iter().zip(answer) {
                assert!(by_rank[rank as usize].0.iter().zip(right).all(|(a, b)| (a - b).abs() < 1e-12));
            }
        }
    }
}
