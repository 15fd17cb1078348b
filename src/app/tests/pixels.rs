//! What reaches the screen, drawn to a texture by the code that draws the window.

use glam::UVec2;
use image::{Rgb, RgbImage};

use super::machines::{SHAPES, floating, hanging_from};
use super::*;
use crate::app::viewport::{Painter, UiFrame};
use crate::physics::{BodyKind, Mesh, Shape};
use crate::render::{Gpu, GpuError, Line, Offscreen, PixelRect, Renderer};
use crate::scene::{Color, SceneBody};

const SIZE: UVec2 = UVec2::new(320, 180);
const WHOLE: PixelRect = PixelRect { origin: UVec2::ZERO, size: SIZE };

/// The view alone, once for each viewport.
fn view(gpu: &Gpu, driver: &Driver, quality: Quality, lines: &[Line], viewports: &[PixelRect]) -> RgbImage {
    let (target, mut renderer) = (Offscreen::new(gpu, SIZE), Renderer::new(gpu, Offscreen::FORMAT, quality));
    for viewport in viewports {
        renderer.draw(gpu, driver.composition().picture(0, lines), &target.view, *viewport);
    }
    pollster::block_on(target.read(gpu)).unwrap()
}

fn painter(gpu: &Gpu) -> Painter {
    Painter::new(gpu, Offscreen::FORMAT, Renderer::new(gpu, Offscreen::FORMAT, Quality::Light))
}

/// Draws the views and the last frame's panels.
fn paint(gpu: &Gpu, painter: &mut Painter, target: &Offscreen, driver: &mut Driver) {
    let shapes = &driver.context.tessellate(driver.shapes.clone(), 1.0);
    let frame = UiFrame { shapes, textures: &mut driver.textures, pixels_per_point: 1.0 };
    painter.paint(gpu, &target.view, &driver.sandbox.viewport.composition, frame);
}

fn middle_pixel(gpu: &Gpu, scene: &str) -> [u8; 3] {
    let driver = Driver::playing(scene, 1.0);
    view(gpu, &driver, Quality::Light, &[], &[WHOLE])[(160, 90)].0
}

fn is_red([red, green, blue]: [u8; 3]) -> bool {
    red.saturating_sub(60) > green.max(blue)
}

#[test]
#[ignore = "needs a graphics adapter"]
fn every_shape_is_drawn_and_a_mesh_from_behind_too() {
    let gpu = Gpu::headless().unwrap();
    let facing_away =
        r#"{ type = "mesh", vertices = [[-1,-1,0], [1,-1,0], [0,1,0]], triangles = [[0,2,1]] }, kind = "static""#;
    for shape in SHAPES.into_iter().chain([facing_away]) {
        assert!(is_red(middle_pixel(&gpu, &floating(shape))), "{shape}");
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn every_joint_shows_against_the_sky() {
    let gpu = Gpu::headless().unwrap();
    for kind in ["ball", "hinge", "slider", "fixed"] {
        let axis = if matches!(kind, "hinge" | "slider") { ", axis = [1, 0, 0]" } else { "" };
        let [_, _, blue] = middle_pixel(&gpu, &hanging_from(&format!("type = '{kind}', anchor = [0, 3, 0]{axis}")));
        assert!(blue < 180, "{kind}: {blue}");
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_large_mesh_holds_up_no_frame_and_then_appears() {
    const SIDE: u32 = 200;
    let point = |index: u32| (Vec3::new((index % SIDE) as f32, (index / SIDE) as f32, 0.0) - 100.0) * 0.02;
    let cells = (0..SIDE * (SIDE - 1)).filter(|index| index % SIDE < SIDE - 1);
    let triangles = cells.flat_map(|a| [[a, a + 1, a + SIDE], [a + 1, a + SIDE + 1, a + SIDE]]).collect();
    let shape = Shape::Mesh(Mesh::new((0..SIDE * SIDE).map(point).collect(), triangles).unwrap());
    let def = BodyDef { kind: BodyKind::Static, ..BodyDef::new(shape).at(0.0, 0.5, 5.0) };
    let (gpu, mut driver) = (Gpu::headless().unwrap(), Driver::new());
    let sheet = SceneBody { color: Some(Color([224, 32, 32])), ..SceneBody::new("sheet", def) };
    driver.sandbox.player.simulation.apply(Command::Spawn(vec![sheet].into()));
    driver.wait_until(|_| true);

    let target = Offscreen::new(&gpu, SIZE);
    let mut renderer = Renderer::new(&gpu, Offscreen::FORMAT, Quality::Light).never_waiting();
    loop {
        renderer.draw(&gpu, driver.composition().picture(0, &[]), &target.view, WHOLE);
        assert_eq!(is_red(pollster::block_on(target.read(&gpu)).unwrap()[(135, 75)].0), !renderer.is_catching_up());
        if !renderer.is_catching_up() {
            break;
        }
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_new_window_asks_for_frames_until_every_view_has_its_patterns() {
    let gpu = Gpu::headless().unwrap();
    let mut driver = Driver::paused(&CUBES.replace("gap = 2", "gap = 2, material = 'wood'"));
    driver.tap(Key::V);
    driver.wait_until(|sandbox| sandbox.player.overview.is_split());
    let target = Offscreen::new(&gpu, UVec2::new(1280, 720));
    let mut staged = painter(&gpu).by_stages();
    let [panels, plain, whole, next] = [true, true, false, false].map(|wants_more| {
        paint(&gpu, &mut staged, &target, &mut driver);
        assert_eq!(staged.is_catching_up(), wants_more);
        pollster::block_on(target.read(&gpu)).unwrap()
    });
    assert!(panels != plain && plain != whole && whole == next);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn unlit_grey_is_the_same_in_the_view_and_the_overlay() {
    let (gpu, mut driver) = (Gpu::headless().unwrap(), Driver::new());
    let dot = Line { ends: [MIDDLE_CUBE; 2], width: 9.0, color: [128, 128, 128, 255] };
    for quality in [Quality::Full, Quality::Light] {
        let image = view(&gpu, &driver, quality, &[dot], &[WHOLE]);
        assert_eq!(image[(160, 90)], Rgb([128; 3]));
    }

    let patch =
        egui::Shape::rect_filled(Rect::from_min_size(Pos2::ZERO, Vec2::splat(20.0)), 0, egui::Color32::from_gray(128));
    driver.shapes = vec![ClippedShape::new(Rect::EVERYTHING, patch)];
    let target = Offscreen::new(&gpu, SIZE);
    paint(&gpu, &mut painter(&gpu), &target, &mut driver);
    assert_eq!(pollster::block_on(target.read(&gpu)).unwrap()[(10, 10)], Rgb([128; 3]));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_second_viewport_leaves_the_first_alone() {
    let gpu = Gpu::headless().unwrap();
    let halves = [0, 160].map(|x| PixelRect { origin: UVec2::new(x, 0), size: UVec2::new(160, 180) });
    let image = view(&gpu, &Driver::new(), Quality::Full, &[], &halves);
    for y in [5, 90, 170] {
        let (left, right) = (image[(80, y)].0, image[(240, y)].0);
        assert_ne!(left, [0; 3]);
        assert!(left.iter().zip(right).all(|(left, right)| left.abs_diff(right) <= 2), "{left:?} {right:?}");
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn hovering_selecting_and_sleeping_each_change_how_a_body_looks() {
    let (gpu, mut driver) = (Gpu::headless().unwrap(), Driver::new());
    let look = |driver: &Driver| view(&gpu, driver, Quality::Light, &[], &[WHOLE])[(160, 90)];
    driver.wait_until(|sandbox| sandbox.player.playback().at_rest);
    let asleep = look(&driver);
    [Key::Space, Key::R].into_iter().for_each(|key| driver.tap(key));
    driver.wait_until(|_| true);
    let awake = look(&driver);
    driver.move_to(driver.place_of(MIDDLE_CUBE));
    let hovered = look(&driver);
    driver.click_at(driver.place);
    let looks = [asleep, awake, hovered, look(&driver)];
    assert!(looks.windows(2).all(|pair| pair[0] != pair[1]), "{looks:?}");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_gallery_gets_a_picture_of_every_scene() {
    let mut driver = Driver::new();
    driver.sandbox.thumbnails.start(&driver.context, false);
    let start = Instant::now();
    while driver.sandbox.thumbnails.ready().len() < crate::scene::builtin::ALL.len() {
        assert!(start.elapsed() < Duration::from_secs(300), "the pictures never came");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_lost_device_is_an_error_and_not_a_panic() {
    let (gpu, mut driver) = (Gpu::headless().unwrap(), Driver::new());
    let (target, mut painter) = (Offscreen::new(&gpu, SIZE), painter(&gpu));
    gpu.device.destroy();
    let painted = gpu.guard(|| paint(&gpu, &mut painter, &target, &mut driver));
    assert!(matches!(painted, Err(GpuError::Failed(_))));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_crowd_looks_the_same_whatever_was_drawn_before() {
    let crowd = |rows: u32| {
        let grid = format!("[40, 1, {rows}], gap = 0.2, kind = 'static'");
        Driver::playing(&CUBES.replace("[3, 1, 1], gap = 2", &grid), 1.0)
    };
    let (gpu, [few, many]) = (Gpu::headless().unwrap(), [15, 40].map(crowd));
    let (target, mut renderer) = (Offscreen::new(&gpu, SIZE), Renderer::new(&gpu, Offscreen::FORMAT, Quality::Light));
    for driver in [&few, &many, &many, &few] {
        renderer.draw(&gpu, driver.composition().picture(0, &[]), &target.view, WHOLE);
        assert!(pollster::block_on(target.read(&gpu)).unwrap() == view(&gpu, driver, Quality::Light, &[], &[WHOLE]));
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_new_device_draws_the_same_frame_as_the_one_that_was_lost() {
    let mut driver = Driver::paused(CUBES);
    let mut log = crate::app::viewport::TextureLog::default();
    log.note(&driver.textures);
    let mut draw = |gpu: &Gpu, mut painter: Painter| {
        let target = Offscreen::new(gpu, UVec2::new(1280, 720));
        gpu.guard(|| paint(gpu, &mut painter, &target, &mut driver)).and_then(|()| pollster::block_on(target.read(gpu)))
    };
    let lost = Gpu::headless().unwrap();
    let (before, spare) = (draw(&lost, painter(&lost)).unwrap(), painter(&lost));
    lost.device.destroy();
    assert!(draw(&lost, spare).is_err());

    let gpu = Gpu::headless().unwrap();
    assert!(draw(&gpu, painter(&gpu)).unwrap() != before, "egui does not send its textures again");
    let mut restored = painter(&gpu);
    restored.restore(&gpu, &log);
    assert!(draw(&gpu, restored).unwrap() == before);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn still_water_is_drawn_inside_a_boat_only_once_it_has_flooded() {
    let gpu = Gpu::headless().unwrap();
    for (mass, is_dry) in [(300, true), (700, false)] {
        let mut driver = Driver::paused(&format!(
            "camera = {{ position = [0, 3, 0.1], target = [0, 0, 0] }}
            water = [{{ size = [9, 4, 9], position = [0, -2, 0], color = '#0040ff' }}]
            [[body]]
            mass = {mass}
            color = '#ff0000'
            position = [0, -0.3, 0]
            shape = {{ type = 'compound', parts = [
                {{ type = 'box', size = [1, 0.02, 1], position = [0, 0.01, 0] }},
                {{ type = 'box', size = [0.02, 0.5, 1], position = [-0.49, 0.25, 0] }},
                {{ type = 'box', size = [0.02, 0.5, 1], position = [0.49, 0.25, 0] }},
                {{ type = 'box', size = [1, 0.5, 0.02], position = [0, 0.25, -0.49] }},
                {{ type = 'box', size = [1, 0.5, 0.02], position = [0, 0.25, 0.49] }},
            ] }}"
        ));
        driver.run_for(40);
        for quality in [Quality::Light, Quality::Full] {
            let [red, _, blue] = view(&gpu, &driver, quality, &[], &[WHOLE])[(160, 90)].0;
            assert_eq!(red > 150 && red / 2 > blue, is_dry, "{mass} kg: {red} and {blue}");
        }
    }
}
