//! What makes a result sound. Topple's time counts only if it passes, so speed cannot be bought with quality.

use std::fmt;

use topple::physics::{Quat, Vec3};
use topple_bench::scene::{Kind, Pose, Scene};
use topple_bench::worker::Outcome;

pub struct Check {
    pub name: &'static str,
    pub measure: fn(&Scene, &Outcome) -> f32,
    pub bar: Bar,
}

pub enum Bar {
    AtMost(f32),
    AtLeast(f32),
    /// At most this many times the worse peer's.
    NoWorse(f32),
    /// From the first share of the lower peer's to the second share of the higher's.
    Among(f32, f32),
}

impl Bar {
    /// With no peers, a bar that depends on them is met.
    pub fn admits(&self, figure: f32, peers: &[f32]) -> bool {
        let above = |share: f32| peers.is_empty() || peers.iter().any(|peer| figure >= share * peer);
        let below = |share: f32| peers.is_empty() || peers.iter().any(|peer| figure <= share * peer);
        match *self {
            Self::AtMost(most) => figure <= most,
            Self::AtLeast(least) => figure >= least,
            Self::NoWorse(share) => below(share),
            Self::Among(low, high) => above(low) && below(high),
        }
    }
}

impl fmt::Display for Bar {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::AtMost(most) => write!(formatter, "at most {most}"),
            Self::AtLeast(least) => write!(formatter, "at least {least}"),
            Self::NoWorse(share) => write!(formatter, "at most {share} of the worse peer's"),
            Self::Among(low, high) => write!(formatter, "{low} to {high} of the peers'"),
        }
    }
}

/// Where each dynamic body began and ended.
pub fn journeys<'a>(scene: &'a Scene, outcome: &'a Outcome) -> impl Iterator<Item = [Vec3; 2]> + 'a {
    let dynamic = scene.bodies.iter().zip(&outcome.poses).filter(|(body, _)| body.kind == Kind::Dynamic);
    dynamic.map(|(body, end)| [body.pose.position.into(), end.position.into()])
}

/// How many dynamic bodies ended at such a place.
pub fn count_ends(scene: &Scene, outcome: &Outcome, counts: impl Fn(Vec3) -> bool) -> f32 {
    journeys(scene, outcome).filter(|&[_, end]| counts(end)).count() as f32
}

pub fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + f64::from(value), count + 1.0));
    (sum / count) as f32
}

pub fn greatest(values: impl Iterator<Item = f32>) -> f32 {
    values.fold(f32::MIN, f32::max)
}

pub fn furthest_move(scene: &Scene, outcome: &Outcome) -> f32 {
    1000.0 * greatest(journeys(scene, outcome).map(|[start, end]| start.distance(end)))
}

/// A heap that sinks into itself ends low, and one that jitters ends high.
pub const HEIGHT: Check = Check {
    name: "mean height, m",
    measure: |scene, outcome| mean(journeys(scene, outcome).map(|[_, end]| end.y)),
    bar: Bar::Among(0.97, 1.15),
};

pub const SINKING: Check = Check { name: "furthest move, mm", measure: furthest_move, bar: Bar::NoWorse(1.1) };

pub const JOINT_GAP: Check = Check {
    name: "widest joint gap, mm",
    measure: |scene, outcome| {
        let anchor = |body: usize, frame: Pose| {
            let pose = outcome.poses[body];
            Vec3::from(pose.position) + Quat::from_array(pose.rotation) * Vec3::from(frame.position)
        };
        let anchors =
            scene.joints.iter().map(|joint| [0, 1].map(|side| anchor(joint.bodies[side], joint.frames[side])));
        1000.0 * greatest(anchors.map(|[a, b]| a.distance(b)))
    },
    bar: Bar::NoWorse(1.1),
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bar_holds_a_figure_against_the_kinder_peer() {
        let peers = [10.0, 20.0];
        assert_eq!([21.9, 22.1, f32::NAN].map(|figure| Bar::NoWorse(1.1).admits(figure, &peers)), [true, false, false]);
        let among = [9.6, 9.8, 22.9, 23.1].map(|figure| Bar::Among(0.97, 1.15).admits(figure, &peers));
        assert_eq!(among, [false, true, true, false]);
    }
}
