//! What stands by statics alone stands under every textbook solver, and what statics topples falls.

use topple::lab::Measure;
use topple::physics::DVec3;

use crate::methods::{FLOOR, after, assert_all, body, measure, stack};

const TEXTBOOK: [&str; 4] = ["solver=impulse", "solver=lcp", "solver=spring", "solver=verlet"];

fn block(size: [f32; 3], position: [f32; 3], more: &str) -> String {
    format!("[[body]]\nshape = {{ type = 'box', size = {size:?} }}\nposition = {position:?}\n{more}\n")
}

fn wall(columns: u32, rows: u32, size: [f32; 3], gap: f32, heading: f32) -> String {
    format!(
        "[[wall]]\ncolumns = {columns}\nrows = {rows}\nshape = {{ type = 'box', size = {size:?} }}\n\
         gap = [{gap}, 0, 0]\nheading = {heading}\n"
    )
}

fn pyramid(rows: u32, side: f32, gap: f32) -> String {
    format!("[[pyramid]]\nrows = {rows}\nshape = {{ type = 'box', size = {:?} }}\ngap = [{gap}, 0, 0]\n", [side; 3])
}

/// Each with its height.
fn structures() -> [(&'static str, String, f32); 10] {
    let log = |index: u8| {
        let (height, out) = (0.3 * f32::from(index / 2) + 0.15, 1.1 * f32::from(index % 2) - 0.55);
        match index / 2 % 2 {
            0 => block([1.5, 0.3, 0.3], [0.0, height, out], ""),
            _ => block([0.3, 0.3, 1.5], [out, height, 0.0], ""),
        }
    };
    let stone = |index: u8| {
        let degrees = 45.0 * f32::from(index % 8) + 22.5 * f32::from(index / 8 % 2);
        let (x, z) = degrees.to_radians().sin_cos();
        let position = [1.2 * x, 0.4 * f32::from(index / 8) + 0.2, 1.2 * z];
        block([0.8, 0.4, 0.4], position, &format!("angles = [0, {degrees}, 0]"))
    };
    let die = |index: u8| {
        block([0.1; 3], [0.0, 0.1 * f32::from(index) + 0.05, 0.0], &format!("angles = [0, {}, 0]", 17 * index))
    };
    let posts = [-1.0, 1.0].map(|x| block([0.4, 2.0, 0.6], [x, 1.0, 0.0], "")).concat();
    let lintel =
        block([3.0, 0.5, 0.8], [0.0, 2.25, 0.0], "") + &block([1.0, 1.0, 0.8], [0.0, 3.0, 0.0], "density = 2500");
    let heavy = block([1.0; 3], [0.0, 0.5, 0.0], "mass = 10") + &block([1.0; 3], [0.1, 1.5, 0.0], "mass = 100");
    [
        ("a tall wall", wall(3, 10, [1.0, 0.5, 0.5], 0.01, 77.0), 5.0),
        ("a wall with no gaps", wall(5, 5, [1.0, 0.5, 0.5], 0.0, 20.0), 2.5),
        ("a wall of house bricks", wall(4, 7, [0.22, 0.07, 0.11], 0.002, 30.0), 0.49),
        ("a pyramid with no gaps", pyramid(6, 1.0, 0.0), 6.0),
        ("a pyramid of dice", pyramid(5, 0.1, 0.005), 0.5),
        ("a log cabin", (0..16).map(log).collect(), 2.4),
        ("a well", (0..32).map(stone).collect(), 1.6),
        ("a twisted stack of dice", (0..5).map(die).collect(), 0.5),
        ("a laden lintel", posts + &lintel, 3.5),
        ("ten times its mass on a crate", heavy, 2.0),
    ]
}

#[test]
fn ten_structures_stand_awake_for_ten_seconds_within_a_hundredth_of_their_height() {
    let mut faults = Vec::new();
    for (name, bodies, height) in structures() {
        for solver in TEXTBOOK {
            let drift = measure(&format!("{FLOOR}{bodies}"), solver, 600)[Measure::Drift];
            println!("{name}, {solver}: {:.1} mm", 1e3 * drift);
            faults.extend((drift > 0.01 * height).then(|| format!("{name}, {solver}: {drift}")));
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn the_floor_carries_the_weight_of_a_wall() {
    let bodies = format!("{FLOOR}{}", wall(3, 6, [1.0, 0.5, 0.5], 0.01, 0.0));
    let share = |solver: &str| {
        let stage = after(&bodies, solver, 300);
        let floor = body(&stage, "floor").id();
        let contacts = stage.world.contacts().into_iter().filter(|contact| contact.bodies.contains(&floor));
        let impulse: f32 = contacts.flat_map(|contact| contact.points).map(|point| point.normal_impulse).sum();
        let mass: f32 = stage.world.bodies().filter(|body| body.id() != floor).map(|body| body.mass()).sum();
        60.0 * impulse / (9.81 * mass)
    };
    assert_all(TEXTBOOK, share, |share| (share - 1.0).abs() < 0.02);
}

/// Each of four planks can reach out past the one below by half its length over the number from the top.
#[test]
fn planks_stand_at_nine_tenths_of_the_greatest_overhang_and_fall_at_eleven_tenths() {
    let drift = |solver: &str, share: f32| {
        let (mut bodies, mut x) = (block([1.0, 2.0, 1.0], [0.0, -1.0, 0.0], "kind = 'static'"), 0.0);
        for level in 0..4_u8 {
            x += share * 0.5 / f32::from(4 - level);
            bodies += &block([1.0, 0.2, 0.5], [x, 0.2 * f32::from(level) + 0.1, 0.0], "");
        }
        measure(&bodies, solver, 240)[Measure::Drift]
    };
    assert_all(
        TEXTBOOK,
        |solver| [0.9, 1.1].map(|share| drift(solver, share)),
        |[low, high]| *low < 0.03 && *high > 1.0,
    );
}

#[test]
fn a_resting_stack_stays_put_when_verlet_takes_over() {
    let mut stage = after(&stack(3), "solver=soft-step", 60);
    let mut settings = *stage.world.settings();
    settings.solver = topple::physics::Solver::Verlet;
    stage.world.set_settings(settings).unwrap();
    (0..30).for_each(|_| drop(stage.step()));
    let top = body(&stage, "stack-3").pose();
    assert!(top.position.distance(DVec3::Y * 2.5) < 0.002 && top.rotation.xyz().length() < 0.001, "{top:?}");
}
