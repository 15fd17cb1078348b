//! Runs one job on the peer that the first argument names. The driver builds and starts this.

mod box3d;
mod jolt;
mod rapier;
mod salva;

use topple_bench::worker::{Failure, serve};

fn main() -> Result<(), Failure> {
    serve(|job| match std::env::args().nth(1).as_deref() {
        Some("Box3D") => Ok(Box::new(box3d::Box3d::new(job)?)),
        Some("Rapier") => Ok(Box::new(rapier::Rapier::new(job)?)),
        Some("Jolt") => Ok(Box::new(jolt::Jolt::new(job)?)),
        Some("Salva") => Ok(Box::new(salva::Salva::new(job)?)),
        _ => Err("the peers are Box3D, Rapier, Jolt and Salva".into()),
    })
}
