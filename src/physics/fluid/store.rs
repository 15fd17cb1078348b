//! Where the particles are kept: here, or on a device.

use std::sync::{Arc, OnceLock};

use super::device::{Device, Fault, Report, Resident};
use super::particle::Particle;

/// The particles on a device are copied back in case it is lost, at a mean of this many a step.
const COPIED_PER_STEP: usize = 20_000;

type Work<'a> = dyn FnMut(&mut dyn Resident) -> Result<Report, Fault> + 'a;

#[derive(Default)]
pub(super) struct Store {
    /// While they are on a device, the last copy taken of them: what is left if the device is lost.
    host: Arc<Vec<Particle>>,
    /// The steps that the device has taken since then.
    age: u32,
    resident: Option<Box<dyn Resident>>,
    /// A copy of what the device holds now, once something has asked for one. A failure is kept for the next step.
    fresh: OnceLock<Result<Arc<Vec<Particle>>, Fault>>,
}

impl Store {
    pub fn read(&self) -> &Arc<Vec<Particle>> {
        let Some(resident) = &self.resident else { return &self.host };
        self.fresh.get_or_init(|| resident.download().map(Arc::new)).as_ref().unwrap_or(&self.host)
    }

    fn bring_back(&mut self) {
        if self.resident.is_some() {
            *self = self.clone();
        }
    }

    pub fn edit(&mut self) -> &mut Vec<Particle> {
        self.bring_back();
        Arc::make_mut(&mut self.host)
    }

    pub fn resident(&self) -> Option<&dyn Resident> {
        self.resident.as_deref()
    }

    fn fault(&self) -> Option<&Fault> {
        self.fresh.get()?.as_ref().err()
    }

    /// Has `work` take a step on the device, if there is one. The particles are uploaded if they are not there yet.
    pub fn step(&mut self, device: Option<&dyn Device>, work: &mut Work) -> Result<Option<Report>, Fault> {
        // The window may have opened another device since the last step.
        if self.resident().is_some_and(|resident| !device.is_some_and(|device| resident.is_on(device))) {
            self.bring_back();
        }
        self.fault().cloned().map_or(Ok(()), Err)?;
        let Some(device) = device else { return Ok(None) };
        if let Some(fresh) = self.fresh.take() {
            self.host = fresh?;
            self.age = 0;
        }
        let resident = self.resident.take().map_or_else(|| device.upload(&self.host), Ok)?;
        let report = work(self.resident.insert(resident).as_mut())?;
        self.age += 1;
        if self.age as usize * COPIED_PER_STEP >= self.host.len() {
            self.read();
        }
        Ok(Some(report))
    }

    /// Goes back to the last copy, and returns by how many steps.
    pub fn abandon_device(&mut self) -> u32 {
        (self.resident, self.fresh) = (None, OnceLock::new());
        std::mem::take(&mut self.age)
    }
}

/// A clone takes up no room on the device until it steps.
impl Clone for Store {
    fn clone(&self) -> Self {
        let host = Arc::clone(self.read());
        match self.fault() {
            None => Self { host, ..Self::default() },
            Some(fault) => Self { host, age: self.age, resident: None, fresh: Err(fault.clone()).into() },
        }
    }
}
