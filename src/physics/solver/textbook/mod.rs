//! The textbook solvers, which the lab compares. Each works on a plain list of rows, which `system` keeps.

mod delassus;
mod impulse;
mod joints;
mod lcp;
mod split_impulse;
mod spring;
mod sweep_order;
mod system;
mod verlet;

pub(crate) use self::impulse::SequentialImpulses;
pub(crate) use self::lcp::Lcp;
pub(crate) use self::spring::Springs;
pub(crate) use self::verlet::Verlet;
