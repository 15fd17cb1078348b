//! Where the particles are kept: here, or on a device.

use std::sync::{Arc, OnceLock};

use super::device::Resident;
use super::particle::Particle;

#[derive(Default)]
pub(super) struct Store {
    /// While they are on a device, the last copy taken of them: what is left if the device is lost.
    host: Arc<Vec<Particle>>,
    resident: Option<Box<dyn Resident>>,
    /// A copy of what the device holds now, once something has asked for one.
    fresh: OnceLock<Arc<Vec<Particle>>>,
}

impl Store {
    pub fn read(&self) -> &Arc<Vec<Particle>> {
        let Some(resident) = &self.resident else { return &self.host };
        self.fresh.get_or_init(|| resident.download().map_or_else(|_| Arc::clone(&self.host), Arc::new))
    }

    /// Brings them back from the device.
    pub fn edit(&mut self) -> &mut Vec<Particle> {
        if self.resident.is_some() {
            *self = self.clone();
        }
        Arc::make_mut(&mut self.host)
    }

    pub fn resident(&self) -> Option<&dyn Resident> {
        self.resident.as_deref()
    }

    /// The particles on the device, about to change. `upload` is called if they are not there yet.
    pub fn lend<E>(
        &mut self,
        upload: impl FnOnce(&[Particle]) -> Result<Box<dyn Resident>, E>,
    ) -> Result<&mut dyn Resident, E> {
        if let Some(fresh) = self.fresh.take() {
            self.host = fresh;
        }
        let resident = match self.resident.take() {
            Some(resident) => resident,
            None => upload(&self.host)?,
        };
        Ok(self.resident.insert(resident).as_mut())
    }

    /// Goes back to the last copy.
    pub fn abandon_device(&mut self) {
        self.resident = None;
    }
}

/// A clone takes up no room on the device until it steps.
impl Clone for Store {
    fn clone(&self) -> Self {
        Self { host: Arc::clone(self.read()), ..Self::default() }
    }
}
