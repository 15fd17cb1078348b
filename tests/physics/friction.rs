//! Coulomb friction on flat sides.

use crate::physics::fixture::*;

const SPEED: f32 = 4.0;
const FRICTION: f32 = 0.3;
const STOPPING_DISTANCE: f32 = SPEED * SPEED / (2.0 * FRICTION * G);

#[test]
fn a_shape_slides_straight_and_equally_far_on_any_heading_at_any_yaw() {
    every_solver(|rig| {
        on_every_ground(&rig, 100.0, 1.0, |rig, ground| {
            rig.add(ground.rough(FRICTION));
            let mut slides = Vec::new();
            for (specimen, (heading, turn)) in
                pairs(sliders(), pairs([0.0, 30.0, 45.0, 110.0, 250.0], [0.0, 20.0, 45.0]))
            {
                let direction = yaw(heading) * Vec3::X;
                let def = specimen.lying().turned(yaw(turn)).rough(FRICTION).moving(SPEED * direction);
                let def = def.shifted(rig.spot(8.0));
                slides
                    .push((rig.subject(format!("{} at yaw {turn} heading {heading}", specimen.name), def), direction));
            }
            rig.run(2.0);
            let usual = rig.moved(&slides[0].0).x;
            rig.near("the stopping distance", usual, STOPPING_DISTANCE, 0.02 * STOPPING_DISTANCE);
            for (body, direction) in &slides {
                let travel = rig.moved(body).with_y(0.0);
                rig.near(format_args!("{}: distance", body.name), travel.dot(*direction), usual, 0.01 * usual);
                rig.at_most(format_args!("{}: veer", body.name), travel.reject_from(*direction).length(), 0.01);
                rig.at_most(format_args!("{}: turn", body.name), rig.turned(body), 2.0);
            }
        });
    });
}

/// `v̇ = g sin θ x − μ g cos θ v / |v|`, by many short steps.
#[test]
fn a_tile_that_is_sent_across_a_gentle_slope_curves_downhill() {
    every_solver(|rig| {
        for (size, degrees) in pairs([0.1, 1.5], [4.0_f32, 11.0]) {
            rig.variant(format!("{size} m on {degrees} degrees"), |rig| {
                let gravity = Quat::from_rotation_z(degrees.to_radians()) * Vec3::NEG_Y * G;
                rig.configure(|settings| settings.gravity = gravity);
                rig.add(floor().rough(FRICTION));
                let tile =
                    rig.add(block(size, 0.2 * size, size).rough(FRICTION).raised_to(0.0).moving(SPEED * Vec3::Z));
                rig.run(1.0);
                let (mut place, mut velocity) = (Vec3::ZERO, SPEED * Vec3::Z);
                for _ in 0..1000 {
                    velocity += 1e-3 * (gravity.with_y(0.0) + FRICTION * gravity.y * velocity.normalize());
                    place += 1e-3 * velocity;
                }
                rig.near("its way downhill", rig.center(tile).x, place.x, 0.06 * place.x);
                rig.near("its way across", rig.center(tile).z, place.z, 0.02 * place.z);
            });
        }
    });
}

#[test]
fn a_pair_uses_the_geometric_mean_of_its_frictions() {
    every_solver(|mut rig| {
        rig.add(floor().rough(0.9));
        let puck = |friction, z| block(1.0, 0.2, 1.0).at(0.0, 0.1, z).rough(friction).moving(SPEED * Vec3::X);
        let (rough, smooth) = (rig.add(puck(0.1, 0.0)), rig.add(puck(0.0, 5.0)));
        rig.run(3.0);
        rig.near("distance", rig.center(rough).x, STOPPING_DISTANCE, 0.02 * STOPPING_DISTANCE);
        rig.near("speed without friction", rig.velocity(smooth).x, SPEED, 1e-3);
    });
}

/// Lays each flat-sided shape on a slope of 20 degrees, lets it settle, and hands over the way down.
fn on_a_slope(friction: f32, test: impl Fn(&mut Rig, &[Subject], Vec3)) {
    every_solver(|rig| {
        on_every_ground(&rig, 60.0, 1.0, |rig, ground| {
            let tilt = yaw(25.0) * Quat::from_rotation_z(-20_f32.to_radians());
            rig.sleepless();
            rig.add(ground.rough(friction).turned(tilt));
            let mut bodies = Vec::new();
            for (specimen, turn) in pairs(sliders(), [0.0, 35.0]) {
                let def = specimen.lying().turned(yaw(turn)).shifted(rig.spot(4.0)).rough(friction).turned(tilt);
                bodies.push(rig.subject(format!("{} at yaw {turn}", specimen.name), def));
            }
            rig.run(1.0);
            rig.mark(&mut bodies);
            test(rig, &bodies, tilt * Vec3::X);
        });
    });
}

#[test]
fn a_slope_holds_a_shape_whose_friction_is_just_enough() {
    on_a_slope(1.05 * 20_f32.to_radians().tan(), |rig, bodies, _| {
        rig.keep_within(10.0, bodies, [("creep", 1e-3)], |rig, body| [rig.moved(body).length()]);
    });
}

#[test]
fn a_shape_with_too_little_friction_slides_down_at_the_textbook_rate() {
    on_a_slope(FRICTION, |rig, bodies, downhill| {
        let (sine, cosine) = 20_f32.to_radians().sin_cos();
        let speed = 3.0 * G * (sine - FRICTION * cosine);
        rig.run(2.0);
        for body in bodies {
            rig.near_vector(&body.name, rig.velocity(body.id), speed * downhill, rig.bar(0.03, 0.1) * speed);
        }
    });
}

#[test]
fn a_box_spun_on_the_ground_stops_where_it_is() {
    every_solver(|mut rig| {
        rig.add(floor());
        let top = rig.subject("box", block(1.0, 0.4, 1.0).raised_to(0.0).spinning(10.0 * Vec3::Y));
        rig.run(0.2);
        // The friction acts at between 0.38 m (an even pressure) and 0.71 m (the corners) from the axis.
        let loss = |arm: f32| 0.2 * 0.6 * G * arm * 6.0;
        rig.near("loss of spin", 10.0 - rig.spin(top.id).y, loss(0.545), loss(0.175));
        rig.run(2.0);
        rig.at_most("spin", rig.spin(top.id).length(), 1e-3);
        rig.at_most("travel", rig.moved(&top).length(), 0.01);
    });
}
