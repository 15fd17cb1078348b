//! The textbook solvers. They share one view of the problem: a list of scalar [`Row`](row::Row)s.

mod contact_rows;
mod impulse;
mod joint_rows;
mod lcp;
mod pushes;
mod row;
mod spring;
mod system;
mod verlet;

pub(super) use self::impulse::SequentialImpulses;
pub(super) use self::lcp::Lcp;
pub(crate) use self::row::{Role, Row, Site};
pub(super) use self::spring::Springs;
pub(super) use self::verlet::Verlet;
