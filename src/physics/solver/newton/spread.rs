//! A term whose Jacobian is spread over more bodies than an edge has, as a gear's is.

use arrayvec::ArrayVec;

use super::Newton;
use super::term::{Term, present_stiffness};
use crate::physics::math::DSpatial;
use crate::physics::math::cholesky::Cholesky;

pub(super) struct Spread {
    pub term: usize,
    /// Each node, once, with its part of `J`.
    pub ends: ArrayVec<(usize, DSpatial), 4>,
}

impl Spread {
    /// `J v`
    pub fn times(&self, motions: &[DSpatial]) -> f64 {
        self.ends.iter().map(|(node, wrench)| wrench.dot(&motions[*node])).sum()
    }

    pub fn links(&self) -> impl Iterator<Item = [usize; 2]> + Clone {
        let ends = &self.ends;
        (0..ends.len()).flat_map(move |second| (0..second).map(move |first| [ends[first].0, ends[second].0]))
    }

    /// `k Jᵀ J`
    pub fn add_hessian(&self, terms: &[Term], matrix: &mut Cholesky) {
        if terms[self.term].bounds == super::Bounds::Off {
            return;
        }
        let stiffness = present_stiffness(&terms[self.term..=self.term]).0;
        for (place, &(row, left)) in self.ends.iter().enumerate() {
            for &(column, right) in &self.ends[..=place] {
                matrix.add(row, column, &left.to_array().map(|part| (right * part).to_array()), stiffness);
            }
        }
    }
}

impl Newton {
    /// Adds a term with no wrench of its own, as an edge between two of its `ends`.
    pub fn add_spread(&mut self, term: Term, nodes: [usize; 2], ends: impl Iterator<Item = (usize, DSpatial)>) {
        let mut spread = Spread { term: self.terms.len(), ends: ArrayVec::new() };
        for (node, wrench) in ends {
            match spread.ends.iter_mut().find(|(known, _)| *known == node) {
                Some((_, sum)) => *sum += wrench,
                None => spread.ends.push((node, wrench)),
            }
        }
        self.terms.push(Term { rate: spread.times(&self.velocities), ..term });
        self.close_edge(nodes, glam::DVec3::ZERO);
        self.spreads.push(spread);
    }
}
