//! What would stand on a real table stands, and what would fall falls.

use crate::physics::fixture::*;

/// Courses of bricks that cross each other, with densities that differ by up to a factor of 30.
fn crossed_block(rig: &mut Rig, size: f32, across: u8, courses: u8) -> Vec<Subject> {
    let mut random = fastrand::Rng::with_seed(3);
    let brick = |(course, (x, z)): (u8, (u8, u8))| {
        let middle = |index: u8, count: u8| f32::from(index) - 0.5 * f32::from(count - 1);
        let place = Vec3::new(middle(x, across), 0.3 * f32::from(course) + 0.15, 0.5 * middle(z, 2 * across));
        let def = block(0.98, 0.3, 0.48).scaled(size).shifted(size * place).turned(yaw(90.0 * f32::from(course % 2)));
        rig.subject(course, def.with(|def| def.mass = Mass::Density(300.0 * 30_f32.powf(random.f32()))))
    };
    pairs(0..courses, pairs(0..across, 0..2 * across)).into_iter().map(brick).collect()
}

/// Pairs of planks, crossed as in a log cabin.
fn cabin(rig: &mut Rig, base: Vec3, levels: u8) -> Vec<Subject> {
    let plank = |(level, side): (u8, f32)| {
        let def = block(0.5, 0.04, 0.08).shifted(Vec3::new(0.0, 0.04 * f32::from(level) + 0.02, side));
        rig.subject(level, def.turned(yaw(90.0 * f32::from(level % 2))).shifted(base))
    };
    pairs(0..levels, [-0.18, 0.18]).into_iter().map(plank).collect()
}

/// House bricks in running bond, along X. Each course is `gap` above the last.
fn wall(rig: &mut Rig, columns: u8, courses: u8, gap: f32) -> Vec<Subject> {
    let brick = |(course, column): (u8, u8)| {
        let x = 0.222 * (f32::from(column) + f32::from(course % 2) / 3.0);
        rig.subject(
            course,
            block(0.22, 0.07, 0.11).shifted(Vec3::new(x, (0.07 + gap) * f32::from(course) + 0.035, 0.0)),
        )
    };
    pairs(0..courses, 0..columns).into_iter().map(brick).collect()
}

/// A round tower of toy planks, six to a course.
fn chimney(rig: &mut Rig, courses: u8) -> Vec<Subject> {
    let plank = |(course, place): (u8, u8)| {
        let def = block(0.117, 0.0078, 0.0234).shifted(Vec3::new(0.0, 0.0078 * (f32::from(course) + 0.5), 0.125));
        rig.subject(course, def.turned(yaw(30.0 * f32::from(2 * place + course % 2))))
    };
    pairs(0..courses, 0..6).into_iter().map(plank).collect()
}

/// A table on which nothing is solved whole, as in a world that is far over its budget.
fn table_with_no_budget() -> Rig {
    let mut rig = table();
    rig.configure(|settings| settings.budget = 0);
    rig
}

fn table() -> Rig {
    let mut rig = Rig::new(Solver::Auto);
    rig.sleepless();
    rig.add(floor());
    rig
}

#[test]
fn a_solid_block_of_mixed_bricks_stands_at_any_size_and_its_ground_carries_its_weight() {
    for size in [0.02, 1.0, 8.0] {
        let mut rig = table();
        let bricks = crossed_block(&mut rig, size, 4, 40);
        rig.keep_within(1.5, &bricks, [("travel, in bricks", 1e-3)], |rig, brick| [rig.moved(brick).length() / size]);
        let on_ground = |contact: &&Contact| contact.bodies.iter().any(|&id| rig.get(id).kind() == BodyKind::Static);
        let carried: f32 =
            rig.contacts().iter().filter(on_ground).flat_map(|it| &it.points).map(|it| it.normal_impulse).sum();
        let weight: f32 = bricks.iter().map(|brick| G * rig.get(brick.id).mass()).sum();
        rig.near("the share of its weight that the ground carries", carried / (weight * STEP), 1.0, 0.001);
    }
}

#[test]
fn towers_stand_as_well_by_the_dozen_and_with_no_budget_as_alone() {
    for (count, budget) in [(1, 15_000), (12, 15_000), (12, 0)] {
        let mut rig = table();
        rig.configure(|settings| settings.budget = budget);
        let planks: Vec<_> = (0..count).flat_map(|tower| cabin(&mut rig, tower as f32 * Vec3::X, 120)).collect();
        rig.keep_within(3.0, &planks, [("travel", 1e-4)], |rig, plank| [rig.moved(plank).length()]);
    }
}

#[test]
fn pulling_out_one_plank_brings_down_what_rested_on_it_and_nothing_below() {
    let mut rig = table();
    let planks = cabin(&mut rig, Vec3::ZERO, 100);
    rig.run(0.5);
    rig.remove_body(planks[20].id).unwrap();
    rig.run(0.3);
    rig.at_most("the lowest plank's travel", rig.moved(&planks[0]).length(), 0.002);
    rig.run(4.0);
    rig.at_least("the top's fall", -rig.moved(&planks[199]).y, 3.0);
}

#[test]
fn a_tower_on_a_slope_tips_when_its_weight_passes_the_edge_of_its_foot() {
    for (share, stands) in [(0.93, true), (1.07, false)] {
        let mut rig = table();
        let planks = cabin(&mut rig, Vec3::ZERO, 150);
        rig.configure(|settings| settings.gravity = Vec3::new(0.0, -G, G * share * 0.22 / 3.0));
        rig.run(6.0);
        let moved = rig.moved(&planks[299]).length();
        rig.check(format_args!("the top moved {moved} at {share}"), if stands { moved < 0.002 } else { moved > 2.0 });
    }
}

#[test]
fn a_tower_stands_on_a_lift_and_on_a_platform_that_hangs_from_rods() {
    for is_lift in [true, false] {
        let mut rig = Rig::new(Solver::Auto);
        rig.sleepless();
        let rise = if is_lift { 0.2 * Vec3::Y } else { Vec3::ZERO };
        let deck =
            rig.add(slab(3.0, 0.2).of_kind(if is_lift { BodyKind::Kinematic } else { BodyKind::Dynamic }).moving(rise));
        for (x, z) in pairs([-1.4, 1.4], [-1.4, 1.4]).into_iter().filter(|_| !is_lift) {
            let rod = JointDef::rod(None, rig.get(deck), [DVec3::new(2.0 * x, 5.0, 2.0 * z), DVec3::new(x, 0.0, z)]);
            rig.add_joint(rod).unwrap();
        }
        let planks = cabin(&mut rig, Vec3::ZERO, 60);
        planks.iter().for_each(|plank| rig.set_velocity(plank.id, rise, Vec3::ZERO).unwrap());
        rig.keep_within(5.0, &planks, [("travel", 0.002)], |rig, plank| {
            [rig.moved(plank).distance(rise * rig.seconds())]
        });
    }
}

#[test]
fn a_press_stops_on_top_of_a_light_block() {
    rigid_solvers(|rig| {
        for (force, side) in [(300.0, 0.02), (2e5, 0.3)] {
            rig.variant(force, |rig| {
                rig.add(floor());
                let piece =
                    rig.subject("the block", cube(side).raised_to(0.0).with(|def| def.mass = Mass::Density(100.0)));
                let ram = rig.add(block(3.0, 1.0, 3.0).scaled(side).raised_to(2.0 * side));
                rig.mount(JointKind::Slider, ram, Vec3::NEG_Y, |def| {
                    def.motor = Some(Motor::at_speed(2.0 * side, force))
                });
                rig.run(2.0);
                rig.near("the ram's height, in blocks", -rig.depth(ram) / side, 1.0, 0.002);
                rig.at_most("the block's travel, in blocks", rig.moved(&piece).length() / side, 0.002);
            });
        }
    });
}

#[test]
fn rocks_of_any_shape_and_size_come_to_rest_and_sleep() {
    let mut rig = Rig::new(Solver::Auto);
    rig.add(floor());
    let mut random = fastrand::Rng::with_seed(11);
    let rock = |number: usize| {
        let size = [0.03, 0.3, 2.0][number % 3];
        let squash = Vec3::new(1.0, 0.2 + 0.5 * random.f32(), 0.5 + 0.3 * random.f32()) * size;
        let corner = |_| Vec3::from([(); 3].map(|()| random.f32() - 0.5)).normalize() * squash;
        let corners: Vec<_> = (0..[6, 12, 40, 150][number % 4]).map(corner).collect();
        let def = BodyDef::new(Shape::Hull(Hull::new(&corners).unwrap())).turned(askew(number)).raised_to(0.3 * size);
        let spot = rig.spot(15.0);
        rig.subject(number, def.shifted(spot))
    };
    let rocks: Vec<_> = (0..72).map(rock).collect();
    rig.run(30.0);
    rocks.iter().for_each(|rock| rig.check(format_args!("rock {} is awake", rock.name), rig.get(rock.id).is_asleep()));
}

#[test]
fn bodies_with_more_nearly_level_feet_than_a_manifold_has_points_sleep() {
    let mut rig = Rig::new(Solver::Auto);
    rig.add(floor());
    let mut random = fastrand::Rng::with_seed(6);
    let mut foot = || Vec3::new(0.44 * random.f32() - 0.22, -0.1 - 0.003 * random.f32(), 0.44 * random.f32() - 0.22);
    let hull = |corners: &[Vec3]| Shape::Hull(Hull::new(corners).unwrap());
    let stool = |number: usize| {
        let feet: Vec<_> = (0..14).map(|_| foot()).collect();
        let leg = |&foot: &Vec3| {
            let top = [Vec3::X, Vec3::Z, -Vec3::X - Vec3::Z].map(|side| foot.with_y(0.0) + 0.02 * side);
            part(hull(&[foot, top[0], top[1], top[2]]), Vec3::ZERO)
        };
        let shape = if number.is_multiple_of(2) {
            compound(feet.iter().map(leg).chain([part(Shape::cuboid(0.5, 0.04, 0.5), Vec3::ZERO)]))
        } else {
            hull(&[feet, corners(Vec3::new(0.5, 0.04, 0.5))].concat())
        };
        let spot = rig.spot(2.0);
        rig.subject(number, BodyDef::new(shape).shifted(spot + 0.11 * Vec3::Y))
    };
    let stools: Vec<_> = (0..96).map(stool).collect();
    rig.run(5.0);
    stools.iter().for_each(|it| rig.check(format_args!("stool {} is awake", it.name), rig.get(it.id).is_asleep()));
}

#[test]
fn a_hull_that_tips_on_to_a_raised_foot_does_not_sink_into_the_floor() {
    let mut rig = table();
    let stool = |gap: f32| {
        let feet = [(0.9, 0.0, 0.0), (0.1, 0.0, 0.5), (0.1, 0.0, -0.5), (-0.9, gap, 0.0), (-0.4, 0.8, 0.0)];
        let spot = rig.spot(3.0);
        rig.subject(gap, BodyDef::new(Shape::Hull(Hull::new(&feet.map(Vec3::from)).unwrap())).shifted(spot))
    };
    let mut stools = [0.0005, 0.003, 0.008].map(stool);
    rig.keep_within(3.0, &stools, [("sinking", 1.5e-4)], |rig, stool| [rig.depth(stool.id)]);
    rig.mark(&mut stools);
    rig.keep_within(20.0, &stools, [("creep", 1e-5)], |rig, stool| [rig.moved(stool).length()]);
}

#[test]
fn a_tall_tower_shrugs_off_a_knock() {
    let mut rig = table();
    let planks = cabin(&mut rig, Vec3::ZERO, 160);
    rig.add(ball(0.05).at(0.0, 1.5, 0.5).weighing(0.3).moving(4.0 * Vec3::NEG_Z));
    rig.keep_within(3.0, &planks, [("travel", 0.01)], |rig, plank| [rig.moved(plank).length()]);
}

#[test]
fn a_tower_of_toy_planks_does_not_sink_into_itself_when_it_is_tapped_or_loaded() {
    let marble = ball(0.015).at(0.0, 0.9, 0.3).weighing(0.02).moving(Vec3::new(0.0, 0.5, -2.0));
    let lid = block(0.3, 0.02, 0.3).at(0.0, 1.45, 0.0).weighing(5.0);
    for visitor in [marble, lid] {
        let mut rig = table_with_no_budget();
        let planks = chimney(&mut rig, 180);
        rig.add(visitor);
        rig.run(2.0);
        rig.keep_within(0.5, &planks, [("travel", 0.005)], |rig, plank| [rig.moved(plank).length()]);
    }
}

#[test]
fn a_wall_survives_a_block_of_sixty_bricks_that_is_dropped_on_it() {
    let mut rig = table_with_no_budget();
    let bricks = wall(&mut rig, 12, 40, 0.0);
    let load = rig.add(block(0.5, 0.2, 0.1).at(1.2, 3.1, 0.0).weighing(100.0));
    rig.run(4.0);
    rig.keep_within(0.5, &bricks, [("travel", 0.02)], |rig, brick| [rig.moved(brick).length()]);
    rig.near("the height of the block", -rig.depth(load), 2.8, 0.002);
}

#[test]
fn a_wall_that_is_laid_with_gaps_settles_to_its_true_height() {
    let mut rig = table_with_no_budget();
    let bricks = wall(&mut rig, 12, 36, 0.0005);
    rig.run(4.0);
    for brick in &bricks[12 * 35..] {
        // A gap of up to 0.1 mm counts as a touch. On average each course is held to half of that.
        rig.near("how far the top has come down", -rig.moved(brick).y, 35.0 * 0.0005, 35.0 * 5e-5);
    }
}

#[test]
fn a_wall_needs_no_more_than_plain_sweeps_with_welds_in_it_or_ten_thousand_bricks_on_each_column() {
    for is_welded in [true, false] {
        let mut rig = table_with_no_budget();
        let bricks = wall(&mut rig, 12, 36, 0.0);
        if is_welded {
            for pair in bricks.chunks(4) {
                let [first, second] = [0, 1].map(|index| rig.get(pair[index].id));
                let weld = JointDef::new(JointKind::Fixed, Some(first), second, first.center_of_mass(), Vec3::X);
                rig.add_joint(weld.unwrap()).unwrap();
            }
        } else {
            rig.add(block(2.6, 0.3, 0.11).at(1.29, 2.67, 0.0).weighing(12.0 * 17_000.0));
        }
        rig.keep_within(3.0, &bricks, [("travel", 1e-4)], |rig, brick| [rig.moved(brick).length()]);
        rig.check("it is not refined", rig.treatment(bricks[0].id) == Treatment::Plain);
    }
}

#[test]
fn a_tower_of_toy_planks_rides_a_lift_with_no_budget() {
    let mut rig = Rig::new(Solver::Auto);
    rig.configure(|settings| (settings.sleep, settings.budget) = (false, 0));
    let ride = Vec3::new(0.6, 0.2, 0.0);
    rig.add(slab(3.0, 0.2).of_kind(BodyKind::Kinematic).moving(ride));
    let planks = chimney(&mut rig, 50);
    planks.iter().for_each(|plank| rig.set_velocity(plank.id, ride, Vec3::ZERO).unwrap());
    rig.run(1.0);
    rig.keep_within(1.5, &planks, [("travel", 0.002)], |rig, plank| [rig.moved(plank).distance(ride * rig.seconds())]);
}
