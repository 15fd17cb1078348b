//! Sharing a scene as a link, and opening one.

use super::*;
use crate::app::document::{Answer, Question, Source};

impl Driver {
    fn share(&mut self) -> String {
        self.clipboard.clear();
        self.perform(Action::Share);
        self.catch_up();
        self.clipboard.clone()
    }

    fn following(link: &str) -> Self {
        Self::launch(Scene::parse(CUBES, "scene").unwrap(), 1.0, |launch| {
            (launch.link, launch.paused) = (Some(link.into()), true)
        })
    }
}

#[test]
fn a_link_holds_the_edited_scene_and_the_triangles_of_its_mesh_file() {
    let folder = tempfile::tempdir().unwrap();
    let mesh = folder.path().join("wedge.obj");
    fs::write(&mesh, "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n").unwrap();
    let shape = format!("shape = {{ type = 'mesh', file = '{}' }}", mesh.display());
    let mut sender = Driver::paused(&format!("[[body]]\nname = 'wedge'\n{shape}"));
    sender.select("wedge");
    sender.ctrl(Key::D);
    let link = sender.share();
    folder.close().unwrap();

    let mut receiver = Driver::following(&link);
    assert_eq!((receiver.bodies().len(), receiver.bodies()), (2, sender.bodies()));
    assert!(receiver.sandbox.notices.0.is_empty() && !receiver.sandbox.is_unsaved());
    assert_eq!(receiver.share(), link);
}

#[test]
fn a_built_in_scene_is_shared_by_its_name() {
    let mut driver = Driver::paused(CUBES);
    driver.perform(Action::Open(Source::Builtin(crate::scene::builtin::find("bullets").unwrap())));
    driver.wait_until(|sandbox| sandbox.title() == "Bullets");
    assert!(driver.share().ends_with("#scene=bullets"), "{}", driver.clipboard);
}

#[test]
fn a_bad_link_leaves_the_opening_scene_and_a_good_one_asks_before_it_replaces_work() {
    let mut driver = Driver::following("topple:#data=H4sIAAAA");
    assert!(driver.sandbox.title() == "Cubes" && driver.find("the link: it is damaged").is_some());
    driver.ctrl(Key::A);
    driver.tap(Key::Delete);

    driver.frame([Event::Paste("topple:#scene=nothing".into())]);
    driver.catch_up();
    assert!(driver.find("the link: there is no built-in").is_some() && driver.sandbox.document.question.is_none());
    driver.frame([Event::Paste("https://example.org/#scene=bullets".into())]);
    driver.catch_up();
    assert!(matches!(driver.sandbox.document.question, Some(Question::Unsaved(_))) && driver.sandbox.is_unsaved());
    driver.perform(Action::Answer(Answer::Discard));
    assert_eq!((&*driver.sandbox.title(), &*driver.sandbox.document.origin.fragment), ("Bullets", "scene=bullets"));
}

#[test]
fn a_scene_too_big_for_a_link_is_offered_as_a_file() {
    let mut random = fastrand::Rng::with_seed(1);
    let noise: String = (0..40_000).map(|_| random.alphanumeric()).collect();
    let mut driver = Driver::paused(&format!("{CUBES}\n# {noise}"));
    assert!(driver.share().is_empty() && driver.find("Too big for a link").is_some());
    driver.perform(Action::Answer(Answer::Save));
    driver.sandbox.document.files.finish_writing();
    assert_eq!(Scene::load(&driver.folder.path().join("shared.toml")).unwrap().bodies.len(), 4);
}
