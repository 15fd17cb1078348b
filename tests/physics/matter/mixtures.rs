//! One kind of matter on another, and bodies among them.

use proptest::prelude::*;

use super::*;

fn tilt(rig: &mut Rig, degrees: f32) {
    rig.configure(|settings| settings.gravity = Quat::from_rotation_z(degrees.to_radians()) * Vec3::NEG_Y * G);
}

#[test]
fn a_load_of_any_weight_stays_on_a_rug_on_a_slope() {
    for (mass, degrees) in pairs([0.2, 20.0, 500.0], [4.0, 26.0]) {
        let mut rig = rig();
        rig.sleepless();
        tilt(&mut rig, degrees);
        rig.add(floor());
        let rug = rig.put(sheet(1.2, 16, |_| {}).at(0.0, 0.005, 0.0));
        let load = rig.add(block(0.5, 0.1, 0.5).weighing(mass).at(0.0, 0.06, 0.0));
        rig.run(1.5);
        let before = [rig.center(load), rig.middle(rug)];
        rig.run(3.0);
        rig.near_vector(format!("{mass} kg on {degrees} degrees"), rig.center(load), before[0], 0.001);
        rig.near_vector("the rug under it", rig.middle(rug), before[1], 0.001);
        rig.near("its height", rig.center(load).y, 0.06, 0.001);
    }
}

#[test]
fn a_jelly_stays_on_a_rug_on_a_slope() {
    let mut rig = rig();
    rig.sleepless();
    tilt(&mut rig, 8.0);
    rig.add(floor());
    rig.put(sheet(1.2, 16, |_| {}).at(0.0, 0.005, 0.0));
    let id = rig.put(
        jelly(Shape::cuboid(0.4, 0.2, 0.4), 0.1, |body| (body.damping, body.density) = (0.5, 300.0))
            .at(0.0, 0.111, 0.0),
    );
    rig.run(2.0);
    let before = rig.middle(id);
    rig.run(3.0);
    rig.near_vector("the jelly", rig.middle(id), before, 0.002);
}

#[test]
fn a_light_sheet_stays_on_a_heavy_crate_that_could_sleep() {
    let mut rig = rig();
    tilt(&mut rig, 8.0);
    rig.add(floor());
    rig.add(block(0.8, 0.15, 0.8).weighing(20.0).at(0.0, 0.075, 0.0));
    let id = rig.put(sheet(0.35, 14, |cloth| cloth.mass = 0.5).at(0.0, 0.155, 0.0));
    rig.run(3.0);
    rig.near("how far it has slid", rig.middle(id).x, 0.0, 5e-4);
    rig.check("it sleeps", rig.matter(id).unwrap().is_asleep());
}

#[test]
fn a_crate_that_falls_on_a_rug_does_not_bounce() {
    for (mass, height) in pairs([1.0, 200.0], [0.3, 0.47, 1.0, 2.3]) {
        let mut rig = rig();
        rig.add(floor());
        rig.put(sheet(1.2, 16, |_| {}).at(0.0, 0.005, 0.0));
        let load = rig.add(cube(0.4).weighing(mass).at(0.0, height + 0.21, 0.0));
        let rising = rig.peak(1.2, |rig| rig.velocity(load).y);
        rig.at_most(
            format!("the rebound of {mass} kg from {height} m"),
            rising,
            0.15 * (2.0 * G * height as f32).sqrt(),
        );
    }
}

#[test]
fn a_rug_that_is_drawn_slowly_takes_its_load_along() {
    for load in [None, Some(jelly(Shape::cuboid(0.3, 0.15, 0.3), 0.075, |body| body.density = 200.0))] {
        let mut rig = rig();
        rig.add(floor().rough(0.1));
        let bar = rig.add(cube(0.05).of_kind(BodyKind::Kinematic).at(0.9, 0.2, 0.0).moving(Vec3::X * 0.2));
        rig.put(sheet(1.2, 16, |_| {}).at(0.0, 0.005, 0.0).pinned([0.59, -1.0, -1.0], [1.0; 3], Some(bar)));
        let jelly = load.map(|def| rig.put(def.at(0.0, 0.086, 0.0)));
        let body = jelly.is_none().then(|| rig.add(block(0.3, 0.1, 0.3).weighing(3.0).at(0.0, 0.06, 0.0)));
        rig.run(3.0);
        let place = jelly.map_or_else(|| rig.center(body.unwrap()), |id| rig.middle(id));
        rig.near("the load's travel", place.x, 0.6, 0.04);
    }
}

#[test]
fn a_light_tray_slides_as_far_under_a_heavy_jelly_as_friction_says() {
    let mut rig = rig();
    rig.add(floor().rough(0.1));
    let tray = rig.add(block(0.8, 0.05, 0.8).weighing(4.0).rough(0.4).at(0.0, 0.025, 0.0).moving(Vec3::X * 2.0));
    let load = jelly(Shape::cuboid(0.5, 0.16, 0.5), 0.08, |body| body.damping = 0.5);
    rig.put(load.at(0.0, 0.1305, 0.0).launched(Vec3::X * 2.0));
    rig.run(2.5);
    let expected = 4.0 / (2.0 * 0.2 * G);
    rig.near("its slide", rig.center(tray).x, expected, 0.1 * expected);
}

#[test]
fn a_stack_neither_walks_nor_spins_on_a_jelly() {
    for ((side, density), courses) in pairs([(0.15, 2000.0), (0.15, 200.0), (1.2, 600.0)], [1_u8, 2]) {
        let mut rig = rig();
        rig.sleepless();
        rig.add(floor());
        let soften = |body: &mut SoftBody| (body.young, body.damping) = (4e5 * side, 0.5);
        let jelly = jelly(Shape::cuboid(3.0 * side, side, 3.0 * side), 0.5 * side, soften);
        rig.put(jelly.at(0.0, (0.5 * side).into(), 0.0));
        let place = |course: u8| Vec3::new(0.13, 1.55 + 1.05 * f32::from(course), 0.2) * side;
        let load = |course| cube(side).weighing(density * side.powi(3)).shifted(place(course));
        let stack: Vec<_> = (0..courses).map(|course| rig.add(load(course))).collect();
        let top = stack[stack.len() - 1];
        rig.run(6.0);
        let (before, name) = (rig.get(top).pose(), format!("{courses} of {side} m at {density} kg/m³"));
        let fastest = rig.peak(3.0, |rig| rig.velocity(top).length());
        let after = rig.get(top).pose();
        rig.at_most(format!("the speed of {name}"), fastest, 0.01 * side);
        rig.at_most(format!("the walk of {name}"), after.position.distance(before.position) as f32, 0.002 * side);
        rig.at_most(format!("the turn of {name}"), (after.rotation * before.rotation.inverse()).xyz().length(), 0.001);
    }
}

const LIQUID: usize = 6;

/// Small and heavy enough for the air not to count.
fn piece(rig: &mut Rig, kind: usize, place: Vec3, velocity: Vec3, density: f32) {
    let def = match kind {
        0 => {
            rig.add(cube(0.25).weighing(density * 0.015).shifted(place).moving(velocity));
            return;
        }
        1 => sheet(0.45, 7, |cloth| (cloth.drag, cloth.lift, cloth.mass) = (0.0, 0.0, density * 0.002)),
        2 => jelly(Shape::cuboid(0.3, 0.3, 0.3), 0.1, |body| {
            (body.density, body.young, body.damping) = (density, 100.0 * density, 0.3)
        }),
        3 => jelly(Shape::cuboid(0.3, 0.3, 0.3), 0.15, |body| (body.density, body.young) = (density, 1e7 * density)),
        5 => balloon(|balloon| (balloon.radius, balloon.resolution, balloon.mass) = (0.15, 2, density * 0.002)),
        LIQUID => {
            let mut liquid = Liquid::default();
            (liquid.size, liquid.spacing, liquid.density) = (Some(Vec3::splat(0.25)), 0.05, density);
            MatterDef::new(Substance::Liquid(liquid))
        }
        _ => particles(|it| {
            (it.size, it.radius, it.collide, it.drag, it.density) = (Some(Vec3::splat(0.25)), 0.03, true, 0.0, density)
        }),
    };
    rig.put(def.at(place.x.into(), place.y.into(), place.z.into()).launched(velocity));
}

/// Of all the bodies and matter: the momentum, and the kinetic and potential energy.
fn totals(rig: &Rig) -> (Vec3, f32) {
    let gravity = rig.settings().gravity;
    let matter = || rig.all_matter().map(|matter| matter.id());
    let energy = |id| rig.total(id, |place, velocity| 0.5 * velocity * velocity - gravity * place).element_sum();
    let momentum: Vec3 = matter().map(|id| rig.total(id, |_, velocity| velocity)).sum();
    (rig.total_momenta()[0] + momentum, rig.total_energy() + matter().map(energy).sum::<f32>())
}

/// The kinetic energy of the bodies and the matter, but for balloons, which may roll away.
fn unrest(rig: &Rig) -> f32 {
    let matter = rig.all_matter().filter(|matter| !matches!(matter.substance(), Substance::Balloon(_)));
    let kinetic = |id| 0.5 * rig.total(id, |_, velocity| velocity * velocity).element_sum();
    matter.map(|matter| kinetic(matter.id())).chain(rig.bodies().map(|body| body.kinetic_energy())).sum()
}

/// The last of the six `kinds` is a balloon, which cannot be kept from the air's drag.
fn pieces(kinds: usize) -> impl Strategy<Value = Vec<(usize, f32)>> {
    proptest::collection::vec((0..kinds, (1.5..3.9_f32).prop_map(|power| 10_f32.powf(power))), 2..5)
}

/// A surface that touches a solid drags liquid that is not there, so the other kinds do not keep momentum with it.
fn bodies_and_grains() -> impl Strategy<Value = Vec<(usize, f32)>> {
    pieces(2).prop_map(|pieces| pieces.into_iter().map(|(kind, density)| (4 * kind, density)).collect())
}

fn bin() -> Rig {
    let mut rig = rig();
    rig.add(floor());
    for outward in [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z] {
        rig.add(block(1.0, 4.0, 1.0).of_kind(BodyKind::Static).shifted(0.9 * outward + 2.0 * Vec3::Y));
    }
    rig
}

#[test]
fn a_sheet_that_falls_into_a_splash_is_not_taken_for_one_that_floats() {
    for density in [350.0, 650.0, 2500.0] {
        let mut rig = bin();
        piece(&mut rig, LIQUID, 0.2 * Vec3::Y, Vec3::ZERO, 1000.0);
        piece(&mut rig, 1, 0.55 * Vec3::Y, Vec3::ZERO, density);
        let energy = totals(&rig).1;
        let most = rig.peak(1.0, |rig| totals(rig).1);
        rig.at_most(format!("the energy at a density of {density}"), most, 1.01 * energy);
    }
}

fn thrown_together(pieces: &[(usize, f32)], turn: usize) -> Rig {
    let mut rig = rig();
    rig.weightless();
    for (&(kind, density), way) in pieces.iter().zip([Vec3::Y, Vec3::NEG_Y, Vec3::X, Vec3::NEG_Z]) {
        let place = askew(turn) * way * 0.6;
        piece(&mut rig, kind, place, -4.0 * place, density);
    }
    rig
}

/// Pieces that are thrown together keep their momentum and gain no energy.
fn check_meeting_in_space(pieces: &[(usize, f32)], turn: usize) {
    let mut rig = thrown_together(pieces, turn);
    let (momentum, energy) = totals(&rig);
    let most = rig.peak(0.8, |rig| totals(rig).1);
    rig.at_most("the energy", most, 1.01 * energy);
    rig.near_vector("the momentum", totals(&rig).0, momentum, 0.005 * energy);
}

/// Pieces that are dropped on one another gain no energy and come to rest.
fn check_pile(mut rig: Rig, pieces: &[(usize, f32)], turn: usize) {
    for (level, &(kind, density)) in (0_u8..).zip(pieces) {
        let place = (askew(turn + usize::from(level)) * Vec3::X * 0.05).with_y(0.2 + 0.35 * f32::from(level));
        piece(&mut rig, kind, place, Vec3::ZERO, density);
    }
    let energy = totals(&rig).1;
    let most = rig.peak(4.0, |rig| totals(rig).1);
    let [later, calm] = rig.peaks(1.0, &[()], |rig, ()| [totals(rig).1, unrest(rig).recip()])[0];
    rig.at_most("the energy", most.max(later), 1.01 * energy);
    // A sheet that is pinched under jelly or sand trembles in fits, and is at rest only between them.
    let is_pinched = pieces.iter().skip_while(|(kind, _)| *kind != 1).any(|(kind, _)| matches!(kind, 2 | 4));
    let left = if is_pinched { calm.recip() } else { unrest(&rig) };
    rig.at_most("the kinetic energy that is left", left, 1e-3 * energy);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn any_pieces_that_meet_in_space_keep_their_momentum_and_gain_no_energy(pieces in pieces(5), turn in 0..1000_usize) {
        check_meeting_in_space(&pieces, turn);
    }

    #[test]
    fn any_pile_gains_no_energy_and_comes_to_rest(pieces in pieces(6), turn in 0..1000_usize) {
        let mut rig = rig();
        rig.add(floor());
        check_pile(rig, &pieces, turn);
    }

    #[test]
    fn any_bodies_and_grains_that_meet_liquid_in_space_keep_the_momentum_and_gain_no_energy(pieces in bodies_and_grains(), turn in 0..1000_usize) {
        check_meeting_in_space(&[&[(LIQUID, 1000.0)], &pieces[..]].concat(), turn);
    }

    #[test]
    fn any_pieces_that_meet_liquid_in_space_gain_no_energy(pieces in pieces(5), turn in 0..1000_usize) {
        let mut rig = thrown_together(&[&[(LIQUID, 1000.0)], &pieces[..]].concat(), turn);
        let energy = totals(&rig).1;
        let most = rig.peak(0.8, |rig| totals(rig).1);
        rig.at_most("the energy", most, 1.01 * energy);
    }

    #[test]
    fn any_pile_in_a_bin_with_liquid_gains_no_energy_and_comes_to_rest(mut pieces in pieces(6), turn in 0..1000_usize) {
        pieces.insert(turn % (pieces.len() + 1), (LIQUID, 1000.0));
        check_pile(bin(), &pieces, turn);
    }

    #[test]
    fn any_stack_with_light_sheets_between_its_pieces_gains_no_energy_and_comes_to_rest(pieces in pieces(5), turn in 0..1000_usize) {
        let mut rig = rig();
        rig.add(floor());
        let mut height = 0.0;
        for (level, &(kind, density)) in pieces.iter().take(2).enumerate() {
            let shift = (askew(turn + level) * Vec3::X * 0.02).with_y(0.0);
            let half = [0.125, 0.005, 0.15, 0.15, 0.125][kind];
            piece(&mut rig, kind, shift.with_y(height + half + 0.001), Vec3::ZERO, density);
            height += 2.0 * half + 0.012;
            piece(&mut rig, 1, Vec3::Y * (height - 0.005), Vec3::ZERO, 30.0);
        }
        let energy = totals(&rig).1;
        let mut left = f32::MAX;
        while left > 1e-3 * energy && rig.seconds() < 12.0 {
            let [most, kinetic] = rig.peaks(1.0, &[()], |rig, ()| [totals(rig).1, unrest(rig)])[0];
            rig.at_most("the energy", most, 1.01 * energy);
            left = kinetic;
        }
        rig.at_most("the most kinetic energy in the last second", left, 1e-3 * energy);
    }
}
