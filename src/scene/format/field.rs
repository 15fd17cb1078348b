//! How each type of value is spelled.

use std::fmt::{Debug, Write};
use std::str::FromStr;

use glam::{DVec3, Quat, Vec3};
use serde_json::json;
use toml::de::DeValue;

use super::syntax::{DECIMAL_COMMA, has_decimal_comma};
use super::{Fault, Json, Read, Value, schema};
use crate::physics::Choice;
use crate::scene::Color;

/// A type that can stand to the right of `=`. Reading what was written gives the same bits.
pub(super) trait Field: Sized {
    fn read(value: Value) -> Read<Self>;
    fn write(&self) -> String;
    fn schema() -> Json;
}

/// The fault for a value that should have been made of numbers.
fn not_numeric(value: Value, wanted: &str, suspect_commas: bool) -> Fault {
    let mut fault = value.expected(wanted);
    if suspect_commas && has_decimal_comma(value.source()) {
        fault.cause.extend(["; ", DECIMAL_COMMA]);
    }
    fault
}

/// Parses straight to `T`: going through `f64` would round an `f32` twice.
fn read_real<T: FromStr + Into<f64> + Copy>(value: Value) -> Read<T> {
    let number = match value.node.get_ref() {
        DeValue::Float(float) => float.as_str().parse::<T>().ok(),
        DeValue::Integer(integer) if integer.radix() == 10 => integer.as_str().parse().ok(),
        DeValue::Integer(_) => u64::read(value)?.to_string().parse().ok(),
        other => return Err(not_numeric(value, "a number", other.is_str())),
    };
    match number {
        Some(number) if number.into().is_finite() => Ok(number),
        _ if value.source().ends_with("nan") => Err(value.invalid("must be a finite number, but is NaN")),
        _ if value.source().ends_with("inf") => Err(value.expected("a finite number")),
        _ => Err(value.invalid("is too large a number")),
    }
}

/// The shortest digits that read back exactly, without a needless `.0`.
fn write_real(number: impl Debug) -> String {
    let text = format!("{number:?}").to_lowercase();
    text.strip_suffix(".0").filter(|whole| *whole != "-0").unwrap_or(&text).to_owned()
}

impl Field for f32 {
    fn read(value: Value) -> Read<Self> {
        read_real(value)
    }
    fn write(&self) -> String {
        write_real(self)
    }
    fn schema() -> Json {
        json!({ "type": "number" })
    }
}

impl Field for f64 {
    fn read(value: Value) -> Read<Self> {
        read_real(value)
    }
    fn write(&self) -> String {
        write_real(self)
    }
    fn schema() -> Json {
        f32::schema()
    }
}

impl Field for u64 {
    fn read(value: Value) -> Read<Self> {
        let digits = match value.node.get_ref() {
            DeValue::Integer(integer) => Some((integer.as_str(), integer.radix())),
            DeValue::Float(float) => float.as_str().strip_suffix(".0").map(|whole| (whole, 10)),
            _ => None,
        };
        let (digits, radix) = digits.ok_or_else(|| value.expected("a whole number"))?;
        Self::from_str_radix(digits, radix).map_err(|_| {
            value.invalid(if digits.starts_with('-') { "must not be negative" } else { "is too large a number" })
        })
    }
    fn write(&self) -> String {
        self.to_string()
    }
    fn schema() -> Json {
        json!({ "type": "integer", "minimum": 0 })
    }
}

impl Field for u32 {
    fn read(value: Value) -> Read<Self> {
        u64::read(value)?.try_into().map_err(|_| value.invalid("is too large a number"))
    }
    fn write(&self) -> String {
        self.to_string()
    }
    fn schema() -> Json {
        u64::schema()
    }
}

impl Field for i32 {
    fn read(value: Value) -> Read<Self> {
        let integer = value.node.get_ref().as_integer().ok_or_else(|| value.expected("a whole number"))?;
        Self::from_str_radix(integer.as_str(), integer.radix()).map_err(|_| value.invalid("is too large a number"))
    }
    fn write(&self) -> String {
        self.to_string()
    }
    fn schema() -> Json {
        json!({ "type": "integer" })
    }
}

impl Field for bool {
    fn read(value: Value) -> Read<Self> {
        let node = value.node.get_ref();
        let spelled = || node.as_str()?.to_lowercase().parse().ok();
        node.as_bool().or_else(spelled).ok_or_else(|| value.expected("true or false"))
    }
    fn write(&self) -> String {
        self.to_string()
    }
    fn schema() -> Json {
        json!({ "type": "boolean" })
    }
}

impl Field for String {
    fn read(value: Value) -> Read<Self> {
        value.node.get_ref().as_str().map(str::to_owned).ok_or_else(|| value.expected("text in quotes"))
    }
    /// Always one line in double quotes, which no change of line endings can alter.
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

impl Field for Color {
    fn read(value: Value) -> Read<Self> {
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

impl<T: Choice> Field for T {
    fn read(value: Value) -> Read<Self> {
        value.choose(T::NAMED, |option| option.0).map(|option| option.1)
    }
    fn write(&self) -> String {
        format!("\"{}\"", self.name())
    }
    fn schema() -> Json {
        json!({ "enum": T::NAMED.iter().map(|(name, _)| *name).collect::<Json>() })
    }
}

/// For a value that may be absent. A variant needs a word for that, to undo what `[world]` gives.
impl<T: Field> Field for Option<T> {
    fn read(value: Value) -> Read<Self> {
        let word = value.node.get_ref().as_str().unwrap_or_default();
        if ["default", "none"].iter().any(|known| known.eq_ignore_ascii_case(word)) {
            Ok(None)
        } else {
            T::read(value).map(Some)
        }
    }
    fn write(&self) -> String {
        self.as_ref().map_or_else(|| "\"default\"".to_owned(), T::write)
    }
    fn schema() -> Json {
        schema::any_of([T::schema(), json!({ "enum": ["default", "none"] })])
    }
}

fn write_list(items: &[impl Field]) -> String {
    format!("[{}]", items.iter().map(Field::write).collect::<Vec<_>>().join(", "))
}

impl<T: Field> Field for Vec<T> {
    fn read(value: Value) -> Read<Self> {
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

impl<T: Field + Copy + Default, const N: usize> Field for [T; N] {
    fn read(value: Value) -> Read<Self> {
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

macro_rules! spelled_as_array {
    ($($vector:ty: $length:literal),+) => {$(
        impl Field for $vector {
            fn read(value: Value) -> Read<Self> {
                Field::read(value).map(Self::from_array)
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
spelled_as_array!(Vec3: 3, DVec3: 3, Quat: 4);
