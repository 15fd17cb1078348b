//! Contacts that begin and end.

use crate::physics::fixture::*;

/// Runs, and returns what happened between the two bodies: true for a beginning. Nothing else may happen.
fn record(rig: &mut Rig, seconds: f32, pair: [BodyId; 2]) -> Vec<bool> {
    let mut events = Vec::new();
    rig.peaks(seconds, &[()], |rig, ()| {
        for event in rig.contact_events() {
            assert!(pair.iter().all(|id| event.bodies.contains(id)), "{event:?}");
            events.push(event.began);
        }
        []
    });
    events
}

#[test]
fn a_contact_begins_once_lasts_through_sliding_and_sleep_and_ends_once() {
    velocity_solvers(|rig| {
        on_every_ground(&rig, 20.0, 1.0, |rig, ground| {
            rig.set_contact_events(true);
            let ground = rig.add(ground.with(|def| def.rolling_resistance = 0.2));
            for specimen in specimens() {
                rig.variant(specimen.name, |rig| {
                    let id = rig.add(specimen.lying().raised_to(0.1).rough(0.1).moving(3.0 * Vec3::X));
                    let expect = |rig: &mut Rig, stage: &str, seconds, expected: &[bool]| {
                        let events = record(rig, seconds, [ground, id]);
                        rig.check(format_args!("{stage} gave {events:?}"), events == expected);
                    };
                    expect(rig, "falling", 0.05, &[]);
                    expect(rig, "landing", 4.0, &[true]);
                    rig.set_velocity(id, 3.0 * Vec3::Y, Vec3::ZERO).unwrap();
                    expect(rig, "leaping", 0.3, &[false]);
                    expect(rig, "landing again", 2.0, &[true]);
                    rig.remove_body(id).unwrap();
                    expect(rig, "deletion", 0.1, &[false]);
                });
            }
        });
    });
}

#[test]
fn there_are_no_events_unless_they_are_asked_for() {
    let mut rig = Rig::new(Solver::Auto);
    let pair = [rig.add(floor()), rig.add(cube(1.0).raised_to(0.5))];
    assert!(record(&mut rig, 1.0, pair).is_empty());
    assert_eq!(rig.stats().contacts, 1);
}
