//! The experiment as the window shows it: its graphs, the values of its sliders, and the results of each trial.

use std::sync::Arc;

use super::editor::{Design, Editor};
use super::playback::Player;
use crate::lab::{Overview, Point, as_text};
use crate::scene::{Adjustable, Finding, Formula, Graph, Instruments, Slider};

/// The oldest trials are forgotten past this many.
const MOST_TRIALS: usize = 500;
/// The steps of a slider's range at which a formula is drawn.
const THEORY_STEPS: u8 = 60;

/// One run that was left alone.
#[derive(Clone)]
struct Trial {
    /// As they were then.
    instruments: Arc<Instruments>,
    values: Vec<f64>,
    gravity: f64,
    measured: Vec<Option<f64>>,
}

impl Trial {
    /// Whether its sliders set the same things, whatever they are called.
    fn fits(&self, instruments: &Instruments) -> bool {
        let [own, other] = [&*self.instruments, instruments].map(|it| it.sliders.iter().map(|it| (it.sets, &it.of)));
        own.eq(other)
    }

    fn measured(&self, result: &Finding) -> Option<f64> {
        let is_alike = |own: &Finding| {
            (&own.probe, &own.against, own.take, own.during)
                == (&result.probe, &result.against, result.take, result.during)
        };
        self.measured[self.instruments.results.iter().position(is_alike)?]
    }
}

#[derive(Clone, Default)]
pub struct Notebook {
    /// They know bodies and joints by the numbers of their tags.
    pub instruments: Arc<Instruments>,
    pub graphs: Vec<Graph>,
    units: Vec<&'static str>,
    /// The value and the unit of each slider. The value is NaN while what it sets is not there.
    pub values: Vec<f64>,
    pub slider_units: Vec<&'static str>,
    /// One of each for each result.
    pub predicted: Vec<Option<f64>>,
    pub measured: Vec<Option<f64>>,
    /// The slider that moved last.
    pub varied: usize,
    trials: Vec<Trial>,
    gravity: f64,
    /// That of the design that all this is of.
    revision: Option<u64>,
}

impl Notebook {
    pub fn follow(&mut self, editor: &Editor, player: &Player) {
        let design = &*editor.design;
        let gravity = f64::from(player.variants.settings().gravity.length());
        if (self.revision, self.gravity) != (Some(design.revision), gravity)
            || *self.instruments != design.blank.instruments
        {
            self.gravity = gravity;
            self.take_in(design);
        }
        let Overview { readings, playback, .. } = &*player.overview;
        let measure = |result| readings.measure(result, player.focus(), playback.time);
        self.measured = self.instruments.results.iter().map(measure).collect();
        let is_fair = player.is_up_to_date() && playback.step == playback.end && !playback.is_disturbed;
        if !is_fair || playback.step == 0 || editor.is_waiting() {
            return;
        }
        let is_ready = |result| !readings.is_pending(result, player.focus(), playback.time);
        let results = self.instruments.results.iter().zip(&self.measured);
        let measured: Vec<_> = results.map(|(result, measured)| measured.filter(|_| is_ready(result))).collect();
        if measured.iter().any(Option::is_some) {
            let (instruments, values) = (self.instruments.clone(), self.values.clone());
            self.trials.retain(|trial| !(trial.fits(&instruments) && is_same(&trial.values, &values)));
            self.trials.drain(..self.trials.len().saturating_sub(MOST_TRIALS));
            self.trials.push(Trial { instruments, values, gravity, measured });
        }
    }

    /// Those of the experiment as it is now set up.
    fn trials(&self) -> impl Iterator<Item = &Trial> {
        let has_result = |trial: &Trial| self.instruments.results.iter().any(|it| trial.measured(it).is_some());
        self.trials.iter().filter(move |trial| trial.fits(&self.instruments) && has_result(trial))
    }

    fn take_in(&mut self, design: &Design) {
        let instruments = &design.blank.instruments;
        // The run's gravity may not be the design's.
        let value =
            |it: &Slider| if it.sets == Adjustable::Gravity { Some(self.gravity) } else { design.slider_value(it) };
        let values: Vec<_> = instruments.sliders.iter().map(|slider| value(slider).unwrap_or(f64::NAN)).collect();
        let moved = values.iter().zip(&self.values).position(|(new, old)| !is_same(&[*new], &[*old]));
        self.varied = moved.unwrap_or(self.varied).min(values.len().saturating_sub(1));
        self.slider_units = instruments.sliders.iter().map(|it| it.sets.unit(design.joint_kind(it.of[0]))).collect();
        self.units = instruments.probes.iter().map(|probe| design.unit_of(probe)).collect();
        (self.instruments, self.graphs) = (Arc::new(instruments.clone()), design.graphs());
        self.predicted =
            instruments.results.iter().map(|it| self.formula(it)?.evaluate(&values, self.gravity)).collect();
        (self.values, self.revision) = (values, Some(design.revision));
    }

    fn formula(&self, result: &Finding) -> Option<Formula> {
        Formula::new(&result.formula, &self.instruments.sliders).ok()
    }

    pub fn clear_trials(&mut self) {
        self.trials.clear();
    }

    pub fn trial_count(&self) -> usize {
        self.trials().count()
    }

    /// That of a probe or, with none, of time.
    pub fn unit(&self, probe: Option<&str>) -> &'static str {
        let index = |name| self.instruments.probes.iter().position(|probe| probe.name == name);
        probe.map_or("s", |name| index(name).map_or("", |index| self.units[index]))
    }

    pub fn result_unit(&self, result: &Finding) -> String {
        result.take.unit([result.against.as_deref(), Some(&result.probe)].map(|probe| self.unit(probe)))
    }

    /// One result against the slider that moved last, with the others as they are: the trials, and the formula's curve.
    pub fn sweep(&self, result: usize) -> [Vec<Point>; 2] {
        let with = |value: f64| {
            let mut values = self.values.clone();
            values[self.varied] = value;
            values
        };
        let result = &self.instruments.results[result];
        let alike = self.trials().filter(|trial| is_same(&trial.values, &with(trial.values[self.varied])));
        let trials = alike.filter_map(|trial| Some([trial.values[self.varied], trial.measured(result)?]));
        let slider = &self.instruments.sliders[self.varied];
        let formula = self.formula(result);
        let theory = (0..=THEORY_STEPS).filter_map(|step| {
            let value =
                slider.range[0] + (slider.range[1] - slider.range[0]) * f64::from(step) / f64::from(THEORY_STEPS);
            let gravity = if slider.sets == Adjustable::Gravity { value } else { self.gravity };
            Some([value, formula.as_ref()?.evaluate(&with(value), gravity)?])
        });
        [trials.collect(), theory.collect()]
    }

    /// A row for each step, and a column for each probe in each variant.
    pub fn readings_csv(&self, overview: &Overview) -> csv::Result<Vec<u8>> {
        let (mut curves, mut header) = (Vec::new(), vec![heading("time", "s")]);
        for (probe, unit) in self.instruments.probes.iter().zip(&self.units) {
            for (variant, lane) in overview.lanes.iter().enumerate() {
                let variant_name = if overview.is_split() { format!(", {}", lane.label) } else { String::new() };
                header.push(heading(&format!("{}{variant_name}", probe.name), unit));
                curves.push((&*probe.name, variant));
            }
        }
        // Times are sums of steps, and their last digits are rounding.
        table(header, overview.readings.rows(&curves).map(|(time, values)| ((time * 1e9).round() / 1e9, values)))
    }

    /// A row for each trial: its sliders, and each result as measured and as predicted.
    pub fn trials_csv(&self) -> csv::Result<Vec<u8>> {
        let sliders = self.instruments.sliders.iter().zip(&self.slider_units).map(|(it, unit)| heading(&it.name, unit));
        let results = self.instruments.results.iter().flat_map(|result| {
            ["", ", predicted"].map(|end| heading(&format!("{}{end}", result.title()), &self.result_unit(result)))
        });
        let formulas: Vec<_> = self.instruments.results.iter().map(|result| (result, self.formula(result))).collect();
        // A seventh digit is the rounding of single precision.
        let rounded = |value: Option<f64>| format!("{:.5e}", value?).parse::<f32>().ok();
        let row = |trial: &Trial| {
            let predicted = |formula: &Option<Formula>| formula.as_ref()?.evaluate(&trial.values, trial.gravity);
            let results = formulas.iter().flat_map(|(result, formula)| [trial.measured(result), predicted(formula)]);
            Vec::from_iter(trial.values.iter().copied().map(Some).chain(results).map(rounded))
        };
        table(sliders.chain(results).collect(), self.trials().map(row))
    }
}

/// A value that is worked out from a scene's single precision is not quite the one that was set.
fn is_same(a: &[f64], b: &[f64]) -> bool {
    a.iter().zip(b).all(|(a, b)| (a - b).abs() <= 1e-5 * a.abs().max(1e-2) || a.is_nan() && b.is_nan())
}

fn heading(name: &str, unit: &str) -> String {
    if unit.is_empty() { as_text(name).into_owned() } else { format!("{} ({unit})", as_text(name)) }
}

/// It starts with a byte order mark, without which a spreadsheet may misread a unit such as m/s².
fn table(header: Vec<String>, rows: impl Iterator<Item = impl serde::Serialize>) -> csv::Result<Vec<u8>> {
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer("\u{feff}".as_bytes().to_vec());
    writer.write_record(header)?;
    rows.into_iter().try_for_each(|row| writer.serialize(row))?;
    Ok(writer.into_inner().map_err(csv::IntoInnerError::into_error)?)
}
