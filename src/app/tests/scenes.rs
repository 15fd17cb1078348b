//! Opening and saving scenes.

use std::sync::Arc;

use super::*;
use crate::app::AppError;
use crate::render::GpuError;

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        fs::read(&self.0).map_err(|error| error.to_string())
    }
}

pub(super) fn drop_path(driver: &mut Driver, path: &Path) {
    driver.frame_with(RawInput { dropped_files: vec![Arc::new(Dropped(path.into()))], ..RawInput::default() });
}

fn drop_file(driver: &mut Driver, path: &Path, text: &str) {
    fs::write(path, text).unwrap();
    drop_path(driver, path);
}

#[test]
fn a_dropped_mesh_lands_at_the_cursor_at_a_size_that_fits_and_a_bad_one_says_why() {
    let mut driver = Driver::new();
    let path = driver.folder.path().join("wedge.obj");
    let in_millimetres = "v 0 0 0\nv 900 0 0\nv 0 900 0\nv 0 0 900\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
    drop_file(&mut driver, &path, &in_millimetres.replace("f 2 3 4", "f 2 3 9"));
    driver.wait_until(|sandbox| !sandbox.notices.0.is_empty());
    assert!(driver.sandbox.notices.0[0].text.contains("wedge.obj") && driver.bodies().len() == 4);

    driver.move_to(driver.place_of(DVec3::new(-2.0, 0.0, 4.0)));
    driver.tap(Key::Space);
    drop_file(&mut driver, &path, in_millimetres);
    driver.wait_until(|sandbox| sandbox.player.snapshot.bodies.len() == 5 && !sandbox.document.files.is_loading());
    assert!(driver.bodies()[4].position.with_y(0.0).distance(DVec3::new(-2.0, 0.0, 4.0)) < 0.01);
    let [low, high] = driver.bodies()[4].shape.local_bounds();
    assert!((1.0..3.0).contains(&(high - low).max_element()) && driver.sandbox.title() == "Cubes");
    assert!(driver.sandbox.notices.0.iter().all(|notice| notice.text.starts_with("Added wedge")));
}

#[test]
fn a_bad_file_shows_its_error_and_the_scene_stays_until_a_good_one_is_dropped() {
    let mut driver = Driver::new();
    let path = driver.folder.path().join("ball.toml");
    let drop_ball = |driver: &mut Driver, radius: f32| {
        drop_file(driver, &path, &format!("[[body]]\nshape = {{ type = \"sphere\", radius = {radius} }}"));
    };

    drop_ball(&mut driver, -1.0);
    driver.wait_until(|sandbox| !sandbox.notices.0.is_empty());
    driver.settle();
    assert!(driver.texts().any(|(text, ..)| text.contains("ball.toml:2:") && text.contains("radius")));
    assert_eq!((driver.bodies().len(), &*driver.sandbox.title()), (4, "Cubes"));

    drop_ball(&mut driver, 1.0);
    driver.wait_until(|sandbox| sandbox.title() == "ball");
    assert_eq!((driver.bodies().len(), driver.sandbox.notices.0.len()), (1, 0));
}

#[test]
fn the_gallery_opens_a_scene_on_its_own_camera() {
    let mut driver = Driver::new();
    ["Scenes", "Motion", "Bullets"].into_iter().for_each(|text| driver.click(text));
    driver.wait_until(|sandbox| sandbox.title() == "Bullets");
    let bullets = Scene::load(Path::new("bullets")).unwrap();
    assert!(driver.orbit().view().position.distance(bullets.camera.unwrap().position) < 1e-3);
    assert_eq!((driver.bodies().len(), driver.sandbox.panels.dialog), (bullets.bodies.len(), None));
}

#[test]
fn a_failed_device_saves_the_scene_and_says_where() {
    let error = Driver::new().sandbox.rescue(GpuError::Failed("it was lost".into()).into(), &|_| ());
    let AppError::Rescued { path, .. } = &error else { panic!("{error}") };
    let saved = Scene::load(path).unwrap();
    fs::remove_file(path).unwrap();
    assert_eq!((&*saved.name, saved.bodies.len()), ("Cubes", 4));
    assert!(error.to_string().contains("it was lost") && error.to_string().contains(path.to_str().unwrap()));
}

#[test]
fn a_flood_of_news_neither_covers_the_view_nor_pushes_out_an_error() {
    let mut notices = crate::app::notices::Notices::default();
    notices.error("bad file".into());
    (0..1000).for_each(|number| notices.inform(format!("lost {number}"), 0.0));
    assert_eq!(notices.0.iter().map(|notice| &notice.text).collect::<Vec<_>>(), ["bad file", "lost 998", "lost 999"]);
    assert_eq!((notices.expire(60.0), notices.0.len()), (None, 1));
}
