//! `material`, `pattern` and `surroundings`.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use topple::physics::{Choice, DVec3, Mass, Vec3};
use topple::scene::{Along, Material, Scene, Surroundings};

use crate::scene::{CUBE, FLOOR, assert_refused, parse};

#[test]
fn a_material_gives_the_defaults_and_each_key_overrides_its_own() {
    let constants = |keys: &str| {
        let def = parse(&format!("[[stack]]\n{CUBE}\n{keys}")).bodies.remove(4).def;
        (def.mass, def.friction, def.restitution)
    };
    assert_eq!(constants(""), (Mass::Density(1000.0), 0.6, 0.0));
    assert_eq!(constants("material = 'Rubber'"), (Mass::Density(1100.0), 1.0, 0.8));
    assert_eq!(constants("mass = 2\nfriction = 0.6\nmaterial = 'steel'"), (Mass::Total(2.0), 0.6, 0.1));
}

#[test]
fn ice_slides_down_a_slope_on_which_wood_stays() {
    let travel = |material: &str| {
        let block = format!("[[body]]\n{CUBE}\nposition = [0, 0.5, 0]\nmaterial = '{material}'");
        let mut stage = parse(&format!("world.gravity = [2, -10, 0]\n{FLOOR}{block}")).build().unwrap();
        crate::scene::run(&mut stage, 60);
        stage.bodies()[1].pose().position.x
    };
    let friction = (0.6_f64 * 0.005).sqrt();
    assert!(travel("wood").abs() < 1e-3 && (travel("ice") - 0.5 * (2.0 - 10.0 * friction)).abs() < 0.01);
}

#[test]
fn an_unknown_material_or_surroundings_is_refused_with_the_choices() {
    for choice in ["wood", "steel", "cloth"] {
        assert_refused(&format!("[[body]]\n{CUBE}\nmaterial = 'cheese'"), choice);
    }
    assert_refused("surroundings = 'moon'", "workshop");
    assert_refused(&format!("[[body]]\n{CUBE}\npattern = {{ size = 0 }}"), "more than 0");
    assert_refused(&format!("[[body]]\n{CUBE}\npattern = {{ along = 'w' }}"), "z");
}

#[test]
fn a_save_that_changes_the_material_keeps_the_numbers_that_the_body_has() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.toml");
    for (typed, new) in
        [("material = 'wood'", Some(Material::Ice)), ("material = 'wood'", None), ("", Some(Material::Ice))]
    {
        let mut scene = parse(&format!("# Kept.\n[[body]]\n{CUBE}\n{typed}"));
        (scene.bodies[0].material, scene.surroundings) = (new, Surroundings::Space);
        scene.save(&path).unwrap();
        assert!(std::fs::read_to_string(&path).unwrap().contains("# Kept."));
        assert_eq!(Scene::load(&path).unwrap(), scene, "{typed} to {new:?}");
    }
}

#[test]
fn the_grain_runs_on_through_the_pieces_of_pieces() {
    let plank = "[[body]]\nshape = { type = 'box', size = [0.5, 0.4, 3] }\nangles = [20, 50, 0]\nmaterial = 'wood'
        pattern = { size = 0.5, offset = [1, 2, 3] }\nstrength = 10\nfracture = 'wood'";
    let scene = parse(plank);
    let mut stage = scene.build().unwrap();
    let mut count = 1;
    for centre in [DVec3::X, DVec3::NEG_Z] {
        stage.explode(centre, 9.0, 30.0).unwrap();
        let pieces = parse(&stage.to_scene().to_toml()).bodies;
        assert!(std::mem::replace(&mut count, pieces.len()) < pieces.len());
        for piece in pieces {
            let in_plank = scene.bodies[0].def.rotation.inverse() * piece.def.position.as_vec3();
            let pattern = piece.pattern.unwrap();
            assert_eq!((piece.material, pattern.along, pattern.size), (Some(Material::Wood), Along::Z, 0.5));
            assert!(pattern.offset.distance(Vec3::new(1.0, 2.0, 3.0) + in_plank) < 0.004, "{pattern:?} at {in_plank}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_material_with_any_overrides_is_saved_as_it_is(material in 0..Material::NAMED.len(), around in 0..Surroundings::NAMED.len(), given in 0..32_u8) {
        let keys = ["density = 1000", "friction = 0.6", "restitution = 0", "glass = true", "pattern = { along = 'y' }"];
        let keys = Vec::from_iter((0..).zip(keys).filter(|(bit, _)| given >> bit & 1 == 1).map(|(_, key)| key)).join("\n");
        let [material, around] = [Material::NAMED[material].0, Surroundings::NAMED[around].0];
        let scene = parse(&format!("surroundings = '{around}'\n[[body]]\n{CUBE}\nmaterial = '{material}'\n{keys}"));
        prop_assert_eq!(&parse(&scene.build().unwrap().to_scene().to_toml()), &scene);
    }
}
