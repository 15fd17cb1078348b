//! Shape casts and overlaps.

use crate::physics::fixture::*;

/// Turned askew, with its lowest point at this height.
fn hovering(specimen: &Specimen, height: f32) -> Pose {
    let def = specimen.body().turned(askew(5)).raised_to(height).shifted(Vec3::new(0.3, 0.0, -0.2));
    Pose { position: def.position, rotation: def.rotation }
}

#[test]
fn a_cast_shape_stops_where_its_lowest_point_meets_the_ground() {
    on_every_ground(&Rig::new(Solver::Auto), 20.0, 0.1, |rig, ground| {
        rig.add(floor().at(0.0, -9.0, 0.0));
        let (ground, slant) = (rig.add(ground), Vec3::new(3.0, -4.0, 0.0));
        for specimen in specimens() {
            let cast = |direction, range| rig.cast_shape(&specimen.shape, hovering(&specimen, 2.0), direction, range);
            for (direction, range) in
                [(slant, 2.4), (Vec3::X, 50.0), (Vec3::Y, 50.0), (Vec3::ZERO, 9.0), (Vec3::NAN, 9.0)]
            {
                assert_eq!(cast(direction, range), None, "{} along {direction}", specimen.name);
            }
            let hit = cast(slant, f32::INFINITY).expect(specimen.name);
            assert_eq!(hit.body, ground);
            rig.near(format_args!("{}: distance", specimen.name), hit.distance, 2.5, 0.003);
            rig.near(format_args!("{}: height of the point", specimen.name), hit.point.y as f32, 0.0, 0.003);
            rig.near_vector(format_args!("{}: normal", specimen.name), hit.normal, Vec3::Y, 0.01);
        }
    });
}

#[test]
fn a_shape_overlaps_the_ground_once_its_lowest_point_is_under() {
    on_every_ground(&Rig::new(Solver::Auto), 20.0, 0.1, |rig, ground| {
        let ground = rig.add(ground);
        for (specimen, height) in pairs(specimens(), [0.005, -0.005, -0.2]) {
            let found = rig.overlapping(&specimen.shape, hovering(&specimen, height));
            let expected = if height < 0.0 { vec![ground] } else { vec![] };
            rig.check(format_args!("{} at {height} overlaps {found:?}", specimen.name), found == expected);
        }
    });
}

#[test]
fn an_overlap_lists_each_body_inside_the_shape_once_and_no_other() {
    let mut rig = Rig::new(Solver::Auto);
    let mut inside = Vec::new();
    for (specimen, heading) in specimens().into_iter().zip(0_u8..) {
        let direction = yaw(50.0 * f32::from(heading)) * Vec3::X;
        inside.push(rig.add(specimen.body().shifted(4.9 * direction)));
        // Within the sphere's box, but not within the sphere.
        rig.add(specimen.body().shifted(4.0 * (direction + Vec3::Y)));
    }
    let mut found = rig.overlapping(&Shape::Sphere { radius: 5.0 }, Pose::default());
    found.sort_by_key(|id| id.index());
    assert_eq!(found, inside);
}

#[test]
fn a_query_with_a_bad_shape_or_pose_finds_nothing() {
    let mut rig = Rig::new(Solver::Auto);
    rig.add(floor());
    let above = Pose { position: DVec3::Y, rotation: Quat::IDENTITY };
    let poses = [Pose { position: DVec3::NAN, ..above }, Pose { rotation: Quat::NAN, ..above }];
    for (radius, pose) in pairs([2.0], poses).into_iter().chain([(f32::NAN, above), (-1.0, above)]) {
        assert_eq!(rig.overlapping(&Shape::Sphere { radius }, pose), []);
        assert_eq!(rig.cast_shape(&Shape::Sphere { radius }, pose, Vec3::NEG_Y, 9.0), None);
    }
}
