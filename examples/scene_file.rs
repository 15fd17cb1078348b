//! Scenes: loads one, throws a ball at it, and prints where things have got to as a scene file.
//!
//! `cargo run --no-default-features --example scene_file -- [SCENE]`

use std::error::Error;
use std::path::Path;

use topple::physics::{BodyDef, Shape, Vec3};
use topple::scene::{Scene, SceneBody};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).unwrap_or_else(|| "tower".into());
    let mut stage = Scene::load(Path::new(&path))?.build()?;

    let mut ball = BodyDef::new(Shape::Sphere { radius: 0.5 }).at(-6.0, 3.0, 0.0);
    ball.velocity = Vec3::X * 20.0;
    stage.add(SceneBody::new("ball", ball))?;
    for _ in 0..120 {
        stage.step().iter().for_each(|notice| eprintln!("{notice}"));
    }
    print!("{}", stage.to_scene().to_toml());
    Ok(())
}
