//! Joints that are asked for too much give way calmly.

use crate::physics::fixture::*;

/// Five balls a metre apart along X, hung from a hook at the origin, with joints halfway between them.
fn chain(rig: &mut Rig, kind: JointKind, radius: f32) -> Vec<Subject> {
    let mut previous = rig.add(fixed(Shape::Sphere { radius }));
    let links = (1..=5_u8).map(|link| {
        let place = f32::from(link) * Vec3::X;
        let body = rig.subject(format!("link {link}"), ball(radius).shifted(place));
        rig.link(
            kind,
            Some(std::mem::replace(&mut previous, body.id)),
            body.id,
            place - 0.5 * Vec3::X,
            Vec3::Z,
            |def| {
                // With no stops, a link would slide off a rail that sags.
                if kind == JointKind::Slider {
                    def.limits = Some([-0.25, 0.25]);
                }
            },
        );
        body
    });
    links.collect()
}

/// Falling its whole length would give a chain 10 m/s, and its tip whips a few times faster.
fn stays_calm(radius: f32, strain: impl Fn(&mut Rig, JointKind, BodyId)) {
    velocity_solvers(|rig| {
        for kind in joint_kinds() {
            rig.variant(kind.name(), |rig| {
                let links = chain(rig, kind, radius);
                strain(rig, kind, links[4].id);
                let ids = links.iter().map(|link| link.id).collect::<Vec<_>>();
                let speed = |rig: &Rig, &id: &BodyId| [rig.body(id).map_or(f32::INFINITY, |it| it.velocity().length())];
                let fastest = rig.peaks(5.0, &ids, speed).concat().into_iter().fold(0.0, f32::max);
                rig.at_most("the top speed", fastest, rig.bar(30.0, 50.0));
            });
        }
    });
}

#[test]
fn a_chain_of_small_bodies_far_from_their_anchors_swings_calmly() {
    stays_calm(0.05, |_, _, _| ());
}

#[test]
fn a_chain_whose_end_is_moved_away_at_a_stroke_closes_calmly() {
    stays_calm(0.2, |rig, _, end| {
        rig.run(0.1);
        rig.set_pose(end, Pose { position: DVec3::new(2.0, 3.0, 4.0), rotation: askew(0) }).unwrap();
    });
}

#[test]
fn a_chain_that_is_tied_between_points_too_far_apart_stays_calm() {
    stays_calm(0.2, |rig, kind, end| {
        rig.link(kind, None, end, 5.5 * Vec3::X, Vec3::Z, |def| def.base_frame.position += DVec3::new(3.0, 1.0, 2.0));
    });
}
