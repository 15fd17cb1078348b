use std::fs;

use topple::scene::Scene;

use crate::scene::{BALL, SAMPLE, parse};

#[test]
fn a_saved_file_is_tidy_and_leaves_defaults_out() {
    let scene = parse(&format!("[world]\nrate = 60.0\n[[body]]\nfriction = 0.6\nposition = [0.0, 0.1, 2.0]\n{BALL}"));
    assert_eq!(
        scene.to_toml(),
        format!("version = 2\n\n[[body]]\nname = \"body-1\"\n{BALL}\nposition = [0, 0.1, 2]\n")
    );
}

#[test]
fn a_saved_scene_opens_whole_and_leaves_no_other_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved.toml");
    for scene in [parse(SAMPLE), Scene::default()] {
        scene.save(&path).unwrap();
        assert_eq!(Scene::load(&path), Ok(scene));
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_scene_that_would_not_open_is_not_saved_over_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kept.toml");
    fs::write(&path, SAMPLE).unwrap();
    let mut scene = parse(SAMPLE);
    scene.bodies[0].def.friction = f32::NAN;
    assert!(scene.save(&path).unwrap_err().to_string().contains("kept.toml: not saved: `friction`"));
    assert_eq!(fs::read_to_string(&path).unwrap(), SAMPLE);
}

#[cfg(unix)]
#[test]
fn saving_keeps_a_link_and_the_permissions_of_its_target() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let (target, link) = (folder.path().join("target.toml"), folder.path().join("link.toml"));
    fs::write(&target, "").unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&target, &link).unwrap();
    parse(SAMPLE).save(&link).unwrap();
    assert!(link.is_symlink());
    assert_eq!(Scene::load(&target), Ok(parse(SAMPLE)));
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}
