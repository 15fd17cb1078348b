//! A mesh file's colours and textures. A scene's own text shows them, once it holds the triangles itself.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use image::{ImageFormat, Rgb, RgbImage};
use serde_json::json;
use topple::physics::{BodyDef, Shape};
use topple::scene::import::load_mesh;
use topple::scene::{Scene, SceneBody};

use crate::scene::models::embedded_gltf;
use crate::scene::{assert_refused, parse};

const QUAD: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n";
const TEXTURED: &str = "mtllib a.mtl\nusemtl skin\nf 1/1 2/2 3/3 4/4\n";

fn image_file(width: u32, height: u32, format: ImageFormat) -> Vec<u8> {
    let image = RgbImage::from_fn(width, height, |x, _| Rgb(if 2 * x < width { [250, 0, 0] } else { [0, 0, 250] }));
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// What a mesh has when it is written out, and the warnings of a scene that names its file, which is the first.
struct Loaded {
    rows: Vec<[f64; 6]>,
    textures: Vec<RgbImage>,
    warnings: Vec<String>,
}

fn load(files: &[(&str, &[u8])]) -> Loaded {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    let path = folder.path().join("scene.toml");
    std::fs::write(&path, format!("[[body]]\nshape = {{ type = 'mesh', file = '{}' }}", files[0].0)).unwrap();
    let mut scene = Scene::default();
    let mesh = load_mesh(&folder.path().join(files[0].0)).unwrap();
    scene.bodies.push(SceneBody::new("model", BodyDef::new(Shape::Mesh(mesh))));
    let text = scene.to_toml();
    assert_eq!(parse(&text).to_toml(), text);

    let document: toml::Table = text.parse().unwrap();
    let list =
        |key: &str| document["body"][0]["shape"].get(key).map_or(Vec::new(), |it| it.as_array().unwrap().clone());
    let decode = |text: &toml::Value| image::load_from_memory(&BASE64_STANDARD.decode(text.as_str().unwrap()).unwrap());
    Loaded {
        rows: list("paint").into_iter().map(|row| row.try_into().unwrap()).collect(),
        textures: list("textures").iter().map(|text| decode(text).unwrap().into_rgb8()).collect(),
        warnings: Scene::load(&path).unwrap().warnings(),
    }
}

fn textured_quad(image: &[u8]) -> Loaded {
    let model = [QUAD, TEXTURED].concat();
    let library = b"newmtl skin\r\nNs oops\r\nKd 0 0 0\r\nmap_Kd -s 1 1 1 C:\\art\\skin.img\r\n";
    load(&[
        ("a.obj", model.as_bytes()),
        ("a.mtl", library),
        (if image.is_empty() { "other" } else { "skin.img" }, image),
    ])
}

#[test]
fn an_obj_keeps_the_colours_of_its_materials_and_vertices_past_a_face_with_no_area() {
    let model = format!("mtllib a.mtl\n{QUAD}v 0 0 1 0 0 1\nusemtl red\nf 1 1 2\nf 1 2 3\nusemtl green\nf 1 3 -1\n");
    let loaded = load(&[("a.obj", model.as_bytes()), ("a.mtl", b"newmtl red\nKd 1 0 0\nnewmtl green\nKd 0 0.2 0\n")]);
    let colors = Vec::from_iter(loaded.rows.iter().map(|row| [row[0], row[1], row[2]].map(|part| part as u8)));
    assert_eq!(colors, [[255, 0, 0], [255, 0, 0], [255, 0, 0], [0, 51, 0], [0, 51, 0], [0, 0, 255]]);
    assert_eq!(loaded.warnings, [""; 0]);
}

#[test]
fn a_texture_is_read_in_either_format_with_its_top_at_the_top_and_a_large_one_is_shrunk() {
    for (format, width, kept) in
        [(ImageFormat::Png, 16, 16), (ImageFormat::Jpeg, 64, 64), (ImageFormat::Png, 4096, 1024)]
    {
        let Loaded { rows, textures, warnings } = textured_quad(&image_file(width, 16, format));
        assert_eq!(
            (&rows[..3], warnings.len()),
            (&[[0, 1], [1, 1], [1, 0]].map(|[u, v]| [255, 255, 255, 1, u, v].map(f64::from))[..], 0)
        );
        assert!(textures[0].width() == kept && textures[0][(1, 1)][0] > 230 && textures[0][(kept - 1, 1)][2] > 230);
    }
}

#[test]
fn textures_whose_long_names_differ_only_at_the_end_stay_apart() {
    let [first, second] = [1, 2].map(|number| format!("{}{number}.png", "texture-".repeat(10)));
    let model = format!("mtllib a.mtl\n{QUAD}usemtl a\nf 1/1 2/2 3/3\nusemtl b\nf 1/1 3/3 4/4\n");
    let library = format!("newmtl a\nmap_Kd {first}\nnewmtl b\nmap_Kd {second}\n");
    let [narrow, wide] = [4, 8].map(|width| image_file(width, 4, ImageFormat::Png));
    let loaded =
        load(&[("a.obj", model.as_bytes()), ("a.mtl", library.as_bytes()), (&first, &narrow), (&second, &wide)]);
    assert_eq!(Vec::from_iter(loaded.textures.iter().map(RgbImage::width)), [4, 8]);
    assert_eq!(Vec::from_iter(loaded.rows.iter().map(|row| row[3])), [1.0, 1.0, 1.0, 2.0, 2.0, 2.0]);
}

#[test]
fn a_missing_broken_or_huge_texture_gives_a_plain_colour_and_a_warning() {
    let whole = image_file(64, 64, ImageFormat::Png);
    for (bytes, cause) in [
        (&[][..], "skin.img"),
        (b"not an image", "not a whole PNG or JPEG"),
        (&whole[..whole.len() / 2], "not a whole PNG or JPEG"),
        (&image_file(9000, 1, ImageFormat::Png), "9000 by 1 pixels"),
    ] {
        let Loaded { rows, warnings, .. } = textured_quad(bytes);
        assert!(rows.is_empty() && warnings.len() == 1, "{warnings:?}");
        assert!([cause, "a.obj", "plain colour"].iter().all(|part| warnings[0].contains(part)), "{warnings:?}");
    }
    let Loaded { warnings, .. } = load(&[("a.obj", [QUAD, TEXTURED].concat().as_bytes())]);
    assert!(warnings.len() == 1 && warnings[0].contains("a.mtl"), "{warnings:?}");
}

/// The tetrahedron, whose positions stand in for its colours and its texture coordinates.
fn gltf(material: serde_json::Value, attribute: &str, image: &str) -> Loaded {
    let mut model: serde_json::Value = serde_json::from_str(&embedded_gltf()).unwrap();
    let primitive = &mut model["meshes"][0]["primitives"][0];
    primitive["material"] = 0.into();
    primitive["attributes"][attribute] = primitive["attributes"]["POSITION"].clone();
    (model["materials"], model["textures"]) = (json!([material]), json!([{ "source": 0 }]));
    model["images"] = json!([{ "uri": image }]);
    load(&[("a.gltf", model.to_string().as_bytes()), ("my skin.png", &image_file(4, 4, ImageFormat::Png))])
}

#[test]
fn a_gltf_multiplies_its_factor_by_its_vertices_colours_in_linear_light() {
    let loaded =
        gltf(json!({ "pbrMetallicRoughness": { "baseColorFactor": [0.5, 0.1, 0, 1] } }), "COLOR_0", "unused.png");
    let colors = Vec::from_iter(loaded.rows.iter().map(|row| [row[0], row[1], row[2]].map(|part| part as u8)));
    assert!([[188, 0, 0], [0, 124, 0], [0; 3]].iter().all(|color| colors.contains(color)), "{colors:?}");
    assert!(loaded.warnings.is_empty() && loaded.textures.is_empty());
}

#[test]
fn a_gltf_texture_may_be_beside_it_or_in_it_and_a_fault_in_its_paint_only_warns() {
    let moved = json!({ "KHR_texture_transform": { "offset": [0.5, 0], "scale": [1, 0.25] } });
    let textured =
        |index| json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": index, "extensions": moved } } });
    let embedded = format!("data:image/png;base64,{}", BASE64_STANDARD.encode(image_file(4, 4, ImageFormat::Png)));
    for uri in ["my%20skin.png", &embedded] {
        let Loaded { rows, textures, warnings } = gltf(textured(0), "TEXCOORD_0", uri);
        assert!(warnings.is_empty() && textures[0][(3, 0)] == Rgb([0, 0, 250]), "{warnings:?}");
        assert!([[1.5, 0.0], [0.5, 0.5]].iter().all(|uv| rows.iter().any(|row| row[4..] == *uv)), "{rows:?}");
    }
    for (index, uri, cause) in [(7, "my%20skin.png", "no texture 7"), (0, "https://example.com/a.png", "not beside")] {
        let Loaded { rows, warnings, .. } = gltf(textured(index), "TEXCOORD_0", uri);
        assert!(rows.is_empty() && warnings.len() == 1 && warnings[0].contains(cause), "{warnings:?}");
    }
}

#[test]
fn paint_that_is_typed_must_fit_its_triangles_and_turns_over_with_them() {
    let mesh = |keys: &str| {
        format!(
            "[[body]]\nshape = {{ type = 'mesh', vertices = [[0, 0, 0], [1, 0, 0], [0, 1, 0]], triangles = [[0, 1, 2]], {keys} }}"
        )
    };
    let paint = |texture| format!("paint = [[1, 0, 0, {texture}, 0, 0], [2, 0, 0, 0, 0, 0], [3, 0, 0, 0, 0, 0]]");
    assert_refused(&mesh("paint = [[1, 2, 3, 0, 0, 0]]"), "must have 3 rows");
    assert_refused(&mesh(&paint(1)), "names texture 1");
    let mirrored = parse(&mesh(&format!("{}, scale = [-1, 1, 1], textures = ['?']", paint(1))));
    assert!(mirrored.to_toml().contains("[[1, 0, 0, 1, 0, 0], [3, 0, 0, 0, 0, 0], [2, "), "{}", mirrored.to_toml());
    assert!(mirrored.warnings()[0].contains("Base64"));
}
