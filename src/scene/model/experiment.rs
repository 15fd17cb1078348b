//! A scene as an experiment: moving its sliders, and what its formulas then predict.

use std::borrow::Cow;

use super::rig::Rig;
use super::{Finding, Formula, Instruments, Scene, Slider, Subject};
use crate::physics::{Choice, Error};

impl Scene {
    /// The value that a slider has now, unless what it sets is not there.
    pub fn slider_value(&self, slider: &Slider) -> Option<f64> {
        let rig = Rig { bodies: &self.bodies[..], joints: &self.joints[..], settings: &self.settings };
        rig.get(slider.sets, *slider.of.first()?)
    }

    /// Moves the slider of that name. After an error the scene may hold the value that was refused.
    pub fn slide(&mut self, name: &str, value: f64) -> Result<(), Error> {
        let Self { bodies, joints, settings, instruments, .. } = self;
        let slider = instruments.sliders.iter().find(|slider| slider.name == name);
        let slider = slider.ok_or_else(|| Error::invalid("slider", "must be one of the scene's"))?;
        Rig { bodies: &mut bodies[..], joints: &mut joints[..], settings }.set(slider, value)
    }

    /// What a result's formula gives, with the sliders as they are.
    pub fn predict(&self, result: &Finding) -> Option<f64> {
        let sliders = &self.instruments.sliders;
        let values: Vec<_> = sliders.iter().map(|slider| self.slider_value(slider)).collect::<Option<_>>()?;
        Formula::new(&result.formula, sliders).ok()?.evaluate(&values, self.settings.gravity.length().into())
    }

    /// Its instruments as a stage has them, which knows each body and joint by the number of its tag.
    pub(crate) fn tagged_instruments(&self) -> Instruments {
        let first_joint = self.bodies.len();
        self.instruments
            .rebound(|it| Some(if let Subject::Joint(index) = it { Subject::Joint(first_joint + index) } else { it }))
    }

    /// The other way. Those of things that a stage did not get from this scene are left out.
    pub(crate) fn set_tagged_instruments(&mut self, tagged: &Instruments) {
        let (bodies, joints) = (self.bodies.len(), self.joints.len());
        self.instruments = tagged.rebound(|subject| match subject {
            Subject::Joint(number) => number.checked_sub(bodies).filter(|index| *index < joints).map(Subject::Joint),
            _ => subject.renumbered(|index| Some(index).filter(|_| index < bodies)),
        });
    }

    /// The scene as a file can hold it. There instruments know a joint by its name, so each of theirs gets one of its
    /// own, and a formula that names a slider that has gone is left out.
    pub(crate) fn with_names_resolved(mut scene: Cow<'_, Self>) -> Cow<'_, Self> {
        let joint = |subject| if let Subject::Joint(index) = subject { Some(index) } else { None };
        let count = |scene: &Self, name: &str| scene.joints.iter().filter(|joint| joint.name == name).take(2).count();
        for index in scene.instruments.subjects().filter_map(joint).collect::<Vec<_>>() {
            let Some(own) = scene.joints.get(index).filter(|own| own.name.is_empty() || count(&scene, &own.name) > 1)
            else {
                continue;
            };
            let stem = if own.name.is_empty() { own.def.kind.name() } else { &own.name };
            let free = (1..).map(|number| format!("{stem}-{number}")).find(|name| count(&scene, name) == 0);
            scene.to_mut().joints[index].name = free.unwrap_or_default();
        }
        for index in 0..scene.instruments.results.len() {
            let formula = &scene.instruments.results[index].formula;
            if !formula.is_empty() && Formula::new(formula, &scene.instruments.sliders).is_err() {
                scene.to_mut().instruments.results[index].formula.clear();
            }
        }
        scene
    }
}
