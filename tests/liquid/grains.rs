//! Liquid among grains.

use std::f64::consts::PI;

use crate::fixture::*;

on_both_devices! {
    a_lone_grain_sinks_or_rises_at_its_terminal_speed,
    liquid_seeps_through_a_bed_as_ergun_says,
    sand_raises_the_level_and_all_sleeps,
    light_grains_come_up_and_float_at_the_draught_of_archimedes,
    a_splash_shares_its_momentum_with_grains_of_any_density,
    grains_behind_a_thin_wall_or_on_another_layer_feel_nothing,
}

fn grains(size: [f32; 3], radius: f32, density: f32, height: f64) -> MatterDef {
    let mut grains = Particles::default();
    (grains.size, grains.radius, grains.density) = (Some(size.into()), radius, density);
    (grains.collide, grains.drag) = (true, 0.0);
    MatterDef::new(Substance::Particles(grains)).at(0.0, height, 0.0)
}

fn volume(rig: &Rig, grains: MatterId, radius: f64) -> f64 {
    rig.points(grains).len() as f64 * 4.0 / 3.0 * PI * radius.powi(3)
}

/// The mean height of the top layer of particles, and half a spacing.
fn level(rig: &Rig, water: MatterId, area: f64, spacing: f64) -> f64 {
    let mut heights: Vec<_> = rig.points(water).iter().map(|point| point.position.y).collect();
    heights.sort_by(|a, b| b.total_cmp(a));
    mean(&heights[..(area / spacing.powi(2)) as usize]) + 0.5 * spacing
}

/// Newton's drag, with a coefficient of 0.44.
fn a_lone_grain_sinks_or_rises_at_its_terminal_speed(device: LiquidDevice) {
    for (radius, density, height) in [(0.02, 2500.0, 1.3), (0.004, 7800.0, 1.3), (0.03, 200.0, 0.2)] {
        let mut rig = Rig::tank(device, 0.48, 0.48);
        rig.stand(water([0.48, 1.44, 0.48], 0.08), 0.0);
        let grain = rig.world.add_matter(grains([2.0 * radius; 3], radius, density, height)).unwrap();
        let speeds = rig.watch(45, |rig| f64::from(rig.points(grain)[0].velocity.y));
        let excess = f64::from(density) / 1000.0 - 1.0;
        let terminal = -excess.signum() * (8.0 * f64::from(radius) * G * excess.abs() / (3.0 * 0.44)).sqrt();
        assert_near("its speed over that", mean(&speeds[30..]) / terminal, 1.0, 0.1);
    }
}

/// A slug of liquid falls through a frozen bed with no walls. Its weight meets the drag: `ε g = β u / ρ`.
fn liquid_seeps_through_a_bed_as_ergun_says(device: LiquidDevice) {
    for viscosity in [0.001, 3.0] {
        let (mut rig, mut bed, mut slug) =
            (Rig::new(device), grains([0.8, 0.8, 0.8], 0.02, 2500.0, 0.0), water([0.3; 3], 0.05));
        (bed.frozen, slug.viscosity) = (true, viscosity);
        rig.world.add_matter(bed).unwrap();
        let id = rig.put(slug, [0.0, 0.15, 0.0]);
        // A block's grains stand 2.1 radii apart.
        let (solid, diameter) = (4.0 / 3.0 * PI / 2.1_f64.powi(3), 0.04);
        assert_near("the share that fits", rig.points(id).len() as f64 / 216.0, 1.0 - solid, 0.01);
        let heights = rig.watch(30, |rig| rig.stats().center.y);
        let speed = (heights[19] - heights[29]) * 6.0;
        let viscous = f64::from(viscosity) / 1000.0 * (18.0 + 150.0 * solid / (1.0 - solid)) / diameter;
        let drag = solid * (viscous + speed * (0.33 + 2.4 * solid)) / diameter * speed;
        assert_near("drag over weight", drag / ((1.0 - solid) * G), 1.0, 0.1);
    }
}

/// The grid spreads some of the sand into the walls, which in so small a tank is a third of it.
fn sand_raises_the_level_and_all_sleeps(device: LiquidDevice) {
    let mut rig = Rig::tank(device, 0.6, 0.6);
    let pool = rig.stand(water([0.6, 0.36, 0.6], 0.06), 0.0);
    let sand = rig.world.add_matter(grains([0.54, 0.26, 0.54], 0.03, 2500.0, 0.55)).unwrap();
    for _ in 0..30 {
        if !rig.world.all_matter().all(|matter| matter.is_asleep()) {
            rig.run(30);
        }
    }
    assert!(rig.world.all_matter().all(|matter| matter.is_asleep()), "the water stirs at {}", rig.speed());
    assert_eq!(rig.count_where(sand, |place| place.y > 0.3), 0);
    assert_near(
        "the rise over that",
        (level(&rig, pool, 0.36, 0.06) - 0.35) * 0.36 / volume(&rig, sand, 0.03),
        0.8,
        0.2,
    );
}

fn light_grains_come_up_and_float_at_the_draught_of_archimedes(device: LiquidDevice) {
    for density in [50.0, 500.0] {
        let mut rig = Rig::tank(device, 0.6, 0.6);
        let beads = rig.world.add_matter(grains([0.54, 0.32, 0.54], 0.03, density, 0.17)).unwrap();
        let pool = rig.stand(water([0.6, 0.6, 0.6], 0.06), 0.0);
        rig.run(480);
        let surface = level(&rig, pool, 0.36, 0.06);
        let under = rig.count_where(beads, |place| place.y < surface) as f64 / rig.points(beads).len() as f64;
        assert_near("the share under water", under, f64::from(density) / 1000.0, 0.1);
        assert_near("the water's speed", rig.speed(), 0.0, 0.03);
    }
}

fn a_splash_shares_its_momentum_with_grains_of_any_density(device: LiquidDevice) {
    for density in [10.0, 1000.0, 20_000.0] {
        let mut rig = Rig::weightless(device);
        let cloud = rig.world.add_matter(grains([0.4, 0.2, 0.4], 0.02, density, 0.0)).unwrap();
        let mut splash = matter(water([0.25; 3], 0.05), [0.02, 0.35, 0.0]);
        splash.velocity = Vec3::NEG_Y * 3.0;
        rig.world.add_matter(splash).unwrap();
        let (momentum, energy, mass) = (rig.momentum(), rig.stats().kinetic_energy, rig.stats().mass);
        let each = rig.world.matter(cloud).unwrap().masses()[0];
        let energies = rig.watch(60, |rig| {
            let squares: f32 = rig.points(cloud).iter().map(|point| point.velocity.length_squared()).sum();
            f64::from((rig.stats().kinetic_energy + 0.5 * each * squares) / energy)
        });
        assert_near("momentum lost", f64::from(rig.momentum().distance(momentum) / momentum.length()), 0.0, 0.001);
        assert_near("the most energy", energies.into_iter().fold(1.0, f64::max), 1.0, 0.002);
        // They gain about as much as if they stuck to the water.
        let stuck = 3.0 * mass / (mass + each * rig.points(cloud).len() as f32);
        let speeds: Vec<_> = rig.points(cloud).iter().map(|point| f64::from(-point.velocity.y / stuck)).collect();
        assert_near("their speed over that", mean(&speeds), 1.0, 0.25);
    }
}

fn grains_behind_a_thin_wall_or_on_another_layer_feel_nothing(device: LiquidDevice) {
    for radius in [0.02, 0.06] {
        let mut rig = Rig::tank(device, 0.8, 0.36);
        rig.fix(Shape::cuboid(0.01, 2.0, 1.0), [-0.035, 1.0, 0.0]);
        let mut pool = matter(water([0.36, 0.48, 0.36], 0.06), [-0.22, 0.24, 0.0]);
        pool.layer = "water".into();
        rig.world.add_matter(pool).unwrap();
        let beside = grains([2.0 * radius, 2.0 * radius, 0.3], radius, 20.0, 0.0).at(
            f64::from(radius) - 0.025,
            radius.into(),
            0.0,
        );
        let mut within = beside.clone().at(-0.2, radius.into(), 0.0);
        within.ignores = vec!["water".into()];
        let ids = [beside, within].map(|def| rig.world.add_matter(def).unwrap());
        rig.run(90);
        ids.into_iter().for_each(|id| assert_near("their height", rig.center(id).y, radius.into(), 0.001));
    }
}
