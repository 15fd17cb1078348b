//! A scene's bodies by name, for the joints and pins that refer to them.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::tree::advise_nearest;
use super::{Field, Read, Value};
use crate::scene::SceneBody;
use crate::scene::error::quote;

pub(super) struct Roll<'a> {
    pub bodies: &'a [SceneBody],
    /// Most large scenes never ask.
    places: OnceCell<HashMap<&'a str, usize>>,
}

impl<'a> Roll<'a> {
    pub fn new(bodies: &'a [SceneBody]) -> Self {
        Self { bodies, places: OnceCell::new() }
    }

    /// The place of the body that `value` names.
    pub fn find(&self, value: Value) -> Read<usize> {
        let (name, names) = (String::read(value)?, self.bodies.iter().map(|body| body.name.as_str()));
        let place = self.places.get_or_init(|| names.clone().zip(0..).collect()).get(name.as_str()).copied();
        place.ok_or_else(|| value.fault(format!("unknown body {}{}", quote(&name), advise_nearest(&name, names))))
    }
}
