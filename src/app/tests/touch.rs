//! Fingers on a touch screen.

use egui::{TouchDeviceId, TouchId, TouchPhase};

use super::*;

impl Driver {
    /// The events that egui-winit gives, for which finger 0 is also the mouse.
    fn touch(&mut self, finger: u64, phase: TouchPhase, pos: Pos2) {
        let mut events =
            vec![Event::Touch { device_id: TouchDeviceId(0), id: TouchId(finger), phase, pos, force: None }];
        if finger == 0 {
            self.place = pos;
            events.extend(match phase {
                TouchPhase::Start => vec![Event::PointerMoved(pos), self.button_event(PointerButton::Primary, true)],
                TouchPhase::Move => vec![Event::PointerMoved(pos)],
                TouchPhase::End => vec![self.button_event(PointerButton::Primary, false), Event::PointerGone],
                TouchPhase::Cancel => vec![Event::PointerGone],
            });
        }
        self.frame(events);
    }

    fn gaze(&self) -> DVec3 {
        let view = self.orbit().view();
        view.target - view.position
    }
}

#[test]
fn spreading_two_fingers_to_twice_as_far_halves_the_distance_and_neither_turns_nor_keeps_a_hold() {
    let mut driver = Driver::new();
    let (before, first) = (driver.gaze(), driver.place_of(MIDDLE_CUBE));
    let second = first + vec2(60.0, 0.0);
    driver.touch(0, TouchPhase::Start, first);
    assert!(driver.sandbox.pointer.grab().is_some());
    driver.touch(1, TouchPhase::Start, second);
    assert!(driver.sandbox.pointer.grab().is_none());
    for reach in [10.0, 20.0, 30.0] {
        driver.touch(0, TouchPhase::Move, first - vec2(reach, 0.0));
        driver.touch(1, TouchPhase::Move, second + vec2(reach, 0.0));
    }
    assert!(driver.gaze().distance(0.5 * before) < 1e-3, "{} from {before}", driver.gaze());

    // The finger that stays on goes on to do nothing.
    driver.touch(1, TouchPhase::End, second);
    driver.touch(0, TouchPhase::Move, first + vec2(200.0, 50.0));
    driver.touch(0, TouchPhase::End, first + vec2(200.0, 50.0));
    assert!(driver.gaze().distance(0.5 * before) < 1e-3 && !driver.sandbox.pointer.is_dragging_in_view());
}

#[test]
fn two_fingers_carry_the_picture_along_and_either_may_lift_first() {
    let mut driver = Driver::new();
    let before = driver.place_of(MIDDLE_CUBE);
    let (starts, shift) = ([pos2(500.0, 200.0), pos2(700.0, 200.0)], vec2(0.0, 40.0));
    (0..).zip(starts).for_each(|(finger, start)| driver.touch(finger, TouchPhase::Start, start));
    (0..).zip(starts).for_each(|(finger, start)| driver.touch(finger, TouchPhase::Move, start + shift));
    (0..).zip(starts).for_each(|(finger, start)| driver.touch(finger, TouchPhase::End, start + shift));
    assert!(driver.place_of(MIDDLE_CUBE).distance(before + shift) < 4.0, "{}", driver.place_of(MIDDLE_CUBE) - before);
    assert!(!driver.sandbox.pointer.is_dragging_in_view());
}

#[test]
fn a_touch_that_the_system_takes_away_lets_go() {
    let mut driver = Driver::new();
    let place = driver.place_of(MIDDLE_CUBE);
    driver.touch(0, TouchPhase::Start, place);
    assert!(driver.sandbox.pointer.grab().is_some());
    driver.touch(0, TouchPhase::Cancel, place);
    assert!(driver.sandbox.pointer.grab().is_none());
}
