//! The hand, copies, saved states and bad input.

use super::*;

/// Everything at once, falling into a heap.
fn jumble() -> (Rig, Vec<MatterId>) {
    let mut rig = rig();
    rig.add(floor());
    rig.add_field(wind(Vec3::X, 0.5)).unwrap();
    stack(&mut rig, DVec3::ZERO, 2, 0.3);
    let mut ids: Vec<_> = (1_u8..)
        .zip(samples())
        .map(|(level, (_, def))| rig.put(def.at(0.0, 0.3 + 0.65 * f64::from(level), 0.0)))
        .collect();
    ids.push(rig.put(grains([0.5; 3], 0.02).at(1.0, 0.3, 0.0)));
    ids.push(rig.put(sheet(1.0, 42, |cloth| cloth.tear = Some(50.0)).at(0.0, 0.62, 0.0)));
    (rig, ids)
}

#[test]
fn clones_and_any_number_of_threads_give_the_same_bits() {
    let (mut rig, ids) = jumble();
    rig.run(0.5);
    let state = |rig: &Rig| (rig.bits(), ids.iter().map(|&id| rig.points(id)).collect::<Vec<_>>());
    let ends = [2, 8].map(|threads| rig.variant("copy", |rig| (rig.set_threads(threads), rig.run(0.2), state(rig)).2));
    rig.run(0.2);
    assert!(ends.iter().all(|end| *end == state(&rig)));
}

#[test]
fn a_saved_state_makes_the_same_matter_again() {
    let (mut rig, ids) = jumble();
    rig.run(0.7);
    for id in ids {
        let before = rig.matter(id).unwrap().to_def();
        let again = rig.remake(id, |_, _| {});
        let mut after = rig.matter(again).unwrap().to_def();
        for (point, old) in after.state.as_mut().unwrap().points.iter_mut().zip(&before.state.as_ref().unwrap().points)
        {
            assert!(std::mem::replace(&mut point.position, old.position).distance(old.position) < 1e-6);
        }
        assert!(after == before);
        assert!(rig.matter(id).is_none() && rig.remove_matter(id) == Err(Error::NoSuchMatter));
    }
}

#[test]
fn the_hand_lifts_and_throws() {
    for (name, def) in samples().into_iter().take(3) {
        let mut rig = rig();
        rig.add(floor());
        let id = rig.put(def.at(0.0, 0.35, 0.0));
        rig.run(1.0);
        rig.grab_matter(id, 0).unwrap();
        let target = DVec3::new(1.0, 3.0, 0.0);
        rig.move_hand(target);
        rig.run(3.0);
        rig.near_vector(format!("the held point of the {name}"), rig.places(id)[0], target.as_vec3(), 0.1);
        rig.release(Some(Vec3::X * 6.0));
        rig.near_vector("its velocity", rig.drift(id), Vec3::X * 6.0, 0.01);
    }
}

#[test]
fn the_hand_scoops_up_grains() {
    let mut rig = rig();
    rig.add(floor());
    let id = rig.put(grains([0.5, 0.2, 0.5], 0.02).at(0.0, 0.11, 0.0));
    rig.stir(DVec3::Y * 0.1, 0.2).unwrap();
    for step in 0..40 {
        rig.move_hand(DVec3::Y * (0.1 + 0.02 * f64::from(step)));
        rig.step();
    }
    rig.at_least("how many rise", rig.places(id).iter().filter(|place| place.y > 0.5).count() as f32, 30.0);
}

#[test]
fn no_yanking_makes_anything_explode() {
    let pinned = |def: MatterDef| def.pinned([-1.0; 3], [-0.2, 3.0, 1.0], None);
    let kinds = samples().into_iter().take(3).chain([("gossamer", sheet(0.8, 14, |cloth| cloth.mass = 0.001))]);
    for ((name, def), is_pinned) in pairs(kinds, [false, true]) {
        let mut rig = rig();
        rig.add(floor());
        rig.add(cube(0.5).at(0.8, 0.25, 0.0));
        let def = def.at(0.0, 0.5, 0.0);
        let id = rig.put(if is_pinned { pinned(def) } else { def });
        let (size, mut random) = ((rig.corners(id)[1] - rig.corners(id)[0]).length(), fastrand::Rng::with_seed(5));
        let mut worst = [0.0_f32; 2];
        for _ in 0..25 {
            let point = random.usize(..rig.points(id).len());
            rig.grab_matter(id, point).unwrap();
            let reach = 10_f64.powi(random.i32(0..7));
            rig.move_hand(DVec3::from([(); 3].map(|()| (random.f64() - 0.5) * reach)));
            let peaks = rig.peaks(STEP * random.u8(1..12) as f32, &[()], |rig, ()| {
                [rig.fastest(id), (rig.corners(id)[1] - rig.corners(id)[0]).length()]
            });
            worst = [0, 1].map(|kind| worst[kind].max(peaks[0][kind]));
        }
        rig.release(None);
        rig.run(3.0);
        let name = format!("{name}, pinned {is_pinned}");
        rig.at_most(format!("{name}: the top speed"), worst[0], 150.0);
        rig.at_most(format!("{name}: the greatest size"), worst[1], 3.0 * size);
        rig.at_most(format!("{name}: the last size"), (rig.corners(id)[1] - rig.corners(id)[0]).length(), 1.5 * size);
    }
}

#[test]
fn matter_that_starts_inside_a_body_leaves_gently() {
    for (name, def) in samples() {
        let mut rig = rig();
        rig.weightless();
        rig.add(floor());
        let id = rig.put(def.rotated(askew(1)));
        let fastest = rig.peak(2.0, |rig| rig.fastest(id));
        rig.at_most(format!("the {name}'s speed"), fastest, 8.0);
        rig.at_least(format!("the {name}'s lowest point"), rig.corners(id)[0].y, 0.0);
    }
}

#[test]
fn matter_that_falls_out_of_the_world_is_taken_out() {
    let mut rig = rig();
    rig.configure(|settings| settings.bound = 5.0);
    let id = rig.put(jelly_cube(0.4, 2));
    let losses: Vec<_> = (0..90).flat_map(|_| (rig.step(), rig.lost_matter().to_vec()).1).collect();
    assert_eq!(losses, [(id, LossCause::OutOfBounds)]);
    assert!(rig.matter(id).is_none());
}

#[test]
fn bad_matter_is_refused_with_its_cause() {
    let cube = || Shape::cuboid(1.0, 1.0, 1.0);
    let with_state = |mut def: MatterDef, points: usize, torn: &[[u32; 2]]| {
        let state = def.state.insert(MatterState::default());
        (state.points, state.torn) = (vec![MatterPoint::default(); points], torn.to_vec());
        def
    };
    let cases = [
        (sheet(1.0, u32::MAX, |_| {}), "`resolution` must be between 2 and 512"),
        (sheet(f32::NAN, 4, |_| {}), "`size` must be between"),
        (jelly(cube(), 1e-9, |_| {}), "the limit is 100000: 0.022 would fit"),
        (jelly(cube(), 0.0, |_| {}), "`spacing` must be between"),
        (jelly(cube(), 0.2, |body| body.poisson = 0.5), "`poisson` must be below 0.5"),
        (balloon(|balloon| balloon.resolution = 1 << 20), "`resolution` must be between 1 and 32"),
        (grains([100.0; 3], 0.001), "would fit"),
        (grains([0.1; 3], 0.02).pinned([0.0; 3], [1.0; 3], None), "`pin` can hold only"),
        (sheet(1.0, 4, |_| {}).pinned([1.0; 3], [0.0; 3], None), "no higher than its `max`"),
        (with_state(sheet(1.0, 4, |_| {}), 15, &[]), "`points` holds 15, but this matter is made of 16"),
        (with_state(sheet(1.0, 4, |_| {}), 16, &[[0, 99]]), "which no thread joins"),
    ];
    let mut rig = rig();
    for (def, cause) in cases {
        let message = rig.add_matter(def).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(rig.all_matter().count(), 0);
}

/// Any value in a range, as likely in each power of ten.
fn spread(random: &mut fastrand::Rng, least: f32, most: f32) -> f32 {
    (least * (most / least).powf(random.f32())).clamp(least, most)
}

#[test]
fn any_valid_matter_stays_finite() {
    for seed in 0..60 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let mut rig = rig();
        rig.configure(|settings| {
            (settings.rate, settings.matter_substeps) =
                (spread(random, 20.0, 500.0).into(), random.bool().then(|| random.u32(1..8)))
        });
        rig.add(floor());
        rig.add(
            cube(spread(random, 0.05, 2.0))
                .weighing(spread(random, 0.001, 1e5))
                .at(0.0, 1.0, 0.0)
                .moving(Vec3::NEG_Y * spread(random, 0.1, 100.0)),
        );
        rig.add_field(wind(Vec3::X * spread(random, 0.1, 200.0), 1.0)).unwrap();
        let mut draw = || {
            let size = spread(random, 0.05, 5.0);
            let def = match random.u8(..4) {
                0 => sheet(size, random.u32(2..9), |cloth| {
                    (cloth.mass, cloth.stretch, cloth.shear) =
                        (spread(random, 1e-5, 1e6), spread(random, 0.01, 1e9), spread(random, 1e-3, 1e9));
                    (cloth.bend, cloth.tear) =
                        (spread(random, 1e-9, 1e6), random.bool().then(|| spread(random, 0.001, 1e5)));
                }),
                1 => jelly(Shape::Sphere { radius: size }, size / 1.5, |body| {
                    (body.density, body.young, body.poisson, body.damping) = (
                        spread(random, 0.1, 1e5),
                        spread(random, 1.0, 1e12),
                        0.4999 * random.f32(),
                        spread(random, 1e-4, 10.0),
                    );
                }),
                2 => balloon(|balloon| {
                    (balloon.radius, balloon.resolution, balloon.mass) =
                        (size, random.u32(1..4), spread(random, 1e-4, 1e6));
                    (balloon.pressure, balloon.stretch) = (spread(random, 1.0, 1e6), spread(random, 1.0, 1e9));
                }),
                _ => particles(|sand| {
                    (sand.size, sand.radius, sand.density, sand.collide) =
                        (Some(Vec3::splat(size)), size / 8.0, spread(random, 0.1, 1e5), random.bool())
                }),
            };
            let can_pin = !matches!(def.substance, Substance::Particles(_)) && random.bool();
            let def = def.rotated(askew(seed as usize)).at(0.0, random.f64(), 0.0);
            if can_pin { def.pinned([-10.0; 3], [-0.3 * f64::from(size), 10.0, 10.0], None) } else { def }
        };
        let is_out_of_reach = |error: &Error| error.to_string().contains("to be reached");
        let added = std::iter::repeat_with(|| rig.add_matter(draw()));
        let ids: Vec<_> =
            added.filter(|it| !it.as_ref().is_err_and(is_out_of_reach)).take(2).map(Result::unwrap).collect();
        rig.run(0.5);
        let is_finite = |id| {
            rig.matter(id).is_some_and(|matter| {
                matter.points().iter().all(|point| point.position.is_finite() && point.velocity.is_finite())
            })
        };
        rig.check(
            format!("seed {seed}"),
            ids.into_iter().all(is_finite) && rig.is_finite() && rig.bodies().count() == 2,
        );
    }
}
