use topple::physics::{Shape, Vec3};
use topple::scene::Scene;
use topple::scene::import::{fitted, is_mesh_file, load_mesh};

use crate::scene::gltf::PACKED;
use crate::scene::models::{Folder, OBJ, binary_stl, buffer, embedded_gltf, glb, gltf, mesh_of, text_stl, volume};

fn every_format() -> [(&'static str, Vec<u8>); 5] {
    let texts = [OBJ.to_owned(), text_stl(), embedded_gltf()].map(String::into_bytes);
    let [obj, stl, embedded] = texts;
    [("a.obj", obj), ("text.STL", stl), ("binary.stl", binary_stl()), ("a.gltf", embedded), ("a.glb", glb())]
}

#[track_caller]
fn assert_volume(name: &str, bytes: impl AsRef<[u8]>, expected: f32) {
    let mesh = load_mesh(&Folder::new().write(name, bytes)).unwrap_or_else(|error| panic!("{error}"));
    assert!((volume(&mesh) - expected).abs() < 1e-4, "{name}: {}", volume(&mesh));
}

#[test]
fn every_format_gives_the_same_mesh_and_hull_from_beside_the_scene() {
    let folder = Folder::new();
    folder.write("models/the data.bin", buffer());
    let external = ("b.gltf", gltf(r#""uri": "the%20data.bin","#).into_bytes());
    for (name, bytes) in every_format().into_iter().chain([external]) {
        assert!(is_mesh_file(&folder.write(&format!("models/{name}"), bytes)));
        let shapes =
            [format!("type = 'mesh', file = 'models/{name}'"), format!("type = 'hull', file = 'models\\{name}'")];
        let scene = folder.load(&[&shapes[0], &shapes[1]]).unwrap();
        let (mesh, Shape::Hull(hull)) = (mesh_of(&scene, 0), &scene.bodies[1].def.shape) else { panic!("{name}") };
        assert_eq!((mesh.vertices().len(), mesh.triangles().len(), volume(mesh)), (4, 4, 1.0), "{name}");
        assert!((hull.volume() - 1.0).abs() < 1e-5, "{name}");
    }
}

#[test]
fn a_scale_stretches_and_a_mirror_still_faces_outwards() {
    let folder = Folder::new();
    folder.write("a.obj", OBJ);
    for (scale, expected) in [("2", 8.0), ("[1, 2, 3]", 6.0), ("[-1, 1, 1]", 1.0), ("[-1, -1, 1]", 1.0), ("-1", 1.0)] {
        let scene = folder.load(&[&format!("type = 'mesh', file = 'a.obj', scale = {scale}")]).unwrap();
        assert_eq!(volume(mesh_of(&scene, 0)), expected, "{scale}");
    }
    let fitted = Shape::Mesh(fitted(&load_mesh(&folder.path("a.obj")).unwrap(), 6.0).unwrap());
    assert_eq!(fitted.local_bounds(), [-Vec3::new(1.0, 2.0, 3.0), Vec3::new(1.0, 2.0, 3.0)]);
}

#[test]
fn text_files_read_the_same_however_an_exporter_spelled_them() {
    let dressed =
        b"\xef\xbb\xbfv 0 0 0 1 0 0 1\r\nmtllib absent.mtl\r\no caf\xe9\r\nv 1 0 0 # corner\r\nv 0 2 0\r\nv 0 0 3\r\n\
        vn nan\r\nf 1//1 3//1 2//1\r\ng rest\r\nusemtl\r\nf 1/9 2/9 \\\r\n4/9\r\nl 1 2\r\nf -3 -2 -1\r\n\tf 3 1 4";
    assert_volume("a.obj", dressed, 1.0);
    assert_volume("a.obj", OBJ.replace('\n', "\r"), 1.0);
    let stl = text_stl();
    for spelling in [stl.to_uppercase(), stl.replace(" tetra", ""), stl.replace("normal 0 0 0", "normal nan nan nan")] {
        assert_volume("a.stl", spelling, 1.0);
    }
    assert_volume("a.stl", stl.repeat(2), 2.0);
    for spelling in [
        stl.replace("end", "end "),
        stl.replace('\n', " "),
        stl.replace("outer loop", "outerloop").replace("endsolid tetra\n", "endsolid\n\u{1a}"),
        stl.replace("tetra", "end of the vertex\ncolor 1 0 0"),
        stl.replace("endsolid tetra\n", ""),
        format!("; exported\n{stl}"),
    ] {
        assert_volume("a.stl", spelling, 1.0);
    }
    let mut uncounted = binary_stl();
    uncounted[80] = 0;
    for bytes in [uncounted, [binary_stl(), vec![0; 100]].concat(), [binary_stl(), b"by hand ".repeat(9)].concat()] {
        assert_volume("a.stl", bytes, 1.0);
    }
}

#[test]
fn a_concave_face_is_not_filled_in_and_a_cloud_of_points_makes_a_hull() {
    let folder = Folder::new();
    let corners = "v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\n";
    let mesh = load_mesh(&folder.write("l.obj", format!("{corners}f 1 2 3 4 5 6"))).unwrap();
    let area = |[a, b, c]: [Vec3; 3]| 0.5 * (b - a).cross(c - a).z;
    let areas = mesh.triangles().iter().map(|triangle| area(triangle.map(|index| mesh.vertices()[index as usize])));
    assert_eq!(areas.map(|area| area.max(0.0)).sum::<f32>(), 3.0);

    folder.write("cloud.obj", format!("{corners}v 0 0 1"));
    assert!(folder.load(&["type = 'hull', file = 'cloud.obj'"]).is_ok());
    assert!(folder.load(&["type = 'mesh', file = 'cloud.obj'"]).unwrap_err().cause().contains("no triangles"));
    assert!(folder.load(&["type = 'hull', file = 'l.obj'"]).unwrap_err().cause().contains("l.obj: its points"));
}

#[test]
fn gltf_nodes_place_every_copy_of_a_mesh() {
    let nodes = r#""nodes": [{"translation": [10, 0, 0], "rotation": [0, 1, 0, 0], "children": [1, 2]},
        {"mesh": 0, "scale": [-2, 1, 1]}, {"mesh": 0, "matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,5,0,1]}, {"mesh": 0}]"#;
    let file = embedded_gltf().replace(r#""nodes": [{"mesh": 0}]"#, nodes);
    assert_volume("a.gltf", &file, 3.0);
    let bounds = Shape::Mesh(load_mesh(&Folder::new().write("a.gltf", file)).unwrap()).local_bounds();
    assert_eq!(bounds, [Vec3::new(9.0, 0.0, -3.0), Vec3::new(12.0, 7.0, 0.0)]);
}

#[test]
fn gltf_strips_fans_and_sparse_positions_are_read() {
    let with = |old: &str, new: &str| embedded_gltf().replace(old, new);
    // Of the triangles on the four vertices in order, only (1, 2, 3) misses the origin.
    assert_volume("a.gltf", with(r#""indices": 1"#, r#""mode": 5"#), -1.0);
    assert_volume("a.gltf", with(r#""indices": 1"#, r#""mode": 6"#), 0.0);
    // The second index, which is 2, gets the first position.
    let sparse = r#""VEC3", "sparse": {"count": 1, "values": {"bufferView": 0},
        "indices": {"bufferView": 1, "byteOffset": 2, "componentType": 5123}}"#;
    assert_volume("a.gltf", with(r#""VEC3""#, sparse), 0.0);
}

#[test]
fn a_bad_mesh_file_is_refused_with_its_name_and_the_cause() {
    let folder = Folder::new();
    let edited = |old: &str, new: &str| embedded_gltf().replace(old, new).into_bytes();
    let patched = |mut bytes: Vec<u8>, at: usize, word: u32| {
        bytes[at..at + 4].copy_from_slice(&word.to_le_bytes());
        bytes
    };
    folder.write("short.bin", &buffer()[..60]);
    for (name, bytes, cause) in [
        ("a.obj", vec![], "the file is empty"),
        ("a.fbx", OBJ.into(), "must end in .obj"),
        ("a.obj", "hello".into(), "no vertices"),
        ("a.obj", glb(), "line 1: this is not a text file in UTF-8"),
        ("a.obj", format!("{OBJ}f 1 2 5").into(), "out of range: there are 4 vertices"),
        ("a.obj", format!("{OBJ}f 1 2 0").into(), "out of range"),
        ("a.obj", format!("{OBJ}f 1 2").into(), "line 9: a face must have 3"),
        ("a.obj", OBJ.replace("0 2 0", "0 2,5 0").into(), "line 3: a vertex needs three numbers"),
        ("a.obj", OBJ.replace("0 2 0", "0 nan 0").into(), "not finite"),
        ("a.stl", text_stl()[..200].into(), "cut short"),
        ("a.stl", text_stl().rsplit_once("facet normal").unwrap().0.into(), "cut short"),
        ("a.stl", text_stl().replace("3e0", "0,3").into(), "line 13: a vertex needs three numbers"),
        ("a.stl", "solid\nendsolid".into(), "no vertices"),
        ("a.stl", text_stl().replace("3e0", "nan").into(), "finite"),
        ("a.stl", binary_stl()[..200].into(), "counts 4 triangles, but it has room for 2"),
        ("a.stl", patched(binary_stl(), 80, u32::MAX), "counts 4294967295 triangles"),
        ("a.stl", patched(binary_stl(), 96, f32::NAN.to_bits()), "not finite"),
        ("a.glb", glb()[..100].into(), "cut short"),
        ("a.glb", patched(glb(), 12, u32::MAX), "cut short"),
        ("a.glb", patched(glb(), 4, 1), "version 1"),
        ("a.gltf", embedded_gltf()[..100].into(), "cut short"),
        (
            "a.gltf",
            edited(r#""count": 4"#, r#""count": 4000000000000"#),
            "accessor 0: it takes the file past the limit",
        ),
        ("a.gltf", edited(r#""count": 4"#, r#""count": 5"#), "accessor 0: the file is cut short"),
        ("a.gltf", edited(r#""count": 4"#, r#""count": 3"#), "index 3 is out of range"),
        ("a.gltf", edited(r#""POSITION": 0"#, r#""POSITION": 7"#), "no accessor 7"),
        ("a.gltf", edited(r#""mesh": 0"#, r#""children": [0]"#), "inside itself"),
        ("a.gltf", edited(r#""scene": 0"#, r#""extensionsRequired": ["ACME_warp"]"#), "`ACME_warp`"),
        ("a.gltf", gltf(r#""uri": "absent.bin","#).into(), "`absent.bin`: no such file"),
        ("a.gltf", gltf(r#""uri": "short.bin","#).into(), "72 exceeds resource length 60"),
    ] {
        let path = folder.write(name, bytes);
        let error = folder.load(&[&format!("type = 'mesh', file = '{name}'")]).expect_err(cause);
        assert!(
            error.cause().starts_with(&format!("{}: ", path.display())) && error.cause().contains(cause),
            "{error}"
        );
        assert_eq!(error.line_and_column(), Some((2, 33)));
    }
}

#[test]
fn what_is_not_a_plain_file_is_refused_without_being_opened() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("folder.obj")).unwrap();
    std::fs::File::create(folder.path("huge.obj")).unwrap().set_len(1025 << 20).unwrap();
    let mut cases = vec![("absent.obj", "no such file"), ("folder.obj", "a folder"), ("huge.obj", "over the limit")];
    if cfg!(unix) {
        assert!(std::process::Command::new("mkfifo").arg(folder.path("pipe.obj")).status().unwrap().success());
        cases.push(("pipe.obj", "a pipe"));
    }
    for (name, cause) in cases {
        assert!(load_mesh(&folder.path(name)).unwrap_err().cause().contains(cause), "{name}");
    }
}

#[test]
fn a_mangled_mesh_file_is_read_or_refused_by_name() {
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(1));
    for (name, whole) in every_format().into_iter().chain(PACKED.map(|(name, bytes)| (name, bytes.to_vec()))) {
        for round in 0..400 {
            let mut bytes =
                whole[..if round % 4 == 0 { random.usize(..whole.len()) + 1 } else { whole.len() }].to_vec();
            for _ in 0..random.usize(1..4) {
                let at = random.usize(..bytes.len());
                bytes[at] = if random.bool() { *random.choice(b"0123456789-. \n").unwrap() } else { random.u8(..) };
            }
            match load_mesh(&folder.write(name, bytes)) {
                Ok(mesh) => assert!(mesh.vertices().iter().all(|vertex| vertex.is_finite())),
                Err(error) => assert!(error.to_string().contains(name), "{error}"),
            }
        }
    }
}

#[test]
fn a_save_names_its_mesh_file_from_the_new_place_and_holds_a_changed_one_itself() {
    let folder = Folder::new();
    folder.write("models/a.obj", OBJ);
    let part = "type = 'compound', parts = [{ type = 'hull', file = 'models/a.obj' }]";
    let scene = folder.load(&["type = 'mesh', file = 'models/a.obj', scale = -2", part]).unwrap();
    assert_eq!(scene.mesh_files().len(), 1);
    let saved = folder.write("far/away/saved.toml", "");
    let save = || {
        scene.build().unwrap().to_scene().save(&saved).unwrap();
        let shapes = |scene: &Scene| scene.bodies.iter().map(|body| body.def.shape.clone()).collect::<Vec<_>>();
        assert_eq!(shapes(&Scene::load(&saved).unwrap()), shapes(&scene));
        std::fs::read_to_string(&saved).unwrap()
    };
    assert!(save().contains(r#"file = "../../models/a.obj", scale = -2"#));
    folder.write("models/a.obj", OBJ.replace("0 2 0", "0 5 0"));
    assert!(!save().contains("file"));
    std::fs::remove_file(folder.path("models/a.obj")).unwrap();
    assert!(!save().contains("file"));
}
