//! Liquid stays on its side of every wall.

use crate::fixture::*;

on_both_devices! {
    nothing_leaks_through_thin_walls,
    a_tank_is_filled_round_what_is_in_it,
    a_mesh_holds_liquid,
    a_shaken_tank_keeps_its_liquid,
    liquid_slides_over_seams_as_over_one_floor,
    liquid_far_from_the_origin_moves_as_near_it,
}

fn nothing_leaks_through_thin_walls(device: LiquidDevice) {
    for speed in [0.0, 15.0, 60.0] {
        let mut rig = Rig::new(device);
        rig.walls(box_parts([1.2, 0.8, 0.3], 0.01, true));
        let mut def = matter(water([0.3, 0.6, 0.3], 0.03 * coarseness(device)), [-0.4, 0.3, 0.0]);
        def.velocity = Vec3::new(0.8, 0.5, 0.3) * speed;
        let id = rig.world.add_matter(def).unwrap();
        let count = (2000.0 / coarseness(device).powi(3)) as usize;
        rig.run(60);
        assert!(rig.count_where(id, |point| point.x > 0.5) > 0);
        assert_eq!(
            rig.count_where(id, |point| (point - DVec3::Y * 0.4).abs().cmplt(DVec3::new(0.6, 0.4, 0.15)).all()),
            count
        );
    }
}

fn a_tank_is_filled_round_what_is_in_it(device: LiquidDevice) {
    for shape in [Shape::Sphere { radius: 0.17 }, Shape::Mesh(ball_mesh(0.17))] {
        let (mut rig, center) = (Rig::tank(device, 0.6, 0.6), DVec3::new(0.01, 0.2, 0.0));
        rig.fix(shape, center.into());
        let id = rig.stand(water([0.6, 0.48, 0.6], 0.04), 0.0);
        let inside = |rig: &Rig| rig.count_where(id, |point| point.distance(center) < 0.168);
        assert_eq!(inside(&rig), 0);
        assert_near("mass", rig.stats().mass.into(), 172.8 - 20.6, 5.0);
        let highest = |rig: &Rig| rig.points(id).iter().map(|point| point.position.y).fold(0.0, f64::max);
        assert_near("highest particle", rig.watch(40, highest).into_iter().fold(0.0, f64::max), 0.46, 0.04);
        assert_eq!(inside(&rig), 0);
    }
}

fn a_mesh_holds_liquid(device: LiquidDevice) {
    let funnel = lathe(&[(0.0, -0.3), (0.4, 0.1), (0.4, 3.0), (0.0, 3.0)], 7);
    for mesh in [ball_mesh(0.4), funnel] {
        let mut rig = Rig::new(device);
        rig.fix(Shape::Mesh(mesh), [0.0; 3]);
        let mut def = matter(water([0.3; 3], 0.03 * coarseness(device)), [0.0, 0.2, 0.0]);
        def.velocity = Vec3::new(2.0, -6.0, 1.0);
        let id = rig.world.add_matter(def).unwrap();
        let count = rig.stats().particles;
        rig.run(180);
        assert!(count as f32 > 950.0 / coarseness(device).powi(3));
        assert_eq!(rig.count_where(id, |point| point.y > -0.4 && point.with_y(0.0).length() < 0.4), count);
    }
}

fn a_shaken_tank_keeps_its_liquid(device: LiquidDevice) {
    let mut rig = Rig::new(device);
    let tank = rig.add(BodyDef::new(bucket([0.4; 3], 0.01, true)).of_kind(BodyKind::Kinematic));
    let id = rig.stand(water([0.4, 0.2, 0.4], 0.04), 0.0);
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..30 {
        let mut vector = |most: f32| Vec3::from([(); 3].map(|()| most * (2.0 * random.f32() - 1.0)));
        rig.world.set_velocity(tank, vector(4.0), vector(8.0)).unwrap();
        rig.run(4);
    }
    let pose = rig.body(tank).pose();
    assert_eq!(rig.count_where(id, |point| (pose.to_local(point) - Vec3::Y * 0.2).abs().max_element() < 0.2), 500);
}

fn liquid_slides_over_seams_as_over_one_floor(device: LiquidDevice) {
    let corners: Vec<_> = (0..8)
        .map(|corner| {
            Vec3::from([1, 2, 4].map(|bit| if corner & bit > 0 { 1.0 } else { -1.0 })) * Vec3::new(0.1, 0.1, 2.0)
        })
        .collect();
    let strip = [[-0.1, -2.0], [-0.1, 2.0], [0.1, 2.0], [0.1, -2.0]].map(|[x, z]| Vec3::new(x, 0.1, z));
    let tiles = [
        Shape::cuboid(0.2, 0.2, 4.0),
        Shape::Hull(Hull::new(&corners).unwrap()),
        Shape::Mesh(Mesh::new(strip.to_vec(), vec![[0, 1, 2], [0, 2, 3]]).unwrap()),
    ];
    for tile in tiles {
        let mut rig = Rig::new(device);
        (-5..20).for_each(|place| _ = rig.fix(tile.clone(), [0.2 * f64::from(place), -0.1, 0.0]));
        let mut def = matter(water([0.32, 0.08, 0.32], 0.04), [0.0, 0.04, 0.0]);
        def.velocity = Vec3::X * 4.0;
        rig.world.add_matter(def).unwrap();
        rig.run(30);
        assert_near("distance", rig.stats().center.x, 2.0, 0.02);
        assert!(rig.stats().center.y < 0.03);
    }
}

fn liquid_far_from_the_origin_moves_as_near_it(device: LiquidDevice) {
    let [near, far] = [0.0, 50_000.0].map(|x| {
        let mut rig = Rig::new(device);
        rig.fix(bucket([1.0, 1.0, 0.2], 0.1, false), [x, 0.0, 0.0]);
        rig.stand(water([0.4, 0.4, 0.2], 0.05), x - 0.3);
        rig.run(25);
        rig.stats().center.x - x
    });
    assert_near("centre", far, near, 0.002);
}
