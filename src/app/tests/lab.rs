//! Variants side by side, rewinding and branching, lessons, replays and exports.

use super::*;
use crate::lab::{Measure, variant_color};
use crate::physics::{BodyKind, Solver};
use crate::scene::builtin;

impl Driver {
    fn wait_for_variants(&mut self, count: usize) {
        self.wait_until(|sandbox| sandbox.player.overview.lanes.len() == count);
        self.settle();
    }

    fn forked(scale: f32) -> Self {
        let mut driver = Self::playing(CUBES, scale);
        driver.click("Compare solvers");
        driver.wait_for_variants(4);
        driver
    }

    fn labels(&self) -> Vec<&str> {
        self.sandbox.player.overview.lanes.iter().map(|lane| lane.label.as_str()).collect()
    }

    fn positions(&self) -> Vec<Vec<DVec3>> {
        let lanes = self.sandbox.player.overview.lanes.iter();
        let moving = lanes.map(|lane| lane.bodies.iter().filter(|body| body.kind == BodyKind::Dynamic));
        moving.map(|bodies| bodies.map(|body| body.pose(1.0).position).collect()).collect()
    }

    /// Drags the timeline, which lies to the left of the clock, from its end by this many points.
    fn scrub_back(&mut self, points: f32) {
        let speed = self.find("1.00").unwrap().center();
        self.press_at(speed - vec2(170.0, 0.0));
        self.move_to(self.place - vec2(points, 0.0));
        self.set_button(false);
        self.wait_until(|_| true);
        self.settle();
    }

    fn saved(&mut self, name: &str) -> PathBuf {
        let path = self.folder.path().join(name);
        self.wait_until(|sandbox| sandbox.notices.0.iter().any(|notice| notice.text.ends_with(name)));
        path
    }
}

#[test]
fn two_clicks_show_four_solvers_and_a_throw_hits_all_and_the_run_rewinds_and_branches() {
    let mut driver = Driver::playing(builtin::find(builtin::OPENING).unwrap().text, 1.0);
    driver.click("Lessons");
    driver.click(builtin::find("four-solvers").unwrap().title);
    driver.wait_for_variants(4);
    driver.wait_until(|sandbox| sandbox.player.overview.records.len() > 30);
    let solvers: Vec<_> = driver.sandbox.player.overview.lanes.iter().map(|lane| lane.settings.solver).collect();
    assert!((1..4).all(|index| !solvers[..index].contains(&solvers[index])), "{solvers:?}");
    assert!(driver.composition().panes.rects.len() == 4 && driver.find("TREMBLING (JITTER)").is_some());
    let names = ["Soft step", "Sequential impulses", "Positions first (Verlet)", "All at once (global)"];
    assert!(names.iter().all(|name| driver.find_whole(name).is_some()));

    let standing = driver.positions();
    let by_height = |a: &usize, b: &usize| standing[0][*a].y.total_cmp(&standing[0][*b].y);
    let top = (0..standing[0].len()).max_by(by_height).unwrap();
    let ball = *standing[2].last().unwrap();
    let target = standing[2][top].with_y(0.35 * standing[2][top].y);
    // Lift the ball level with the tower's side, wheel it to the tower's depth, and swing it through.
    let (from, to) = (driver.place_in(2, ball), driver.place_in(2, target));
    let lifted = pos2(from.x, to.y);
    driver.press_at(from);
    driver.move_to(lifted);
    let hand = |sandbox: &Sandbox| sandbox.pointer.grab().unwrap().target;
    while (target - hand(&driver.sandbox)).as_vec3().dot(driver.orbit().camera().forward()) > 0.0 {
        driver.scroll(0.1);
    }
    let held = |sandbox: &Sandbox| sandbox.player.snapshot.bodies.last().unwrap().pose(1.0).position;
    driver.wait_until(|sandbox| held(sandbox).distance(hand(sandbox)) < 0.8);
    driver.settle();
    (1..=3).for_each(|part| driver.move_to(lifted.lerp(to, part as f32 / 8.0)));
    driver.place = lifted.lerp(to, 0.5);
    driver.set_button(false);
    let thrown_at = driver.sandbox.player.playback().step;
    driver.tap(Key::Space);
    driver.step(150);
    let fallen = driver.positions();
    assert!((0..4).all(|lane| fallen[lane][top].distance(standing[lane][top]) > 0.5), "{fallen:?}");

    let end = driver.sandbox.player.playback().end;
    driver.scrub_back(700.0);
    let past = driver.sandbox.player.playback().step;
    assert!(past < thrown_at && (0..4).all(|lane| driver.positions()[lane][top].distance(standing[lane][top]) < 0.2));
    driver.step((end - past) as usize);
    assert_eq!(driver.positions(), fallen, "with nothing changed, the run repeats");

    driver.scrub_back(700.0);
    driver.click_at(driver.composition().panes.rects[0].min + vec2(60.0, 25.0));
    ["Solver options", "Reuse pushes"].into_iter().for_each(|text| driver.click(text));
    driver.step((end - driver.sandbox.player.playback().step) as usize);
    let ghosts = &driver.sandbox.player.overview.ghosts;
    let ghost =
        ghosts[1].bodies.iter().filter(|body| body.kind == BodyKind::Dynamic).map(|body| body.pose(1.0).position);
    assert_eq!(ghost.collect::<Vec<_>>(), fallen[1], "the old run plays on");
    assert!(driver.positions()[1][top].distance(standing[1][top]) < 0.2, "nothing was thrown in the branch");
    assert!(driver.look().1.iter().any(|(_, is_ghost)| *is_ghost));
    driver.settle();
    driver.click("Dismiss ghost");
    driver.wait_until(|sandbox| sandbox.player.overview.ghosts.is_empty());
}

#[test]
fn the_body_under_the_cursor_is_picked_in_every_view_at_every_display_scale() {
    for scale in [1.0, 1.25, 2.0] {
        let mut driver = Driver::forked(scale);
        for (pane, (index, x)) in (0..4).flat_map(|pane| [(1, -3.0), (3, 3.0)].map(|body| (pane, body))) {
            driver.move_to(driver.place_in(pane, DVec3::new(x + 0.45, 0.5, 0.5)));
            assert_eq!(driver.sandbox.pointer.hovered(), Some(driver.id(index)), "view {pane} at scale {scale}");
            driver.move_to(driver.place_in(pane, DVec3::new(x, -0.05, 0.5)));
            assert_eq!(driver.sandbox.pointer.hovered(), None, "view {pane} at scale {scale}");
        }
    }
}

#[test]
fn a_drag_stays_with_its_view_and_a_spawn_happens_in_all() {
    let mut driver = Driver::forked(1.0);
    driver.press_at(driver.place_in(3, MIDDLE_CUBE));
    driver.move_to(driver.place_in(2, MIDDLE_CUBE));
    assert!(driver.sandbox.pointer.grab().unwrap().target.x < -4.0 && driver.sandbox.player.focus() == 3);
    driver.tap(Key::Escape);
    driver.set_button(false);
    driver.click("Spawn");
    driver.click_at(driver.place_in(1, DVec3::new(1.5, 0.0, 2.0)));
    driver.wait_until(|_| true);
    assert!(driver.positions().iter().all(|bodies| bodies[3].with_y(0.0).distance(DVec3::new(1.5, 0.0, 2.0)) < 0.05));
}

#[test]
fn variants_are_changed_removed_added_and_ended_one_at_a_time() {
    let mut driver = Driver::forked(1.0);
    assert_eq!(driver.labels(), ["auto", "impulse", "verlet", "spring"]);
    let second = driver.composition().panes.rects[1];
    driver.click_at(second.min + vec2(60.0, 25.0));
    ["Gravity and", "Rotation"].into_iter().for_each(|text| driver.click(text));
    driver.wait_until(|_| true);
    assert_eq!(driver.labels(), ["auto", "impulse rotation=false", "verlet", "spring"]);
    driver.settle();
    assert!(driver.find_whole("Pair by pair (impulse), rotation off").is_some());
    driver.click("Remove");
    driver.wait_for_variants(3);
    driver.click("Add");
    driver.wait_for_variants(4);
    assert_eq!(driver.labels(), ["auto", "verlet", "spring", "impulse"]);
    driver.click("End comparison");
    driver.wait_for_variants(1);
    let settings = driver.sandbox.player.snapshot.settings;
    assert_eq!((settings.solver, settings.sleep), (Solver::Impulse, true));
}

#[test]
fn ghosts_share_one_view_in_their_own_colours() {
    let variants = "variant = [{ label = 'a' }, { gravity = [0, 5, 0] }, { gravity = [0, 9, 0] }, { label = 'same' }]";
    let mut driver = Driver::playing(&format!("{variants}\n{CUBES}"), 1.0);
    driver.step(20);
    driver.click("Ghosts");
    let drawn = driver.look().1;
    let count = |variant| drawn.iter().filter(|look| **look == (variant_color(variant).0, variant > 0)).count();
    assert_eq!((driver.composition().panes.rects.len(), [0, 1, 2, 3].map(count)), (1, [3, 3, 3, 0]));
}

#[test]
fn equal_cost_gives_a_cheap_variant_more_work() {
    let variants = "variant = [{ solver = 'impulse', iterations = 1 }, { solver = 'impulse', iterations = 3000 }]";
    let mut driver = Driver::playing(&format!("{variants}\n{CUBES}"), 1.0);
    driver.click("Equal cost");
    driver.wait_until(|sandbox| sandbox.player.overview.lanes[0].settings.effective_iterations() > 1);
    assert_eq!(driver.sandbox.player.overview.lanes[1].settings.iterations, Some(3000));
}

#[test]
fn a_variant_that_blows_up_is_marked_and_the_scoreboard_chooses_the_plot() {
    let variants = "variant = [{ solver = 'impulse' }, { solver = 'spring', substeps = 1, stiffness = 1e9 }]";
    let mut driver = Driver::playing(&format!("world.sleep = false\n{variants}\n{CUBES}"), 1.0);
    driver.wait_until(|sandbox| sandbox.player.overview.lanes[1].divergence.is_some());
    driver.click("Straying");
    assert!(
        driver.find("Blew up (diverged)").is_some() && driver.sandbox.player.overview.lanes[0].divergence.is_none()
    );
    assert!(driver.sandbox.panels.measure == Measure::Drift && driver.find("STRAYING (DRIFT)").is_some());
}

#[test]
fn a_comma_steps_back_and_selecting_there_does_not_branch() {
    let mut driver = Driver::new();
    [Key::Space, Key::R].into_iter().for_each(|key| driver.tap(key));
    driver.step(2);
    for expected in [1, 0, 0] {
        driver.tap(Key::Comma);
        driver.wait_until(|_| true);
        assert_eq!((driver.sandbox.player.playback().step, driver.sandbox.player.playback().end), (expected, 2));
    }
    driver.click_at(driver.place_of(MIDDLE_CUBE));
    driver.wait_until(|_| true);
    assert_eq!((driver.sandbox.editor.selection.lead(), driver.sandbox.player.playback().end), (Some(driver.id(2)), 2));
}

#[test]
fn a_saved_replay_plays_the_same_when_dropped_and_an_altered_one_says_where_it_departs() {
    let mut driver = Driver::forked(1.0);
    driver.tap(Key::Space);
    driver.click("Shoot");
    driver.click_at(driver.place_in(0, MIDDLE_CUBE));
    driver.step(40);
    let (ending, end) = (driver.positions(), driver.sandbox.player.playback().end);
    ["File", "Save a replay"].into_iter().for_each(|text| driver.click(text));
    let path = driver.saved("run-1.replay");
    ["File", "Save the measures"].into_iter().for_each(|text| driver.click(text));
    let table = fs::read_to_string(driver.saved("measures-1.csv")).unwrap();
    assert!(table.lines().count() > 4 * 40 && table.contains("verlet") && table.contains("jitter"));

    drop_path(&mut driver, &path);
    driver.wait_until(|sandbox| sandbox.player.playback().step == 0);
    driver.step(end as usize);
    assert_eq!((driver.positions(), driver.sandbox.player.playback().departure), (ending, None));

    let mut altered = Replay::load(&path).unwrap();
    altered.set("gravity", "[0, 5, 0]").unwrap();
    altered.save(&path).unwrap();
    drop_path(&mut driver, &path);
    driver.wait_until(|sandbox| sandbox.player.playback().step == 0);
    driver.step(3);
    driver.settle();
    assert!(driver.texts().any(|(text, ..)| text.contains("departs") && text.contains("step 1")));
}

#[test]
fn every_lesson_opens_split_with_its_text_in_the_window() {
    for lesson in builtin::ALL.iter().filter(|scene| scene.is_lesson) {
        let mut driver = Driver::playing(lesson.text, 1.0);
        driver.tap(Key::Space);
        assert!(driver.composition().panes.rects.len() > 1 && driver.find("EXPECT").is_some(), "{}", lesson.name);
        for (text, rect, clip) in driver.texts().filter(|(text, ..)| text.len() > 20) {
            assert!(clip.expand(1.0).contains_rect(rect), "{}: `{text}` is cut off", lesson.name);
        }
    }
}

#[test]
fn variants_survive_any_size_of_window() {
    let mut driver = Driver::forked(1.0);
    for pixels in [vec2(1.0, 1.0), vec2(300.0, 40.0), vec2(720.0, 460.0), vec2(16_384.0, 2.0), vec2(1280.0, 720.0)] {
        driver.pixels = pixels;
        driver.move_to((0.7 * pixels).to_pos2());
        driver.scroll(1.0);
        driver.settle();
    }
    assert!(driver.orbit().camera().position.is_finite() && driver.find("Equal cost").is_some());
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_screenshot_and_a_clip_are_saved() {
    let mut driver = Driver::forked(1.0);
    driver.pixels = vec2(400.0, 300.0);
    driver.settle();
    driver.tap(Key::P);
    assert_eq!(image::image_dimensions(driver.saved("screenshot-1.png")).unwrap(), (400, 300));
    driver.tap(Key::C);
    (0..14).for_each(|_| driver.frame([]));
    driver.tap(Key::C);
    let file = fs::File::open(driver.saved("clip-1.gif")).unwrap();
    let delays: Vec<_> = gif::Decoder::new(file).unwrap().into_iter().map(|frame| frame.unwrap().delay).collect();
    assert_eq!(delays, [5; 5]);
}
