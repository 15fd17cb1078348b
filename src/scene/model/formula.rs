//! The formula of a result, in terms of a scene's sliders.

use exmex::{Express, FlatEx};

use super::Slider;
use crate::scene::error::quote;

/// The parser recurses, so its input is bounded. No formula that a pupil could read is longer.
const MAX_LENGTH: usize = 200;

#[derive(Clone, Copy)]
enum Variable {
    /// A slider's index, and what turns its value into SI units.
    Slider(usize, f64),
    Gravity,
    Pi,
}

pub(crate) struct Formula {
    expression: FlatEx<f64>,
    variables: Vec<Variable>,
}

impl Formula {
    /// An error is worded to follow the word "formula".
    pub fn new(text: &str, sliders: &[Slider]) -> Result<Self, String> {
        if text.chars().count() > MAX_LENGTH {
            return Err(format!("may be at most {MAX_LENGTH} characters long"));
        }
        let expression = exmex::parse::<f64>(text).map_err(|error| format!("cannot be read: {}", error.msg()))?;
        let variable = |name: &String| match (sliders.iter().position(|slider| slider.name == *name), &**name) {
            (Some(index), _) if sliders[index].sets.unit(None) == "°" => {
                Ok(Variable::Slider(index, 1f64.to_radians()))
            }
            (Some(index), _) => Ok(Variable::Slider(index, 1.0)),
            (None, "g") => Ok(Variable::Gravity),
            (None, "pi") => Ok(Variable::Pi),
            _ => {
                let known: Vec<_> = sliders.iter().map(|slider| &*slider.name).chain(["g", "pi"]).collect();
                Err(format!("has the unknown name {}; expected one of: {}", quote(name), known.join(", ")))
            }
        };
        let variables = expression.var_names().iter().map(variable).collect::<Result<_, _>>()?;
        Ok(Self { expression, variables })
    }

    /// `values` has one for each slider. The result is `None` unless it is a finite number.
    pub fn evaluate(&self, values: &[f64], gravity: f64) -> Option<f64> {
        let value = |variable: &Variable| match *variable {
            Variable::Slider(index, factor) => values.get(index).map(|value| value * factor),
            Variable::Gravity => Some(gravity),
            Variable::Pi => Some(std::f64::consts::PI),
        };
        let values: Vec<_> = self.variables.iter().map(value).collect::<Option<_>>()?;
        self.expression.eval(&values).ok().filter(|value| value.is_finite())
    }
}
