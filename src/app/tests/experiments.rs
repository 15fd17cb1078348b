//! The instruments, used as a class would use them.

use super::documents::Workspace;
use super::*;
use crate::app::document::{ExportKind, Source};
use crate::scene::{Aid, Quantity, builtin};

impl Driver {
    fn classroom(name: &str) -> Self {
        let mut driver = Self::paused(builtin::find(name).unwrap().text);
        driver.catch_up();
        driver
    }

    /// Many steps at once, with no frame between them.
    fn skip(&mut self, steps: u32) {
        self.sandbox.player.simulation.call(move |run| (0..steps).for_each(|_| drop(run.step())));
        self.catch_up();
    }

    fn slide(&mut self, name: &str, value: f64) {
        self.perform(Action::Edit(EditAction::Slide(name.to_owned(), value)));
        self.catch_up();
    }

    fn exported(&mut self, kind: ExportKind) -> String {
        self.perform(Action::Export(kind));
        self.sandbox.document.files.finish_writing();
        fs::read_to_string(self.folder.path().join(kind.file_name().replace('.', "-1."))).unwrap()
    }

    /// The number that follows the start of a text.
    fn number_after(&self, start: &str) -> f64 {
        let rest =
            self.texts().find_map(|(text, ..)| text.strip_prefix(start)).unwrap_or_else(|| panic!("no `{start}`"));
        rest.split_whitespace().next().unwrap().parse().unwrap()
    }

    /// Selects a thing, and clicks the last button of a row of its state.
    fn plot(&mut self, thing: &str, row: &str, is_vector: bool) {
        self.select(thing);
        self.press_all(&["State"]);
        self.click_at(self.find(row).unwrap().left_center() + vec2(190.0, if is_vector { 17.0 } else { 0.0 }));
        self.catch_up();
    }

    fn curve(&self, probe: &str) -> Vec<f64> {
        self.sandbox.player.overview.readings.curve(probe, None, 0, 0.0..=1e9).iter().map(|[_, value]| *value).collect()
    }
}

#[test]
fn a_slider_restarts_the_run_and_each_trial_is_noted_beside_its_formula() {
    let mut driver = Driver::classroom("pendulum");
    for length in ["0.5", "2"] {
        driver.fill("Length", &[length]);
        assert_eq!(driver.sandbox.player.playback().step, 0);
        driver.skip(400);
    }
    driver.slide("gravity", 2.4525);
    driver.skip(800);
    let table = driver.exported(ExportKind::Trials);
    let header = "\u{feff}length (m),angle (°),mass (kg),gravity (m/s²),Period (s),\"Period, predicted (s)\"";
    assert_eq!(table.lines().next(), Some(header));
    let periods = table.lines().skip(1).map(|row| row.split(',').nth(4).unwrap().parse::<f64>().unwrap());
    assert_eq!(periods.map(|period| (100.0 * period).round()).collect::<Vec<_>>(), [142.0, 285.0, 570.0]);
    assert!(!driver.sandbox.is_unsaved() && driver.sandbox.player.overview.earlier_readings.end() > 6.0);
}

#[test]
fn trials_outlast_changes_to_the_setup_and_a_run_that_is_cut_short_is_none() {
    let mut driver = Driver::paused(
        "body = [{ name = 'ball', shape = { type = 'sphere', radius = 0.1 }, velocity = [3, 4, 0] }]
         probe = [{ quantity = 'y', of = 'ball' }]
         slider = [{ sets = 'speed', of = 'ball', range = [0, 20] }]
         result = [{ probe = 'ball y', take = 'most', formula = '(0.8 * speed)^2 / (2 * g) + 0 * sin({speed})' }]",
    );
    for (speed, steps) in [(15.0, 30), (0.0, 0), (5.0, 60), (10.0, 60)] {
        driver.slide("speed", speed);
        driver.skip(steps);
    }
    driver.pixels.y = 1400.0;
    driver.press_all(&["Experiment", "Set up the experiment"]);
    for name in ["sin", "g", "launch speed", "v"] {
        driver.click_at(driver.field("Range", 0) - vec2(0.0, 26.0));
        driver.enter(name);
    }
    assert_eq!(driver.design().instruments.results[0].formula, "(0.8 * v)^2 / (2 * g) + 0 * sin(v)");
    let first = driver.texts().find(|(text, ..)| *text == "Remove").unwrap().1;
    driver.click_at(first.center());
    driver.catch_up();
    assert!(driver.design().instruments.sliders.is_empty());
    driver.ctrl(Key::Z);
    let table = driver.exported(ExportKind::Trials);
    let rows = table.lines().skip(1).map(|row| Vec::from_iter(row.split(',').map(|it| it.parse::<f64>().unwrap())));
    let rows: Vec<_> = rows.map(|row| (row[0], (row[1] / row[2] - 1.0).abs() < 0.01)).collect();
    assert_eq!(rows, [(5.0, true), (10.0, true)]);
}

#[test]
fn a_tap_within_one_slow_frame_moves_a_slider() {
    let mut driver = Driver::classroom("pendulum");
    driver.move_to(driver.find_whole("Length").unwrap().left_center() + vec2(215.0, 18.0));
    driver.frame([true, false].map(|pressed| driver.button_event(PointerButton::Primary, pressed)));
    driver.catch_up();
    assert!(driver.sandbox.notebook.values[0] > 1.9);
}

#[test]
fn two_clicks_near_two_peaks_give_the_period() {
    let mut driver = Driver::classroom("pendulum");
    driver.skip(290);
    let tick =
        |text: &str| driver.texts().find(|(own, rect, _)| *own == text && rect.top() > 560.0).unwrap().1.center().x;
    let top = driver.find_whole("Axes").unwrap().bottom() + 16.0;
    for x in [tick("2") + 5.0, tick("4") - 4.0] {
        driver.click_at(pos2(x, top));
    }
    assert!((driver.number_after("Δ ") - 2.0147).abs() < 0.002);
}

#[test]
fn a_new_plot_has_its_past_and_outlasts_a_deletion_an_undo_and_a_restart() {
    let mut driver = Driver::workshop_after(20);
    driver.plot("crate", "Speed (m/s)", false);
    assert!(driver.find("Data…").is_some() && (driver.curve("crate speed")[20] - 9.81 / 3.0).abs() < 1e-3);
    driver.tap(Key::Delete);
    driver.run_for(3);
    assert!(driver.design().instruments.probes.is_empty());
    driver.ctrl(Key::Z);
    driver.run_for(2);
    let is_read: Vec<_> = driver.curve("crate speed").iter().map(|value| value.is_finite()).collect();
    assert_eq!(is_read, [&[true; 21][..], &[false; 3], &[true; 2]].concat());
    // The bodies after the floor get other tags.
    driver.delete("floor");
    driver.tap(Key::R);
    driver.run_for(6);
    assert!((driver.curve("crate speed")[6] - 0.981).abs() < 1e-4);
    (0..2).for_each(|_| driver.ctrl(Key::Z));
    assert!(driver.find("Data…").is_none());
}

#[test]
fn readings_go_to_a_spreadsheet_with_their_units_for_each_variant_and_a_name_stays_text() {
    let mut driver = Driver::paused(&format!("{WORKSHOP}[[probe]]\nname = '=cmd'\nof = 'crate'\nquantity = 'ay'"));
    driver.tap(Key::V);
    driver.run_for(3);
    let table = driver.exported(ExportKind::Readings);
    let mut reader = csv::Reader::from_reader(table.as_bytes());
    let header = reader.headers().unwrap().clone();
    assert!(
        &header[0] == "time (s)" && header.iter().skip(1).all(|it| it.starts_with("'=cmd, ") && it.ends_with("(m/s²)"))
    );
    let last: Vec<f64> = reader.records().nth(3).unwrap().unwrap().iter().map(|cell| cell.parse().unwrap()).collect();
    assert!(
        last.len() == 5 && last[0] == 0.05 && last[1..].iter().all(|value| (value + 9.81).abs() < 0.01),
        "{last:?}"
    );
}

#[test]
fn the_forces_on_a_block_are_labelled_in_newtons_before_and_after_it_slips() {
    let mut driver = Driver::classroom("incline");
    for degrees in [20.0, 35.0f64] {
        driver.slide("angle", degrees);
        driver.skip(20);
        let (sin, cos) = degrees.to_radians().sin_cos();
        let shown =
            ["Weight", "Normal, ramp", "Friction, ramp", "Sum"].map(|name| driver.number_after(&format!("{name}  ")));
        let expected = [1.0, cos, sin.min(0.5 * cos), (sin - 0.5 * cos).max(0.0)];
        assert!(shown.iter().zip(expected).all(|(shown, share)| (shown - 19.62 * share).abs() < 0.02), "{shown:?}");
    }
}

#[test]
fn a_ruler_and_a_protractor_snap_to_bodies_and_a_flat_view_picks_what_it_shows() {
    let mut driver = Driver::paused(CUBES);
    driver.press_all(&["View", "Front", "Measure"]);
    let [near, far] = [0.5, -50.0].map(|z| driver.place_of(DVec3::new(3.0, 1.0, z)));
    assert!(near.distance(far) < 0.01);
    let click = |driver: &mut Driver, x, y| driver.click_at(driver.place_of(DVec3::new(x, y, 0.0)) + vec2(4.0, -5.0));
    click(&mut driver, -3.0, 0.5);
    click(&mut driver, 3.0, 0.5);
    driver.press_all(&["Protractor"]);
    [(0.5, 0.0), (-0.5, 0.0), (0.0, 0.5)].into_iter().for_each(|(x, y)| click(&mut driver, x, y));
    assert!(driver.find_whole("6 m").is_some() && driver.find_whole("45.0°").is_some());
    driver.press_all(&["Top", "Arrange"]);
    driver.click_on(DVec3::new(3.3, 0.0, 0.3));
    assert_eq!(driver.sandbox.editor.selection.lead(), Some(driver.id(3)));
}

#[test]
fn a_launch_is_set_by_its_speed_and_angles_in_any_order() {
    let mut driver = Driver::selecting("crate");
    driver.press_all(&["Motion"]);
    for (label, value) in [("Elevation", "30"), ("Heading", "90"), ("Speed", "8")] {
        driver.fill(label, &[value]);
    }
    assert!(body(&driver.design(), "crate").def.velocity.distance(Vec3::new(0.0, 4.0, -48f32.sqrt())) < 1e-4);
}

#[test]
fn a_teacher_sets_up_an_experiment_and_it_opens_again_with_its_graphs_and_its_view() {
    let workspace = Workspace::new();
    let mut driver = workspace.open();
    driver.plot("shoulder", "Coordinate (rad)", false);
    driver.plot("crate", "Position (m)", true);
    driver.press_all(&["View", "Side", "Experiment", "Grid", "Set up the experiment", "Add a slider…", "Height (y)"]);
    driver.pixels.y = 1400.0;
    driver.catch_up();
    driver.press_all(&["Add a result"]);
    driver.fill("Formula", &["sqrt(2 * y / g)"]);
    driver.ctrl(Key::S);
    let saved = Scene::load(&workspace.path).unwrap();
    let instruments = &saved.instruments;
    assert_eq!(
        Vec::from_iter(instruments.probes.iter().map(|probe| probe.quantity)),
        [Quantity::Coordinate, Quantity::Z]
    );
    assert_eq!((instruments.graphs.len(), &instruments.show[..]), (2, &[Aid::Grid][..]));
    assert!(
        (saved.predict(&instruments.results[0]).unwrap() - 0.7821).abs() < 1e-3
            && workspace.text().contains("# keep this")
    );

    let side = driver.orbit().side();
    driver.perform(Action::Open(Source::Blank));
    driver.catch_up();
    assert!(driver.find("Data…").is_none() && driver.orbit().side().is_none());
    driver.perform(Action::Open(Source::File(workspace.path.clone())));
    driver.catch_up();
    assert!(
        side.is_some()
            && driver.orbit().side() == side
            && driver.find("Data…").is_some()
            && driver.find("Predicted").is_some()
    );
}
