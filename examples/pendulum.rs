//! The engine alone: builds a pendulum, and times its swing against the textbook.
//!
//! `cargo run --no-default-features --example pendulum`

use topple::physics::{BodyDef, DVec3, Error, JointDef, JointKind, Settings, Shape, Vec3, World};

fn main() -> Result<(), Error> {
    let (length, angle) = (2.0, 5_f64.to_radians());
    let mut settings = Settings::default();
    settings.sleep = false;
    let mut world = World::new(settings)?;

    let ball = BodyDef::new(Shape::Sphere { radius: 0.05 }).at(length * angle.sin(), -length * angle.cos(), 0.0);
    let bob = world.add_body(ball)?;
    let body = world.body(bob).ok_or(Error::NoSuchBody)?;
    world.add_joint(JointDef::new(JointKind::Hinge, None, body, DVec3::ZERO, Vec3::Z)?)?;

    let (mut crossings, mut was_right) = (Vec::new(), true);
    while crossings.len() < 21 {
        world.step();
        let is_right = world.body(bob).ok_or(Error::NoSuchBody)?.pose().position.x > 0.0;
        if std::mem::replace(&mut was_right, is_right) != is_right {
            crossings.push(world.steps() as f64 / settings.rate);
        }
    }
    let (period, textbook) = ((crossings[20] - crossings[0]) / 10.0, std::f64::consts::TAU * (length / 9.81).sqrt());
    println!("The period is {period:.3} s. For a small swing, the textbook gives {textbook:.3} s.");
    Ok(())
}
