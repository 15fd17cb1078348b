//! Mesh files whose coordinates are far from their origins.

use topple::physics::{DVec3, Shape};
use topple::scene::import::load_mesh;
use topple::scene::{Scene, Stage};

use crate::scene::models::{Folder, TRIANGLES, VERTICES, embedded_gltf, volume};
use crate::scene::{CUBE, FLOOR, named, run};

/// Out here, one `f32` is half a metre from the next.
const CORNER: DVec3 = DVec3::new(512_345.678, 1234.567, 5_412_345.321);
const BACK: &str = "position = [-512345.678, -1234.567, -5412345.321]";

/// The tetrahedron at a tenth of its size, with its right angle at [`CORNER`], in every format that can hold that.
fn surveyed() -> (Folder, [&'static str; 3]) {
    let at = VERTICES
        .map(|vertex| CORNER + 0.1 * DVec3::from(vertex.map(f64::from)))
        .map(|at| format!("{} {} {}", at.x, at.y, at.z));
    let faces = TRIANGLES.map(|[a, b, c]| format!("f {} {} {}\n", a + 1, b + 1, c + 1));
    let facet = |corners: [u16; 3]| {
        let vertices = corners.map(|corner| format!("vertex {}\n", at[usize::from(corner)])).concat();
        format!("facet normal 0 0 0\nouter loop\n{vertices}endloop\nendfacet\n")
    };
    let node = format!(r#"{{"mesh": 0, "scale": [0.1, 0.1, 0.1], "translation": {:?}}}"#, CORNER.to_array());
    let folder = Folder::new();
    folder.write("a.obj", at.clone().map(|at| format!("v {at}\n")).concat() + &faces.concat());
    folder.write("a.stl", format!("solid\n{}endsolid\n", TRIANGLES.map(facet).concat()));
    folder.write("a.gltf", embedded_gltf().replace(r#"{"mesh": 0}"#, &node));
    (folder, ["a.obj", "a.stl", "a.gltf"])
}

#[track_caller]
fn load(folder: &Folder, text: &str) -> Scene {
    Scene::load(&folder.write("scene.toml", text)).unwrap_or_else(|error| panic!("{error}"))
}

fn centre(stage: &Stage, name: &str) -> DVec3 {
    named(stage, name)[0].center_of_mass()
}

#[test]
fn a_far_mesh_keeps_its_detail_and_its_place() {
    let (folder, names) = surveyed();
    for name in names {
        assert!((volume(&load_mesh(&folder.path(name)).unwrap()) - 0.001).abs() < 1e-7, "{name}");
        let [mesh, hull] = ["mesh", "hull"].map(|kind| format!("{{ type = '{kind}', file = '{name}' }}"));
        let part = format!("{{ type = 'compound', parts = [{{ shape = {hull}, {BACK} }}] }}");
        for keys in [format!("{mesh}\n{BACK}"), format!("{hull}\n{BACK}"), part] {
            let mut stage = load(&folder, &format!("{FLOOR}[[body]]\nname = 'rock'\nshape = {keys}")).build().unwrap();
            assert!((named(&stage, "rock")[0].mass() - 1.0).abs() < 1e-4, "{keys}");
            assert!(centre(&stage, "rock").distance(DVec3::new(0.025, 0.05, 0.075)) < 1e-6, "{keys}");
            run(&mut stage, 60);
            assert!(centre(&stage, "rock").distance(DVec3::new(0.025, 0.05, 0.075)) < 1e-3, "{keys}");
        }
    }
}

#[test]
fn a_survey_in_feet_with_z_up_lands_where_it_should() {
    let (folder, _) = surveyed();
    let shape = "{ type = 'hull', file = 'a.obj', scale = 0.3048 }";
    let stage = load(&folder, &format!("[[body]]\nshape = {shape}\nangles = [-90, 0, 0]")).build().unwrap();
    let DVec3 { x, y, z } = 0.3048 * (CORNER + DVec3::new(0.025, 0.05, 0.075));
    assert!(centre(&stage, "body").distance(DVec3::new(x, z, -y)) < 1e-6);
    assert_eq!(stage.position(stage.bodies()[0]), DVec3::ZERO);
}

#[test]
fn every_table_places_a_far_mesh_and_every_save_keeps_it_there() {
    let (folder, _) = surveyed();
    let text = format!(
        "# Kept.\n[shapes]\nrock = {{ type = 'mesh', file = 'a.obj' }}\n\
         [[body]]\nname = 'hung'\nshape = 'rock'\n{BACK}\n\
         [[joint]]\ntype = 'ball'\nbodies = ['hung']\nanchor = [0, 0.2, 0]\n\
         [[stack]]\ncount = 1\nshape = 'rock'\nposition = [5, 0, 0]\n\
         [[body]]\n{CUBE}\nposition = [9, 0, 0]\n\
         [[soft_body]]\nshape = 'rock'\nspacing = 0.04\nposition = [-512340, -1234.567, -5412345.321]\n"
    );
    let mut scene = load(&folder, &text);
    let mut stage = scene.build().unwrap();
    assert!(centre(&stage, "stack").distance(DVec3::new(4.975, 0.05, -0.075)) < 1e-6);
    assert!(stage.matter()[0].points().iter().all(|point| point.position.distance(DVec3::X * 5.678) < 0.4));
    assert_eq!(stage.position(stage.bodies()[0]).as_vec3(), -CORNER.as_vec3());

    let path = folder.path("saved.toml");
    scene.save(&path).unwrap();
    assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
    scene.bodies[0].def.position.x += 0.001_234_567_89;
    scene.save(&path).unwrap();
    assert!(std::fs::read_to_string(&path).unwrap().starts_with("# Kept."));
    assert!(Scene::load(&path).unwrap().bodies[0].def.position.distance(scene.bodies[0].def.position) < 1e-8);

    run(&mut stage, 20);
    let mut unbroken = stage.clone();
    run(&mut unbroken, 20);
    for is_linked in [true, false] {
        if !is_linked {
            std::fs::remove_file(folder.path("a.obj")).unwrap();
        }
        stage.to_scene().save(&path).unwrap();
        let mut resumed = Scene::load(&path).unwrap().build().unwrap();
        assert!(matches!(resumed.bodies()[0].shape(), Shape::Mesh(_)));
        run(&mut resumed, 20);
        assert!(centre(&resumed, "hung").distance(centre(&unbroken, "hung")) < 1e-3, "{is_linked}");
        let [now, then] = [&resumed, &unbroken].map(|stage| stage.matter()[0].points()[0].position);
        assert!(now.distance(then) < 1e-3);
    }
}
