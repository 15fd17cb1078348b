//! The textbook solvers. They share one view of the problem: a list of scalar [`Row`](row::Row)s.

mod contact_rows;
mod impulse;
mod joint_rows;
mod lcp;
mod split_impulse;
mod spring;
mod system;
mod verlet;

pub(crate) use self::impulse::SequentialImpulses;
pub(crate) use self::lcp::Lcp;
pub(crate) use self::spring::Springs;
pub(crate) use self::verlet::Verlet;
