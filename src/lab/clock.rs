//! Turns wall time into fixed steps.

use std::ops::RangeInclusive;
use std::time::Duration;

/// The range of the playback speed, as a multiple of real time.
pub(crate) const SPEEDS: RangeInclusive<f64> = 0.05..=4.0;

/// The most wall time that is made up after a delay, in seconds. The rest is dropped, so a stall
/// causes no jump and an overload no spiral.
const MAX_LAG: f64 = 0.05;
/// The cost of steps is averaged over this much wall time, in seconds.
const LOAD_WINDOW: f64 = 0.5;

pub(super) struct Clock {
    speed: f64,
    /// Steps per simulated second.
    pub rate: f64,
    /// Steps owed, and the part of the next.
    owed: f64,
    window_steps: u32,
    window_cost: f64,
    /// The mean wall time of a step in the last full window, in seconds.
    step_cost: f64,
}

impl Clock {
    pub fn new(rate: f64, speed: f64) -> Self {
        Self { speed, rate, owed: 0.0, window_steps: 0, window_cost: 0.0, step_cost: 0.0 }
    }

    pub fn speed(&self) -> f64 {
        self.speed
    }

    pub fn set_speed(&mut self, speed: f64) {
        if speed.is_finite() {
            self.speed = speed.clamp(*SPEEDS.start(), *SPEEDS.end());
        }
    }

    /// The wall time between steps, in seconds.
    fn period(&self) -> f64 {
        (self.rate * self.speed).recip()
    }

    /// Lets wall time pass, and returns how many steps are due.
    pub fn advance(&mut self, elapsed: Duration) -> u32 {
        self.owed = (self.owed + elapsed.as_secs_f64() / self.period()).min(1.0 + MAX_LAG / self.period());
        self.owed as u32
    }

    pub fn until_next_step(&self) -> Duration {
        Duration::from_secs_f64((1.0 - self.owed).max(0.0) * self.period())
    }

    /// Records steps that took `cost`, and returns the wall time over which to show their motion.
    pub fn spend(&mut self, steps: u32, cost: Duration) -> Duration {
        self.owed = (self.owed - f64::from(steps)).max(0.0);
        self.window_steps += steps;
        self.window_cost += cost.as_secs_f64();
        if self.window_cost.max(f64::from(self.window_steps) * self.period()) >= LOAD_WINDOW {
            self.step_cost = self.window_cost / f64::from(self.window_steps);
            (self.window_steps, self.window_cost) = (0, 0.0);
        }
        cost.max(Duration::from_secs_f64(f64::from(steps) * self.period()))
    }

    /// The speed reached, if steps cost too much for the speed asked.
    pub fn slowed_to(&self) -> Option<f64> {
        (self.step_cost > 1.05 * self.period()).then(|| (self.rate * self.step_cost).recip())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The steps taken in ten seconds of wall time, when each costs `cost`.
    fn steps_in_ten_seconds(clock: &mut Clock, cost: Duration) -> u32 {
        let (mut steps, mut total, mut elapsed) = (0, Duration::ZERO, Duration::ZERO);
        while total < Duration::from_secs(10) {
            let due = clock.advance(elapsed);
            clock.spend(due, cost * due);
            steps += due;
            elapsed = (cost * due).max(Duration::from_millis(7));
            total += elapsed;
        }
        steps
    }

    #[test]
    fn steps_follow_wall_time_at_every_speed() {
        for (speed, expected) in [(0.05, 30), (1.0, 600), (4.0, 2400)] {
            let mut clock = Clock::new(60.0, speed);
            assert!(steps_in_ten_seconds(&mut clock, Duration::from_millis(1)).abs_diff(expected) <= 2);
            assert_eq!(clock.slowed_to(), None);
        }
    }

    #[test]
    fn a_stall_of_a_minute_causes_no_jump() {
        assert!(Clock::new(60.0, 1.0).advance(Duration::from_secs(60)) <= 4);
    }

    #[test]
    fn overload_slows_the_run_says_so_and_leaves_no_debt() {
        let mut clock = Clock::new(60.0, 1.0);
        assert!(steps_in_ten_seconds(&mut clock, Duration::from_millis(50)).abs_diff(200) <= 4);
        assert!((clock.slowed_to().unwrap() - 1.0 / 3.0).abs() < 1e-6);
        assert!(steps_in_ten_seconds(&mut clock, Duration::from_millis(1)).abs_diff(600) <= 2);
        assert_eq!(clock.slowed_to(), None);
    }

    #[test]
    fn speed_stays_in_its_range() {
        let mut clock = Clock::new(60.0, 1.0);
        for (asked, given) in [(0.0, 0.05), (100.0, 4.0), (f64::NAN, 4.0)] {
            clock.set_speed(asked);
            assert_eq!(clock.speed(), given);
        }
    }
}
