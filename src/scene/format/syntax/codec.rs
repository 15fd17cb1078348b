//! How each type of value is read, written, and described in the JSON Schema.

use std::fmt::Write;

use glam::{DVec3, Quat, Vec3};
use serde_json::json;
use toml::de::DeValue;

use super::parse::{DECIMAL_COMMA, has_decimal_comma};
use super::{Json, ParseError, Result, Table, Value, schema};
use crate::physics::Choice;
use crate::scene::Color;

/// A type that can stand to the right of `=`. Reading what was written gives the same bits.
pub trait Codec: Sized {
    fn read(value: Value) -> Result<Self>;
    fn write(&self) -> String;
    fn schema() -> Json;
}

impl Table<'_> {
    pub fn optional<T: Codec>(&self, key: &'static str) -> Result<Option<T>> {
        self.get(key)?.map(T::read).transpose()
    }

    pub fn required<T: Codec>(&self, key: &'static str) -> Result<T> {
        T::read(self.require(key)?)
    }

    pub fn one_or_three<T: Codec + Copy + Default>(&self, key: &'static str) -> Result<Option<[T; 3]>> {
        match self.get(key)? {
            Some(value) if value.items().is_none() => Ok(Some([T::read(value)?; 3])),
            _ => self.optional(key),
        }
    }
}

fn not_numeric(value: Value, wanted: &str, suspect_commas: bool) -> ParseError {
    let mut error = value.expected(wanted);
    if suspect_commas && has_decimal_comma(value.source()) {
        error.cause.extend(["; ", DECIMAL_COMMA]);
    }
    error
}

macro_rules! codec_as_real {
    ($($real:ty),+) => {$(
        impl Codec for $real {
            /// Parses straight to this type: going through `f64` would round an `f32` twice.
            fn read(value: Value) -> Result<Self> {
                let number = match value.node.get_ref() {
                    DeValue::Float(float) => float.as_str().parse::<Self>().ok(),
                    DeValue::Integer(integer) if integer.radix() == 10 => integer.as_str().parse().ok(),
                    DeValue::Integer(_) => u64::read(value)?.to_string().parse().ok(),
                    other => return Err(not_numeric(value, "a number", other.is_str())),
                };
                match number {
                    Some(number) if number.is_finite() => Ok(number),
                    _ if value.source().ends_with("nan") => Err(value.invalid("must be a finite number, but is NaN")),
                    _ if value.source().ends_with("inf") => Err(value.expected("a finite number")),
                    _ => Err(value.invalid("is too large a number")),
                }
            }
            /// The shortest digits that read back exactly, without a needless `.0`.
            fn write(&self) -> String {
                let text = format!("{self:?}").to_lowercase();
                text.strip_suffix(".0").filter(|whole| *whole != "-0").unwrap_or(&text).to_owned()
            }
            fn schema() -> Json {
                json!({ "type": "number" })
            }
        }
    )+};
}
codec_as_real!(f32, f64);

macro_rules! codec_as_integer {
    ($($integer:ty),+) => {$(
        impl Codec for $integer {
            fn read(value: Value) -> Result<Self> {
                let digits = match value.node.get_ref() {
                    DeValue::Integer(integer) => Some((integer.as_str(), integer.radix())),
                    DeValue::Float(float) => float.as_str().strip_suffix(".0").map(|whole| (whole, 10)),
                    _ => None,
                };
                let (digits, radix) = digits.ok_or_else(|| value.expected("a whole number"))?;
                let is_negative = Self::MIN == 0 && digits.starts_with('-');
                let cause = if is_negative { "must not be negative" } else { "is too large a number" };
                Self::from_str_radix(digits, radix).map_err(|_| value.invalid(cause))
            }
            fn write(&self) -> String {
                self.to_string()
            }
            fn schema() -> Json {
                if Self::MIN == 0 { json!({ "type": "integer", "minimum": 0 }) } else { json!({ "type": "integer" }) }
            }
        }
    )+};
}
codec_as_integer!(u64, u32, i32);

impl Codec for bool {
    fn read(value: Value) -> Result<Self> {
        let node = value.node.get_ref();
        let from_text = || node.as_str()?.to_lowercase().parse().ok();
        node.as_bool().or_else(from_text).ok_or_else(|| value.expected("true or false"))
    }
    fn write(&self) -> String {
        self.to_string()
    }
    fn schema() -> Json {
        json!({ "type": "boolean" })
    }
}

impl Codec for String {
    fn read(value: Value) -> Result<Self> {
        value.node.get_ref().as_str().map(str::to_owned).ok_or_else(|| value.expected("text in quotes"))
    }
    /// The text is always one line in double quotes, which no change of line endings can alter.
    fn write(&self) -> String {
        let mut text = Self::from('"');
        for letter in self.chars() {
            match letter {
                '"' | '\\' => text.extend(['\\', letter]),
                '\n' => text.push_str("\\n"),
                _ if letter.is_control() => _ = write!(text, "\\u{:04X}", u32::from(letter)),
                _ => text.push(letter),
            }
        }
        text + "\""
    }
    fn schema() -> Json {
        json!({ "type": "string" })
    }
}

impl Codec for Color {
    fn read(value: Value) -> Result<Self> {
        let color = value.node.get_ref().as_str().and_then(|text| Self::from_hex(text.trim()));
        color.ok_or_else(|| value.expected("a colour such as \"#e07a5f\""))
    }
    fn write(&self) -> String {
        format!("\"{self}\"")
    }
    fn schema() -> Json {
        json!({ "type": "string", "format": "color-hex", "pattern": "^#([0-9a-fA-F]{3}){1,2}$" })
    }
}

impl<T: Choice> Codec for T {
    fn read(value: Value) -> Result<Self> {
        value.choose(T::NAMED, |option| option.0).map(|option| option.1)
    }
    fn write(&self) -> String {
        format!("\"{}\"", self.name())
    }
    fn schema() -> Json {
        json!({ "enum": T::NAMED.iter().map(|(name, _)| *name).collect::<Json>() })
    }
}

/// A variant needs a word for an absent value, to undo what `[world]` gives.
impl<T: Codec> Codec for Option<T> {
    fn read(value: Value) -> Result<Self> {
        let word = value.node.get_ref().as_str().unwrap_or_default();
        let is_absent = ["default", "none"].iter().any(|known| known.eq_ignore_ascii_case(word));
        if is_absent { Ok(None) } else { T::read(value).map(Some) }
    }
    fn write(&self) -> String {
        self.as_ref().map_or_else(|| "\"default\"".to_owned(), T::write)
    }
    fn schema() -> Json {
        schema::any_of([T::schema(), json!({ "enum": ["default", "none"] })])
    }
}

fn write_list(items: &[impl Codec]) -> String {
    format!("[{}]", items.iter().map(Codec::write).collect::<Vec<_>>().join(", "))
}

impl<T: Codec> Codec for Vec<T> {
    fn read(value: Value) -> Result<Self> {
        let items = value.items().filter(|items| items.len() > 0);
        items.ok_or_else(|| value.expected("a list of one or more, in square brackets"))?.map(T::read).collect()
    }
    fn write(&self) -> String {
        write_list(self)
    }
    fn schema() -> Json {
        schema::list(T::schema())
    }
}

impl<T: Codec + Copy + Default, const N: usize> Codec for [T; N] {
    fn read(value: Value) -> Result<Self> {
        let Some(items) = value.items().filter(|items| items.len() == N) else {
            let too_many = value.items().is_some_and(|items| items.len() > N);
            return Err(not_numeric(value, &format!("a list of {N} numbers in square brackets"), too_many));
        };
        let mut numbers = [T::default(); N];
        for (number, item) in numbers.iter_mut().zip(items) {
            *number = T::read(item)?;
        }
        Ok(numbers)
    }
    fn write(&self) -> String {
        write_list(self)
    }
    fn schema() -> Json {
        schema::list_of(N, T::schema())
    }
}

macro_rules! codec_as_array {
    ($($vector:ty: $length:literal),+) => {$(
        impl Codec for $vector {
            fn read(value: Value) -> Result<Self> {
                Codec::read(value).map(Self::from_array)
            }
            fn write(&self) -> String {
                self.to_array().write()
            }
            fn schema() -> Json {
                <[f32; $length]>::schema()
            }
        }
    )+};
}
codec_as_array!(Vec3: 3, DVec3: 3, Quat: 4);
