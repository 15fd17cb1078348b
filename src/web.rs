//! What `web/page/main.js` calls. It stands where the command line does on a desktop.

use std::path::{Path, PathBuf};

use wasm_bindgen::prelude::*;

use crate::app::{self, Home, Launch, Origin};
use crate::lab::{Replay, Run};
use crate::platform::window::report;
use crate::scene::builtin;

/// Opens the sandbox on the scene of a link, if there is one.
#[wasm_bindgen]
pub fn start(link: Option<String>) -> Result<(), JsError> {
    std::panic::set_hook(Box::new(|panic| report(&format!("it met a fault of its own, and {panic}"))));
    let path = Path::new(builtin::OPENING);
    let launch = Launch {
        replay: Replay::open(path)?,
        origin: Origin::at(path),
        link: link.map(PathBuf::from),
        home: Home::find(),
        quality: None,
        paused: false,
        save: None,
        record: None,
        exports: Some(PathBuf::new()),
    };
    Ok(app::open(launch, |_| ())?)
}

/// Plays the text of a replay with no window, as `topple check` does. Returns the step at which it departs from its
/// recording, or 0, and the milliseconds of a mean step.
#[wasm_bindgen]
pub fn check(text: &str) -> Result<Vec<f64>, JsError> {
    let replay = Replay::parse(text, "the replay")?;
    let mut run = Run::play(&replay, 1)?;
    run.set_measuring(false);
    run.set_budget(0);
    let start = web_time::Instant::now();
    (0..replay.steps()).for_each(|_| _ = run.step());
    Ok(vec![run.departure().unwrap_or(0) as f64, 1e3 * start.elapsed().as_secs_f64() / replay.steps() as f64])
}
