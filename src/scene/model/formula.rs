//! The formula of a result, in terms of a scene's sliders.

use exmex::{Express, FlatEx};

use super::{Adjustable, Slider};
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
        // The parser's own messages speak of nodes and tokens.
        let expression = exmex::parse::<f64>(text).map_err(|_| {
            "cannot be read; it needs `*` in every product, `^` for a power, a point in a decimal, and its brackets \
             in pairs, as in 0.5 * g * (2 * pi)^2"
        })?;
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

    /// Whether a formula needs that name for something else.
    pub fn reserves(name: &str, sets: Adjustable) -> bool {
        name == "pi" || name == "g" && sets != Adjustable::Gravity
    }

    /// The text of a formula, with one of its names changed.
    #[cfg(feature = "app")]
    pub fn renamed(text: &str, old: &str, new: &str) -> String {
        let is_mark = |letter: char| !letter.is_alphanumeric() && letter != '_';
        let is_word = |name| exmex::parse::<f64>(name).is_ok_and(|parsed| parsed.var_names() == [name]);
        let new = if is_word(new) { new.to_owned() } else { format!("{{{new}}}") };
        let (mut renamed, mut rest) = (String::new(), text);
        while let Some(first) = rest.chars().next() {
            let end = match first {
                '{' => rest.find('}').map(|end| end + 1),
                _ if is_mark(first) => Some(first.len_utf8()),
                _ => rest.find(is_mark),
            };
            let token;
            (token, rest) = rest.split_at(end.unwrap_or(rest.len()));
            let is_old = token == format!("{{{old}}}") || token == old && is_word(old);
            renamed += if is_old { &new } else { token };
        }
        renamed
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
