//! Adding, removing, stirring, copying and refusing liquid.

use crate::fixture::*;

on_both_devices! {
    a_tap_pours_its_flow_up_to_its_limit,
    a_drain_takes_what_enters_it,
    the_hand_and_a_blast_and_an_attractor_move_liquid,
    every_run_and_every_clone_gives_the_same_bits,
    a_saved_liquid_carries_on,
    removing_one_liquid_leaves_the_others,
    liquid_that_falls_out_of_bounds_is_taken_out,
    wild_values_give_finite_results,
}

fn a_tap_pours_its_flow_up_to_its_limit(device: LiquidDevice) {
    for radius in [0.01, 0.07] {
        let (mut rig, mut liquid) = (Rig::tank(device, 0.6, 0.6), tap(radius, 2.0, 0.04));
        liquid.tap.as_mut().unwrap().limit = 600;
        rig.put(liquid, [0.0, 0.5, 0.0]);
        rig.run(60);
        let flow = 1000.0 * std::f64::consts::PI * f64::from(radius * radius) * 2.0;
        assert_near("mass", rig.stats().mass.into(), flow, 0.07 + 0.02 * flow);
        rig.run(30);
        assert!(rig.stats().particles <= 600);
    }
}

fn a_drain_takes_what_enters_it(device: LiquidDevice) {
    let (mut rig, mut drain) = (Rig::tank(device, 0.8, 0.2), FieldDef::new(Effect::Drain));
    (drain.position, drain.size) = (DVec3::new(0.3, 0.0, 0.0), Some(Vec3::new(0.3, 4.0, 1.0)));
    rig.world.add_field(drain).unwrap();
    let id = rig.stand(water([0.4, 0.4, 0.2], 0.04), -0.2);
    let counts = rig.watch(90, |rig| rig.world.matter(id).unwrap().point_count());
    assert!(counts[0] == 500 && counts[89] < 100 && counts.is_sorted_by(|a, b| a >= b), "{counts:?}");
    assert_eq!(rig.points(id).len(), counts[89]);
}

fn the_hand_and_a_blast_and_an_attractor_move_liquid(device: LiquidDevice) {
    let after = |act: &dyn Fn(&mut World)| {
        let mut rig = Rig::weightless(device);
        rig.put(water([0.2; 3], 0.04), [0.0; 3]);
        rig.run(1);
        act(&mut rig.world);
        rig.run(30);
        rig.stats().center.x
    };
    let stirred = after(&|world| {
        world.stir(DVec3::ZERO, 0.5).unwrap();
        world.move_hand(DVec3::X * 0.3);
    });
    assert_near("stirred", stirred, 0.3, 0.05);
    assert_near("blown", after(&|world| world.explode(DVec3::X * 5.0, 10.0, 4.0).unwrap()), -1.0, 0.02);
    let mut field = FieldDef::new(Effect::Attractor(Attractor::default()));
    field.position.x = 20.0;
    let Attractor { strength, radius, .. } = Attractor::default();
    let fall = 0.125 * f64::from(strength * (radius / 20.0).powi(2));
    assert_near("attracted", after(&|world| _ = world.add_field(field).unwrap()), fall, 0.03 * fall);
}

fn busy(device: LiquidDevice) -> (Rig, MatterId, BodyId) {
    let mut rig = Rig::tank(device, 1.2, 0.32);
    let cube = rig.add(solid(Shape::cuboid(0.2, 0.2, 0.2), [0.1, 0.1, 0.0], 400.0));
    rig.put(tap(0.05, 2.0, 0.04), [0.3, 0.6, 0.0]);
    let id = rig.stand(water([0.4, 0.6, 0.32], 0.04), -0.4);
    (rig, id, cube)
}

fn every_run_and_every_clone_gives_the_same_bits(device: LiquidDevice) {
    let (mut first, id, cube) = busy(device);
    let end = |rig: &Rig| (rig.points(id), rig.body(cube).pose(), rig.stats());
    first.run(20);
    let mut clone = Rig { world: first.world.clone() };
    first.run(20);
    clone.run(20);
    assert!(end(&clone) == end(&first));
    for threads in [2, 8] {
        let mut rig = busy(device).0;
        rig.world.set_threads(threads);
        rig.run(40);
        assert!(end(&rig) == end(&first));
    }
}

fn a_saved_liquid_carries_on(device: LiquidDevice) {
    let mut rig = busy(device).0;
    rig.run(15);
    let mut loaded = Rig::new(device);
    rig.world.bodies().for_each(|body| _ = loaded.add(body.to_def()));
    for matter in rig.world.all_matter() {
        let id = loaded.world.add_matter(matter.to_def()).unwrap();
        assert!(loaded.points(id) == matter.points());
    }
    rig.run(15);
    loaded.run(15);
    assert_eq!(loaded.stats().particles, rig.stats().particles);
    assert_near("distance between centres", loaded.stats().center.distance(rig.stats().center), 0.0, 0.005);
}

fn removing_one_liquid_leaves_the_others(device: LiquidDevice) {
    let mut rig = Rig::tank(device, 1.0, 0.2);
    let [a, b, c] =
        [(0.1, -0.3), (0.2, 0.0), (0.3, 0.3)].map(|(height, x)| rig.stand(water([0.2, height, 0.2], 0.05), x));
    rig.run(5);
    let before = rig.points(c);
    rig.world.remove_matter(a).unwrap();
    assert_eq!(rig.points(c), before);
    rig.run(5);
    assert_eq!([b, c].map(|id| rig.world.matter(id).unwrap().point_count()), [64, 96]);
    [b, c].into_iter().for_each(|id| rig.world.remove_matter(id).unwrap());
    rig.run(1);
    assert_eq!(rig.stats().particles, 0);
}

fn liquid_that_falls_out_of_bounds_is_taken_out(device: LiquidDevice) {
    let mut rig = Rig::new(device);
    rig.configure(|settings| settings.bound = 2.0);
    let id = rig.put(water([0.2; 3], 0.05), [0.0; 3]);
    let drained = rig.put(water([0.1; 3], 0.05), [1.0, 0.0, 0.0]);
    let second = rig.put(water([0.1; 3], 0.05), [-1.0, 0.0, 0.0]);
    let mut drain = FieldDef::new(Effect::Drain);
    (drain.position, drain.size) = (DVec3::new(1.0, -1.0, 0.0), Some(Vec3::splat(0.8)));
    rig.world.add_field(drain).unwrap();
    let steps = rig.watch(60, |rig| (rig.points(id).len(), rig.world.lost_points(), rig.world.first_leaks().to_vec()));
    assert_eq!([steps[30].0, steps[59].0, rig.points(drained).len()], [64, 0, 0]);
    assert_eq!(steps.iter().map(|step| step.1).sum::<usize>(), 64 + 8);
    assert_eq!(steps.into_iter().flat_map(|step| step.2).collect::<Vec<_>>(), [id, second]);
}

fn wild_values_give_finite_results(device: LiquidDevice) {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..20 {
        let mut pick = |values: &[f32]| values[random.usize(..values.len())];
        let (mut rig, spacing) = (Rig::new(device), pick(&[0.001, 0.05, 10.0]));
        rig.configure(|settings| {
            (settings.gravity.y, settings.rate) = (pick(&[0.0, -9.81, -10_000.0]), pick(&[20.0, 60.0, 10_000.0]).into())
        });
        rig.walls(box_parts([4.0 * spacing; 3], spacing, true));
        rig.add(solid(Shape::Sphere { radius: spacing }, [0.0, 2.0 * f64::from(spacing), 0.0], pick(&[1.0, 20_000.0])));
        let mut liquid = water([4.0 * spacing; 3], spacing);
        (liquid.density, liquid.viscosity, liquid.surface_tension) =
            (pick(&[1.0, 1e5]), pick(&[0.0, 1e4]), pick(&[0.0, 100.0]));
        let speed = pick(&[0.0, 150.0]);
        // A value that is out of reach comes down until it is taken.
        let id = loop {
            let mut def = matter(liquid, [0.0, 2.0 * f64::from(spacing), 0.0]);
            def.velocity.x = speed;
            match rig.world.add_matter(def).map_err(|error| error.to_string()) {
                Err(message) if message.contains("`viscosity`") => liquid.viscosity *= 0.8,
                Err(message) if message.contains("`surface_tension`") => liquid.surface_tension *= 0.8,
                added => break added.unwrap(),
            }
        };
        rig.run(4);
        assert!(
            rig.points(id).iter().all(|point| point.position.is_finite() && point.velocity.is_finite()),
            "{liquid:?}"
        );
    }
}

#[test]
fn too_many_particles_are_refused_with_a_spacing_that_fits() {
    let mut rig = Rig::new(LiquidDevice::Cpu);
    let mut reserve = tap(0.1, 1.0, 0.04);
    reserve.tap.as_mut().unwrap().limit = Liquid::MAX_COUNT as u32 - 1000;
    let refusal = |rig: &mut Rig, liquid| rig.world.add_matter(matter(liquid, [0.0; 3])).unwrap_err().to_string();
    assert!(refusal(&mut rig, water([100.0; 3], 0.001)).contains("0.64 would fit"));
    rig.put(reserve, [0.0; 3]);
    assert!(refusal(&mut rig, water([1.0; 3], 0.04)).contains("0.096 would fit"));
    assert!(refusal(&mut rig, reserve).contains("than 1000 particles"));
    assert!(refusal(&mut rig, water([1.0; 3], 0.2)).contains("within a factor of 4"));
    rig.put(water([1.0; 3], 0.096), [0.0; 3]);
    assert!(refusal(&mut rig, water([1.0; 3], 0.1)).contains("cannot be filled"));
    assert_eq!(rig.world.all_matter().count(), 2);
}
