//! What stands by thrust stands at any size and with no budget, and falls where the theory of masonry says it must.

use std::f32::consts::{PI, TAU};

use crate::physics::fixture::*;

fn site() -> Rig {
    let mut rig = Rig::new(Solver::Auto);
    rig.configure(|settings| (settings.sleep, settings.budget) = (false, 0));
    rig.add(slab(400.0, 1.0).with(|def| def.friction = 0.8));
    rig
}

fn stone(rig: &mut Rig, course: u16, corners: Vec<Vec3>) -> Subject {
    let middle = corners.iter().sum::<Vec3>() / corners.len() as f32;
    let corners: Vec<_> = corners.iter().map(|&corner| corner - middle).collect();
    let def = BodyDef::new(Shape::Hull(Hull::new(&corners).unwrap())).shifted(middle);
    rig.subject(course, def.with(|def| (def.friction, def.mass) = (0.8, Mass::Density(2400.0))))
}

/// A half circle of 31 courses in running bond, along Z. Its thickness is a share of its mean radius.
fn vault(rig: &mut Rig, radius: f32, thickness: f32, stones: u16) -> Vec<Subject> {
    let length = radius / 6.0;
    let voussoir = |(course, place): (u16, u16)| {
        let middle = length * (f32::from(place) + if stones > 1 { 0.5 * f32::from(course % 2) } else { 0.0 });
        let corner = |(joint, (out, along)): (u16, (f32, f32))| {
            let (sine, cosine) = (PI * f32::from(joint) / 31.0).sin_cos();
            Vec3::new(cosine, sine, 0.0) * radius * (1.0 + out * thickness) + Vec3::Z * (middle + along * length)
        };
        let corners = pairs([course, course + 1], pairs([-0.5, 0.5], [-0.495, 0.495]));
        stone(rig, course, corners.into_iter().map(corner).collect())
    };
    pairs(0..31, 0..stones).into_iter().map(voussoir).collect()
}

/// Twelve courses of 30 stones, up to an eye. Turning every other course makes its flat stones cut into those below.
fn dome(rig: &mut Rig, stagger: f32) -> Vec<Subject> {
    let voussoir = |(course, place): (u16, u16)| {
        let corner = |(level, (side, radius)): (u16, (u16, f32))| {
            let (sine, cosine) = (1.4 * f32::from(level) / 12.0).sin_cos();
            let turn = TAU * (f32::from(side) + stagger * f32::from(course % 2)) / 30.0;
            Quat::from_rotation_y(turn) * Vec3::new(cosine, sine, 0.0) * radius
        };
        let corners = pairs([course, course + 1], pairs([place, place + 1], [2.75, 3.25]));
        stone(rig, course, corners.into_iter().map(corner).collect())
    };
    pairs(0..12, 0..30).into_iter().map(voussoir).collect()
}

/// Milankovitch found the least thickness of a half-circle arch: 0.1075 of its radius.
#[test]
fn an_arch_stands_just_above_its_least_thickness_and_falls_just_below_it() {
    for radius in [0.2, 3.0, 30.0] {
        let mut rig = site();
        let stones = vault(&mut rig, radius, 0.118, 1);
        rig.keep_within(3.0, &stones, [("travel", 2e-3 * radius)], |rig, stone| [rig.moved(stone).length()]);

        let mut rig = site();
        let stones = vault(&mut rig, radius, 0.097, 1);
        rig.run(3.0 * radius.sqrt());
        rig.at_least("how far the crown has fallen", -rig.moved(&stones[15]).y, 0.5 * radius);
    }
}

#[test]
fn a_long_vault_stands_and_then_needs_only_plain_sweeps() {
    for radius in [0.15, 3.0] {
        let mut rig = site();
        let stones = vault(&mut rig, radius, 0.15, 20);
        rig.keep_within(2.0, &stones, [("travel", 2e-4 * radius)], |rig, stone| [rig.moved(stone).length()]);
        rig.check("it is not refined", rig.treatment(stones[0].id) == Treatment::Plain);
    }
}

#[test]
fn a_vault_carries_a_ball_that_rolls_along_its_crown() {
    let mut rig = site();
    let stones = vault(&mut rig, 3.0, 0.15, 12);
    rig.run(1.0);
    let roller = rig.add(ball(0.2).at(0.0, 3.425, 1.0).weighing(100.0));
    rig.set_velocity(roller, 2.0 * Vec3::Z, 10.0 * Vec3::X).unwrap();
    rig.keep_within(2.0, &stones, [("travel", 0.002)], |rig, stone| [rig.moved(stone).length()]);
    rig.at_least("the ball's height", rig.center(roller).y, 3.4);
    rig.at_least("how far it has rolled", rig.center(roller).z, 4.0);
}

#[test]
fn a_dome_stands_and_one_whose_stones_overlap_rises_gently_and_stands() {
    let mut rig = site();
    let stones = dome(&mut rig, 0.0);
    rig.keep_within(2.0, &stones, [("travel", 5e-4)], |rig, stone| [rig.moved(stone).length()]);

    let mut rig = site();
    let stones = dome(&mut rig, 0.5);
    let measures = |rig: &Rig, stone: &Subject| [rig.moved(stone).length(), rig.velocity(stone.id).length()];
    rig.keep_within(4.0, &stones, [("travel", 0.15), ("speed", 0.5)], measures);
}
