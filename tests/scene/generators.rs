use topple::physics::{BodyKind, DVec3, Vec3};
use topple::scene::Color;

use crate::scene::{BALL, CUBE, SAMPLE, parse};

fn positions(text: &str) -> Vec<DVec3> {
    parse(text).bodies.iter().map(|body| body.def.position).collect()
}

#[track_caller]
fn assert_placed(text: &str, expected: &[[f64; 3]]) {
    let found = positions(text);
    assert_eq!(found.len(), expected.len());
    assert!(found.iter().zip(expected).all(|(at, expected)| at.abs_diff_eq((*expected).into(), 1e-6)), "{found:?}");
}

#[test]
fn a_stack_stands_on_its_position_whichever_way_its_bodies_lie() {
    let logs = "[[stack]]\ncount = 2\nposition = [1, 2, 3]\nshape = { type = 'capsule', radius = 0.25, length = 2 }";
    assert_placed(logs, &[[1.0, 3.25, 3.0], [1.0, 5.75, 3.0]]);
    assert_placed(&format!("{logs}\nangles = [0, 0, 90]"), &[[1.0, 2.25, 3.0], [1.0, 2.75, 3.0]]);
}

#[test]
fn a_pyramid_narrows_by_one_each_row() {
    assert_placed(&format!("[[pyramid]]\nrows = 2\n{CUBE}"), &[[-0.5, 0.5, 0.0], [0.5, 0.5, 0.0], [0.0, 1.5, 0.0]]);
    assert_eq!(positions(&format!("[[pyramid]]\nrows = 4\nsquare = true\n{CUBE}")).len(), 16 + 9 + 4 + 1);
}

#[test]
fn a_wall_is_staggered_and_turns_with_its_heading() {
    let wall = "[[wall]]\ncolumns = 2\nrows = 2\nheading = 90\nshape = { type = 'box', size = [6, 1, 1] }";
    assert_placed(wall, &[[0.0, 0.5, 4.0], [0.0, 0.5, -2.0], [0.0, 1.5, 2.0], [0.0, 1.5, -4.0]]);
    assert!((parse(wall).bodies[0].def.rotation * Vec3::X).abs_diff_eq(-Vec3::Z, 1e-6));
}

#[test]
fn a_grid_keeps_its_gaps() {
    let grid = format!("[[grid]]\ncount = [1, 2, 2]\ngap = [9, 1, 3]\n{CUBE}");
    assert_placed(&grid, &[[0.0, 0.5, -2.0], [0.0, 0.5, 2.0], [0.0, 2.5, -2.0], [0.0, 2.5, 2.0]]);
}

#[test]
fn dominoes_face_along_the_run_and_a_full_turn_closes_a_ring() {
    let run = "[[dominoes]]\nshape = { type = 'box', size = [1, 2, 0.25] }";
    assert_placed(&format!("{run}\ncount = 2"), &[[0.0, 1.0, 0.0], [1.25, 1.0, 0.0]]);
    assert!((parse(run).bodies[0].def.rotation * Vec3::Z).abs_diff_eq(Vec3::X, 1e-6));
    let ring = positions(&format!("{run}\ncount = 30\nturn = 360"));
    assert!((ring[29].distance(ring[0]) - 1.25).abs() < 1e-6);
}

#[test]
fn scattered_bodies_stay_in_their_region_and_never_touch() {
    for (seed, (count, side)) in [(1, 1.0), (64, 4.5), (200, 9.0), (200, 1e6)].into_iter().enumerate() {
        let at = positions(&format!(
            "[[scatter]]\ncount = {count}\nregion = [{side}, {side}, {side}]\nseed = {seed}\n{BALL}"
        ));
        assert_eq!(at.len(), count);
        for (index, a) in at.iter().enumerate() {
            assert!((a - DVec3::Y * 0.5 * side).abs().max_element() <= 0.5 * side - 0.5);
            assert!(at[..index].iter().all(|b| a.distance(*b) >= 1.0));
        }
    }
}

#[test]
fn a_seed_gives_the_same_scatter_in_every_release() {
    let scene = parse(SAMPLE);
    let last = &scene.bodies.iter().find(|body| body.name == "scatter-3").unwrap().def;
    assert_eq!(last.position.to_array(), [50.823602075936506, 2.9135599746835767, 1.4564697516624077]);
    assert_eq!(last.rotation.to_array(), [-0.44198325, 0.116837145, 0.21705876, -0.8624879]);
    assert_ne!(parse(&SAMPLE.replace("seed = 7", "seed = 8")), scene);
}

#[test]
fn every_copy_gets_the_body_keys_and_its_turn_of_the_colours() {
    let stack = |keys: &str| parse(&format!("[[stack]]\ncount = 3\n{CUBE}\n{keys}")).bodies;
    let greys = |keys: &str| stack(keys).iter().map(|body| body.color.map(|Color([red, ..])| red)).collect::<Vec<_>>();
    assert_eq!(greys(""), [None; 3]);
    assert_eq!(greys("color = '#111'"), [Some(17); 3]);
    assert_eq!(greys("palette = ['#000', '#fff']"), [Some(0), Some(255), Some(0)]);
    assert_eq!(greys("gradient = ['#000', '#fff']"), [Some(0), Some(128), Some(255)]);
    let top = &stack("name = 'lift'\nkind = 'kinematic'\nfriction = 0.1\nvelocity = [1, 0, 0]")[2];
    assert_eq!(
        (&*top.name, top.def.kind, top.def.friction, top.def.velocity),
        ("lift-3", BodyKind::Kinematic, 0.1, Vec3::X)
    );
}

#[test]
fn a_tower_is_a_ring_whose_inner_corners_are_a_gap_apart() {
    let tower = "[[tower]]\ncolumns = 4\nrows = 2\nshape = { type = 'box', size = [2, 1, 0.5] }";
    let side = 1.25 * 0.5_f64.sqrt();
    let rings = [[0.0, 0.5, 1.25], [1.25, 0.5, 0.0], [0.0, 0.5, -1.25], [-1.25, 0.5, 0.0]];
    let turned = [[side, 1.5, side], [side, 1.5, -side], [-side, 1.5, -side], [-side, 1.5, side]];
    assert_placed(tower, &[rings, turned].concat());
    let planks = parse(&format!("{tower}\ngap = [0.3, 0, 0]")).bodies;
    let corner = |index: usize, x: f32| {
        planks[index].def.position.as_vec3() + planks[index].def.rotation * Vec3::new(x, 0.0, -0.25)
    };
    assert!((corner(0, 1.0).distance(corner(1, -1.0)) - 0.3).abs() < 1e-5);
}

#[test]
fn the_stones_of_a_dome_or_a_vault_fill_its_shell_and_do_not_overlap() {
    let shell = |power: i32| 2.5_f32.powi(power) - 2.0_f32.powi(power);
    let pi = std::f32::consts::PI;
    for (table, count, volume) in [
        ("[[dome]]\nopening = 0\ncolumns = 40\nrows = 12", 480, shell(3) * pi / 1.5),
        ("[[vault]]\nlength = 5\ncolumns = 3\nrows = 21", 73, shell(2) * pi * 2.5),
        ("[[vault]]\nlength = 1\ncolumns = 1\nrows = 20", 20, shell(2) * pi * 0.5),
    ] {
        let world =
            parse(&format!("{table}\nradius = 2\nthickness = 0.5\ndensity = 1\nheading = 30")).build().unwrap().world;
        assert_eq!(world.bodies().count(), count);
        let mass: f32 = world.bodies().map(|body| body.mass()).sum();
        assert!((0.985..1.0).contains(&(mass / volume)), "{table}: {mass} of {volume}");
        assert!(world.bodies().all(|body| world.penetration(body.id()) < 1e-5), "{table}");
    }
}
