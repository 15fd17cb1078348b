//! Numbers from a curve, which is a list of finite points in the order in which they were read.

use crate::scene::Take;

pub(crate) type Point = [f64; 2];

/// A cycle must cross this share of the curve's height about its middle, so that a ripple on it counts for none.
const HYSTERESIS: f64 = 0.5;
/// A curve whose height is less than this share of its size is level: the rest is rounding.
const ROUNDING: f64 = 1e-5;

impl Take {
    /// `None` until the curve has what it takes.
    pub(crate) fn of(self, curve: &[Point]) -> Option<f64> {
        let values = || curve.iter().map(|[_, value]| *value);
        let number = match self {
            Self::Last => curve.last()?[1],
            Self::Mean => values().sum::<f64>() / curve.len() as f64,
            Self::Most => values().reduce(f64::max)?,
            Self::Least => values().reduce(f64::min)?,
            Self::Slope => slope(curve),
            Self::Period => {
                let starts = cycle_starts(curve)?;
                (starts.last()?.1 - starts.first()?.1) / (starts.len() - 1) as f64
            }
            Self::Amplitude => {
                let [.., (start, _), (end, _)] = cycle_starts(curve)?[..] else { return None };
                0.5 * (Self::Most.of(&curve[start..=end])? - Self::Least.of(&curve[start..=end])?)
            }
            Self::Return => return_of(curve)?,
        };
        Some(number).filter(|number| number.is_finite())
    }
}

/// Of the line of least squares.
fn slope(curve: &[Point]) -> f64 {
    let mean = [0, 1].map(|axis| curve.iter().map(|point| point[axis]).sum::<f64>() / curve.len() as f64);
    let moment = |axis: usize| curve.iter().map(|it| (it[0] - mean[0]) * (it[axis] - mean[axis])).sum::<f64>();
    moment(1) / moment(0)
}

/// The index and the place of each crossing of the middle level, in the direction of the first.
fn cycle_starts(curve: &[Point]) -> Option<Vec<(usize, f64)>> {
    let [low, high] = [Take::Least.of(curve)?, Take::Most.of(curve)?];
    let (middle, band) = (low.midpoint(high), 0.5 * HYSTERESIS * (high - low));
    let (mut side, mut crossing, mut crossings) = (0.0, None, Vec::new());
    for (index, &[[x0, y0], [x1, y1]]) in curve.array_windows().enumerate() {
        if (y0 < middle) != (y1 < middle) {
            crossing = Some((index, x0 + (x1 - x0) * (middle - y0) / (y1 - y0)));
        }
        if (y1 - middle).abs() > band && (y1 - middle).signum() != side {
            crossings.extend(crossing.take().filter(|_| side != 0.0));
            side = (y1 - middle).signum();
        }
    }
    (high - low > ROUNDING * high.abs().max(low.abs())).then(|| crossings.into_iter().step_by(2).collect())
}

/// It follows the line of the last two points before the return, since a ball that lands goes no lower.
fn return_of(curve: &[Point]) -> Option<f64> {
    let [start, level] = *curve.first()?;
    curve.array_windows().find_map(|&[[x0, y0], [x1, y1]]| {
        let steps = (level - y1) / (y1 - y0);
        (steps > 0.0 && steps <= 1.0).then_some(x1 + steps * (x1 - x0) - start)
    })
}

/// The peaks and the troughs, each at the vertex of the parabola through its three points.
#[cfg(feature = "app")]
pub(crate) fn extremes(curve: &[Point]) -> impl Iterator<Item = Point> {
    curve.array_windows().filter_map(|&[before, middle, after]: &[Point; 3]| {
        let [rise, fall] = [middle[1] - before[1], middle[1] - after[1]];
        let offset = 0.5 * (rise - fall) / (rise + fall);
        let vertex = [middle[0] + 0.5 * offset * (after[0] - before[0]), middle[1] + 0.25 * offset * (rise - fall)];
        (rise * fall >= 0.0 && rise != 0.0).then_some(vertex)
    })
}

/// The signed area under the part of a curve that lies between two places, by trapezoids.
#[cfg(feature = "app")]
pub(crate) fn area(curve: &[Point], [from, to]: [f64; 2]) -> f64 {
    let strip = |&[[x0, y0], [x1, y1]]: &[Point; 2]| {
        let [left, right] = [x0, x1].map(|x| x.clamp(from.min(to), from.max(to)));
        if left == right { 0.0 } else { (right - left) * (y0 + (y1 - y0) * (left.midpoint(right) - x0) / (x1 - x0)) }
    };
    curve.array_windows().map(strip).sum::<f64>() * (to - from).signum()
}

#[cfg(test)]
mod tests {
    use std::f64::consts::{PI, TAU};

    use super::*;

    fn sampled(seconds: f64, value: impl Fn(f64) -> f64) -> Vec<Point> {
        (0..=(60.0 * seconds) as u32).map(|step| f64::from(step) / 60.0).map(|time| [time, value(time)]).collect()
    }

    #[test]
    fn a_wave_gives_its_period_and_amplitude_at_any_phase_and_under_a_ripple() {
        for phase in [0.0, 0.4, 0.5 * PI, 3.0, 4.6] {
            let wave = sampled(9.0, |time| 5.0 + 0.3 * (TAU * time / 1.37 + phase).sin());
            assert!((Take::Period.of(&wave).unwrap() - 1.37).abs() < 1e-4, "{phase}");
            assert!((Take::Amplitude.of(&wave).unwrap() - 0.3).abs() < 1e-3, "{phase}");
            let rippled = sampled(30.0, |time| (TAU * time / 3.0 + phase).sin() + 0.2 * (61.0 * time).sin());
            assert!((Take::Period.of(&rippled).unwrap() - 3.0).abs() < 0.03, "{phase}");
        }
    }

    #[test]
    fn a_curve_that_lacks_a_number_gives_none() {
        let level = sampled(5.0, |time| 7.0 + 1e-6 * (9.0 * time).sin());
        for curve in [&level[..], &sampled(1.0, f64::sin), &sampled(5.0, |time| time), &[]] {
            assert_eq!([Take::Period.of(curve), Take::Amplitude.of(curve)], [None; 2]);
        }
        assert_eq!(
            [Take::Return.of(&sampled(1.0, f64::sin)), Take::Slope.of(&[[1.0, 2.0]]), Take::Mean.of(&[])],
            [None; 3]
        );
    }

    #[test]
    fn a_flight_returns_where_it_lands_even_if_it_stays_there() {
        let flight = sampled(3.0, |time| (7.0 * time - 4.9 * time * time).max(0.0));
        assert!((Take::Return.of(&flight).unwrap() - 7.0 / 4.9).abs() < 1e-3);
        assert!((Take::Slope.of(&sampled(2.0, |time| 3.0 - 2.5 * time)).unwrap() + 2.5).abs() < 1e-9);
    }

    #[cfg(feature = "app")]
    #[test]
    fn peaks_fall_between_the_readings_and_areas_have_a_sign() {
        let wave = sampled(2.0, |time| (TAU * time / 1.37).sin());
        let [first, second, third] = extremes(&wave).collect::<Vec<_>>()[..] else { panic!("there are three") };
        assert!((third[0] - first[0] - 1.37).abs() < 1e-4 && (second[1] + 1.0).abs() < 1e-5);
        assert!((area(&wave, [0.0, 0.685]) - 1.37 / PI).abs() < 1e-3);
        assert_eq!(area(&wave, [0.3, 0.1]), -area(&wave, [0.1, 0.3]));
    }
}
