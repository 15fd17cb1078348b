//! Hollow bodies in still water.

use super::*;

/// Open at the top, with its origin under the middle of its bottom.
fn tub(size: Vec3, wall: f32) -> BodyDef {
    let board = |size: Vec3, at: Vec3| part(Shape::Box { size }, at);
    let sides = [-0.5, 0.5].into_iter().flat_map(|side| {
        let middle = Vec3::Y * 0.5 * size.y;
        [
            board(size.with_x(wall), middle.with_x(side * (size.x - wall))),
            board(size.with_z(wall), middle.with_z(side * (size.z - wall))),
        ]
    });
    BodyDef::new(compound(sides.chain([board(size.with_y(wall), Vec3::Y * 0.5 * wall)])))
}

fn lake() -> Rig {
    let mut rig = rig();
    rig.add_field(field(Effect::Water(Water::default()), [0.0, -50.0, 0.0], Some([400.0, 100.0, 400.0]))).unwrap();
    rig
}

fn draught(rig: &Rig, boat: BodyId) -> f32 {
    -rig.get(boat).pose().position.y as f32
}

#[test]
fn an_open_boat_floats_at_the_draught_of_archimedes_at_any_size() {
    for (length, share) in pairs([0.3, 3.0, 30.0], [0.1, 0.6]) {
        let mut rig = lake();
        let size = Vec3::new(1.0, 0.2, 0.5) * length;
        let expected = share * size.y;
        let def = tub(size, 0.002 * length).weighing(1000.0 * size.x * size.z * expected);
        let boat = rig.add(def.at(0.0, (-0.8 * expected).into(), 0.0).turned(yaw(25.0)));
        rig.run(10.0);
        rig.near(format!("the draught at {length} m and {share}"), draught(&rig, boat), expected, 0.02 * expected);
    }
}

#[test]
fn a_boat_carries_dry_cargo_until_its_rim_goes_under() {
    for (cargo, sinks) in [(150.0, false), (700.0, true)] {
        let mut rig = lake();
        rig.sleepless();
        let boat = rig.add(tub(Vec3::new(2.0, 0.3, 1.0), 0.004).weighing(100.0).at(0.0, -0.05, 0.0));
        rig.add(block(1.6, 0.1, 0.8).weighing(cargo).at(0.0, 0.004, 0.0));
        rig.run(8.0);
        match sinks {
            true => rig.at_least("the overloaded boat's depth", draught(&rig, boat), 3.0),
            false => rig.near("the laden boat's draught", draught(&rig, boat), (100.0 + cargo) / 2000.0, 0.003),
        }
    }
}

#[test]
fn a_swamped_wooden_boat_floats_by_its_wood_alone_and_a_sieve_sinks() {
    let mut rig = lake();
    let size = Vec3::new(2.0, 0.4, 1.0);
    let wooden = tub(size, 0.02).with(|def| def.mass = Mass::Density(500.0));
    let swamped = rig.add(wooden.at(0.0, -0.5, 0.0));
    let Shape::Compound(boards) = tub(size, 0.002).shape else { unreachable!() };
    let bottomless = rig.add(BodyDef::new(compound(boards.parts()[..4].to_vec())).weighing(50.0).at(10.0, 0.0, 0.0));
    rig.run(10.0);
    // Half of its wood is under: the bottom's 0.04 m³, and 0.12 m² of sides to this depth.
    rig.near("the swamped boat's draught", draught(&rig, swamped), (0.5 * (0.04 + 0.12 * 0.4) - 0.04) / 0.12, 0.02);
    rig.at_least("the bottomless one's depth", draught(&rig, bottomless), 3.0);
}
