//! Matter: a sheet that is pinned along two edges catches a ball.
//!
//! `cargo run --no-default-features --example hammock`

use topple::physics::{BodyDef, Cloth, DVec3, Error, Mass, MatterDef, Pin, Settings, Shape, Substance, World};

fn main() -> Result<(), Error> {
    let mut world = World::new(Settings::default())?;

    let mut cloth = Cloth::default();
    (cloth.size, cloth.resolution, cloth.stretch) = ([2.0, 2.0], [20, 20], 500.0);
    let mut sheet = MatterDef::new(Substance::Cloth(cloth));
    sheet.pins = [-1.0, 1.0].map(|x| Pin::new(DVec3::new(x, 0.0, -1.0), DVec3::new(x, 0.0, 1.0))).to_vec();
    let sheet = world.add_matter(sheet)?;

    let mut ball = BodyDef::new(Shape::Sphere { radius: 0.2 }).at(0.0, 0.5, 0.0);
    ball.mass = Mass::Total(3.0);
    let ball = world.add_body(ball)?;

    for second in 1..=4 {
        (0..60).for_each(|_| world.step());
        let height = world.body(ball).ok_or(Error::NoSuchBody)?.pose().position.y;
        let points = world.matter(sheet).ok_or(Error::NoSuchMatter)?.points();
        let lowest = points.iter().map(|point| point.position.y).fold(0.0, f64::min);
        println!("After {second} s, the ball is at {height:.3} m and the sheet sags to {lowest:.3} m.");
    }
    Ok(())
}
