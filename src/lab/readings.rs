//! What the probes of a run have read, step by step.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::curve::Point;
use crate::scene::{Finding, Probe};

/// The steps in a block. A copy of the readings shares every block until that is written.
const BLOCK: usize = 256;
/// The oldest readings are forgotten past this many bytes, which hold an hour of twenty probes at 60 steps a second.
const MAX_BYTES: usize = 22_000_000;
/// A result looks at no more than the last five minutes.
const RESULT_SPAN: f64 = 300.0;

/// A value is NaN where there is none.
#[derive(Clone)]
struct Column {
    values: [f32; BLOCK],
    /// The places of the least and the greatest.
    extremes: [u8; 2],
}

impl Column {
    const EMPTY: Self = Self { values: [f32::NAN; BLOCK], extremes: [0; 2] };

    fn set(&mut self, place: usize, value: f32) {
        let was_extreme = self.extremes.contains(&(place as u8));
        self.values[place] = value;
        let [least, most] = self.extremes.map(usize::from);
        let candidates = if was_extreme { extremes(&self.values, 0..BLOCK) } else { [least, most] };
        self.extremes = extremes(&self.values, candidates.into_iter().chain([place])).map(|place| place as u8);
    }
}

/// Those of some places that have the least and the greatest value, in order. With no value, both are the first.
fn extremes(values: &[f32], places: impl Iterator<Item = usize> + Clone) -> [usize; 2] {
    let known = places.clone().filter(|&place| !values[place].is_nan());
    let order = |a: &usize, b: &usize| values[*a].total_cmp(&values[*b]);
    let ends = [known.clone().min_by(order), known.max_by(order)].map(|end| end.or(places.clone().next()).unwrap_or(0));
    [ends[0].min(ends[1]), ends[0].max(ends[1])]
}

#[derive(Clone)]
struct Block {
    /// NaN at a step that has not been read.
    times: [f64; BLOCK],
    /// The earliest and the latest.
    span: [f64; 2],
    /// One for each curve, or fewer if the rest came later.
    columns: Vec<Column>,
}

impl Block {
    fn places(&self, times: &RangeInclusive<f64>) -> impl Iterator<Item = usize> {
        (0..BLOCK).filter(move |&place| times.contains(&self.times[place]))
    }

    fn column(&self, column: usize) -> &Column {
        self.columns.get(column).unwrap_or(&Column::EMPTY)
    }
}

/// A curve for each probe in each variant, kept as 32-bit floats. A clone is cheap.
#[derive(Clone, Default)]
pub struct Readings {
    /// The probe and the variant of each column.
    curves: Arc<Vec<(Probe, usize)>>,
    /// By their first steps over `BLOCK`.
    blocks: BTreeMap<u64, Arc<Block>>,
}

impl Readings {
    /// Notes one variant's `values`, of which there is one for each of `probes`.
    pub(super) fn record(
        &mut self,
        (step, time): (u64, f64),
        variant: usize,
        probes: &[Probe],
        values: &[Option<f64>],
    ) {
        let mut columns = Vec::with_capacity(probes.len());
        for probe in probes {
            // They come in the same order every time.
            let next = columns.last().map_or(0, |last| last + 1);
            let is_own = |column: &usize| self.curves[*column].1 == variant && self.curves[*column].0 == *probe;
            let column = (next..self.curves.len()).chain(0..next).find(is_own).unwrap_or(self.curves.len());
            if column == self.curves.len() {
                Arc::make_mut(&mut self.curves).push((probe.clone(), variant));
            }
            columns.push(column);
        }
        let blank = || Arc::new(Block { times: [f64::NAN; BLOCK], span: [time; 2], columns: Vec::new() });
        let block = Arc::make_mut(self.blocks.entry(step / BLOCK as u64).or_insert_with(blank));
        let place = step as usize % BLOCK;
        block.times[place] = time;
        block.span = [block.span[0].min(time), block.span[1].max(time)];
        block.columns.reserve_exact(self.curves.len() - block.columns.len());
        block.columns.resize(self.curves.len(), Column::EMPTY);
        for (column, value) in columns.into_iter().zip(values) {
            block.columns[column].set(place, value.map_or(f32::NAN, |value| value as f32));
        }
        while self.blocks.len() > 1 && self.bytes() > MAX_BYTES {
            self.blocks.pop_first();
        }
    }

    /// An upper estimate of the memory that they take.
    pub fn bytes(&self) -> usize {
        self.blocks.len() * (size_of::<Block>() + self.curves.len() * size_of::<Column>())
    }

    /// Forgets the curves of all other probes. Returns whether any of these has none yet.
    #[cfg(feature = "app")]
    pub(super) fn keep_only(&mut self, probes: &[Probe]) -> bool {
        let is_kept: Vec<_> = self.curves.iter().map(|(probe, _)| probes.contains(probe)).collect();
        if is_kept.contains(&false) {
            for block in self.blocks.values_mut().map(Arc::make_mut) {
                let mut is_kept = is_kept.iter();
                block.columns.retain(|_| is_kept.next() == Some(&true));
            }
            Arc::make_mut(&mut self.curves).retain(|(probe, _)| probes.contains(probe));
        }
        probes.iter().any(|probe| self.curves.iter().all(|(known, _)| known != probe))
    }

    /// Forgets all that came after a step, which was at this time.
    pub(super) fn truncate(&mut self, (step, time): (u64, f64)) {
        self.blocks.split_off(&(step / BLOCK as u64 + 1));
        let Some(block) = self.blocks.get_mut(&(step / BLOCK as u64)).map(Arc::make_mut) else { return };
        block.span[1] = time;
        for place in step as usize % BLOCK + 1..BLOCK {
            block.times[place] = f64::NAN;
            block.columns.iter_mut().for_each(|column| column.set(place, f32::NAN));
        }
    }

    /// The time of the last reading, or 0.
    pub fn end(&self) -> f64 {
        self.blocks.values().next_back().map_or(0.0, |block| block.span[1])
    }

    fn column(&self, probe: &str, variant: usize) -> Option<usize> {
        self.curves.iter().position(|(own, own_variant)| own.name == probe && *own_variant == variant)
    }

    fn blocks_in(&self, times: &RangeInclusive<f64>) -> impl Iterator<Item = &Block> + Clone {
        let blocks = self.blocks.values().map(|block| &**block);
        blocks.filter(move |block| block.span[1] >= *times.start() && block.span[0] <= *times.end())
    }

    /// A probe's readings in one variant, each after its time or the reading of the probe `against`. Where its body or
    /// joint was not there, the reading is NaN.
    pub fn curve(
        &self,
        probe: &str,
        against: Option<&str>,
        variant: usize,
        times: RangeInclusive<f64>,
    ) -> Vec<[f64; 2]> {
        let column = |name| self.column(name, variant);
        let (Some(own), Ok(across)) = (column(probe), against.map(|name| column(name).ok_or(())).transpose()) else {
            return Vec::new();
        };
        let mut curve = Vec::new();
        for block in self.blocks_in(&times) {
            let value = |column: usize, place: usize| f64::from(block.column(column).values[place]);
            let point = |place| [across.map_or(block.times[place], |across| value(across, place)), value(own, place)];
            curve.extend(block.places(&times).map(point));
        }
        curve
    }

    /// The curve against time, cut down to the extremes of about `parts` equal parts. It looks the same when drawn.
    #[cfg(feature = "app")]
    pub(crate) fn outline(&self, probe: &str, variant: usize, times: RangeInclusive<f64>, parts: usize) -> Vec<Point> {
        let stride = (self.blocks_in(&times).count() * BLOCK / parts).next_power_of_two().min(BLOCK);
        let Some(own) = self.column(probe, variant).filter(|_| stride > 2) else {
            return self.curve(probe, None, variant, times);
        };
        let mut outline = Vec::new();
        for block in self.blocks_in(&times) {
            let column = block.column(own);
            let ends = |start| match stride {
                BLOCK => column.extremes.map(usize::from),
                _ => extremes(&column.values, start..start + stride),
            };
            let places = (0..BLOCK).step_by(stride).flat_map(ends).filter(|&place| times.contains(&block.times[place]));
            outline.extend(places.map(|place| [block.times[place], column.values[place].into()]));
        }
        outline
    }

    /// A result's number in one variant, from the readings up to a time. It is `None` until they have what it takes.
    pub fn measure(&self, result: &Finding, variant: usize, time: f64) -> Option<f64> {
        result.take.of(&self.curve_of(result, variant, time))
    }

    /// Whether a run that ended at that time would be cut short: the result's `during` is not over, or its curve is still
    /// on its way to a peak.
    #[cfg(feature = "app")]
    pub(crate) fn is_pending(&self, result: &Finding, variant: usize, time: f64) -> bool {
        use crate::scene::Take;
        match (result.during, result.take) {
            (Some([_, end]), _) => time < end,
            (None, Take::Most | Take::Least) => {
                let curve = self.curve_of(result, variant, time);
                result.take.of(&curve) != result.take.of(&curve[..curve.len().saturating_sub(1)])
            }
            _ => false,
        }
    }

    fn curve_of(&self, result: &Finding, variant: usize, time: f64) -> Vec<Point> {
        let [start, end] = result.during.unwrap_or([0.0, time]);
        let end = end.min(time);
        let mut curve =
            self.curve(&result.probe, result.against.as_deref(), variant, start.max(end - RESULT_SPAN)..=end);
        curve.retain(|[x, y]| (x + y).is_finite());
        curve
    }

    /// Each time that was read, and the value there of each of some curves: a probe's name and a variant.
    #[cfg(feature = "app")]
    pub(crate) fn rows(&self, curves: &[(&str, usize)]) -> impl Iterator<Item = (f64, Vec<Option<f32>>)> {
        const ALWAYS: RangeInclusive<f64> = 0.0..=f64::INFINITY;
        let columns: Arc<[_]> = curves.iter().map(|&(probe, variant)| self.column(probe, variant)).collect();
        self.blocks.values().flat_map(move |block| {
            let columns = columns.clone();
            let value = |column: Option<usize>, place: usize| Some(block.column(column?).values[place]);
            let row = move |place| columns.iter().map(|&it| value(it, place).filter(|it| !it.is_nan())).collect();
            block.places(&ALWAYS).map(move |place| (block.times[place], row(place)))
        })
    }
}

#[cfg(all(test, feature = "app"))]
mod tests {
    use super::*;
    use crate::scene::{Quantity, Subject};

    /// Twenty slow waves, with one spike in each.
    fn after(steps: u64) -> Readings {
        let probes: Vec<_> =
            (0..20).map(|body| Probe::new(body.to_string(), Quantity::X, Subject::Body(body))).collect();
        let mut readings = Readings::default();
        for step in 0..=steps {
            let value = if step == 100_003 { 9.0 } else { (step as f64 * 1e-3).sin() };
            readings.record((step, step as f64 / 60.0), 0, &probes, &[Some(value); 20]);
        }
        readings
    }

    #[test]
    fn an_hour_of_twenty_probes_is_all_kept_and_draws_as_few_points_with_every_spike() {
        let readings = after(216_000);
        assert!(readings.bytes() < 20_000_000);
        assert_eq!(readings.curve("19", None, 0, 0.0..=3600.0).len(), 216_001);
        for times in [0.0..=3600.0, 1500.0..=1800.0, 1660.0..=1670.0] {
            let outline = readings.outline("19", 0, times, 800);
            assert!(outline.len() < 2000 && outline.contains(&[100_003.0 / 60.0, 9.0]), "{}", outline.len());
        }
    }

    #[test]
    fn the_oldest_go_once_they_are_full_and_a_copy_keeps_what_is_cut_off() {
        let mut readings = after(300_000);
        assert!(readings.bytes() <= MAX_BYTES && readings.curve("0", None, 0, 0.0..=60.0).is_empty());
        let copy = readings.clone();
        readings.truncate((100_002, 100_002.0 / 60.0));
        let most = |it: &Readings| it.outline("0", 0, 0.0..=5000.0, 100).iter().map(|it| it[1]).fold(0.0, f64::max);
        assert_eq!([most(&readings), most(&copy), copy.end()], [1.0, 9.0, 5000.0]);
    }
}
