//! glTF files mean what the specification says. Each is built round a tetrahedron of volume 1.

use base64::Engine;
use serde_json::{Value as Json, json};
use topple::physics::{Shape, Vec3};
use topple::scene::import::load_mesh;

use crate::scene::models::{Folder, TRIANGLES, VERTICES, embedded_gltf, glb, mesh_of, volume};

/// The tetrahedron, packed by Draco's own encoder and by `gltfpack -cc`.
pub const PACKED: [(&str, &[u8]); 2] = [
    ("draco.glb", include_bytes!("tetrahedron-draco.glb")),
    ("meshopt.glb", include_bytes!("tetrahedron-meshopt.glb")),
];
const BOUNDS: [[f32; 3]; 2] = [[0.0; 3], [1.0, 2.0, 3.0]];
const BYTE: u32 = 5121;
const SHORT: u32 = 5122;
const UNSIGNED_SHORT: u32 = 5123;
const FLOAT: u32 = 5126;

struct Model(Json);

impl Model {
    fn new() -> Self {
        Self(serde_json::from_str(&embedded_gltf()).unwrap())
    }

    fn push(&mut self, list: &str, item: Json) -> usize {
        let list = self.0[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    /// Adds an accessor with a buffer of its own.
    fn accessor<T: bytemuck::Pod>(&mut self, kind: &str, component: u32, elements: &[T]) -> usize {
        let bytes: &[u8] = bytemuck::cast_slice(elements);
        let uri =
            format!("data:application/gltf-buffer;base64,{}", base64::engine::general_purpose::STANDARD.encode(bytes));
        let buffer = self.push("buffers", json!({ "uri": uri, "byteLength": bytes.len() }));
        let mut view = json!({ "buffer": buffer, "byteLength": bytes.len() });
        if kind == "VEC3" {
            view["byteStride"] = size_of::<T>().into();
        }
        let view = self.push("bufferViews", view);
        self.push(
            "accessors",
            json!({ "bufferView": view, "type": kind, "componentType": component, "count": elements.len() }),
        )
    }

    fn primitive(&mut self) -> &mut Json {
        &mut self.0["meshes"][0]["primitives"][0]
    }

    fn with(mut self, key: &str, value: Json) -> Self {
        self.0[key] = value;
        self
    }

    #[track_caller]
    fn assert_is(&self, expected: f32, bounds: [[f32; 3]; 2]) {
        assert_file_is("a.gltf", self.0.to_string().as_bytes(), expected, bounds);
    }

    fn refusal(&self) -> String {
        load_mesh(&Folder::new().write("a.gltf", self.0.to_string())).unwrap_err().cause().to_owned()
    }
}

/// The hull is held to the same bounds, as it shows any stray vertex.
#[track_caller]
fn assert_file_is(name: &str, bytes: &[u8], expected: f32, bounds: [[f32; 3]; 2]) {
    let folder = Folder::new();
    folder.write(name, bytes);
    let shapes = ["mesh", "hull"].map(|kind| format!("type = '{kind}', file = '{name}'"));
    let scene = folder.load(&[&shapes[0], &shapes[1]]).unwrap_or_else(|error| panic!("{error}"));
    assert!((volume(mesh_of(&scene, 0)) - expected).abs() < 1e-3, "volume {}", volume(mesh_of(&scene, 0)));
    for found in scene.bodies.iter().map(|body| Shape::local_bounds(&body.def.shape)) {
        assert!(found.iter().zip(bounds).all(|(a, b)| a.abs_diff_eq(Vec3::from(b), 1e-3)), "{found:?}");
    }
}

#[test]
fn what_is_not_geometry_cannot_spoil_a_file() {
    let pointer = json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": "/a" } } });
    let aside =
        ["MSFT_texture_dds", "KHR_texture_basisu", "KHR_materials_unlit", "KHR_lights_punctual", "KHR_xmp_json_ld"];
    for (key, value) in [
        ("nodes", json!([{ "mesh": 0, "extras": "a string" }])),
        ("animations", json!([{ "channels": [{ "sampler": 0, "target": pointer }], "samplers": [] }])),
        ("textures", json!([{ "extensions": { "EXT_texture_webp": { "source": 0 } } }])),
        ("images", json!([{ "uri": "absent.png" }])),
        ("extensionsRequired", json!(aside)),
        ("extensionsUsed", json!(["ACME_warp"])),
    ] {
        Model::new().with(key, value).assert_is(1.0, BOUNDS);
    }
    assert!(Model::new().with("extensionsRequired", json!(["ACME_warp"])).refusal().contains("`ACME_warp`"));
    assert_file_is("a.glb", &[glb(), vec![b'\n']].concat(), 1.0, BOUNDS);
    assert_file_is("a.gltf", format!("\u{feff}{}", embedded_gltf()).as_bytes(), 1.0, BOUNDS);
}

#[test]
fn the_default_scene_is_read_or_else_the_first_that_has_nodes() {
    let two = || Model::new().with("nodes", json!([{ "mesh": 0 }, { "mesh": 0, "scale": [2, 1, 1] }]));
    let scenes = json!([{ "name": "empty" }, { "nodes": [0] }, { "nodes": [1] }]);
    two().with("scenes", scenes.clone()).with("scene", json!(2)).assert_is(2.0, [[0.0; 3], [2.0, 2.0, 3.0]]);
    let mut undecided = two().with("scenes", scenes);
    undecided.0.as_object_mut().unwrap().remove("scene");
    undecided.assert_is(1.0, BOUNDS);
}

#[test]
fn hidden_nodes_and_unused_vertices_are_left_out() {
    let hidden = json!({ "KHR_node_visibility": { "visible": false } });
    for other in [json!({ "extensions": hidden }), json!({ "scale": [0, 0, 0] }), json!({ "scale": [0, 1, 0] })] {
        let mut nodes = json!([{ "mesh": 0, "children": [1] }, other, { "mesh": 0 }]);
        (nodes[1]["translation"], nodes[1]["children"]) = (json!([9, 0, 0]), json!([2]));
        Model::new()
            .with("nodes", nodes)
            .with("extensionsRequired", json!(["KHR_node_visibility"]))
            .assert_is(1.0, BOUNDS);
    }
    let mut model = Model::new();
    let positions = model.accessor("VEC3", FLOAT, &[&VERTICES[..], &[[9.0; 3]]].concat());
    let zeros = model.push("accessors", json!({ "type": "VEC3", "componentType": FLOAT, "count": 3 }));
    model.0["meshes"][0]["primitives"] = json!([
        { "attributes": { "POSITION": positions }, "indices": 1 },
        { "attributes": { "POSITION": positions }, "mode": 3 },
        { "attributes": { "POSITION": zeros } },
        { "attributes": {} },
    ]);
    model.assert_is(1.0, BOUNDS);
}

#[test]
fn instances_are_placed_inside_their_node_and_a_mirrored_one_faces_outwards() {
    let mut model = Model::new();
    let rotations = model.accessor("VEC4", SHORT, &[[0, 0, 0, i16::MAX], [0, 0, i16::MAX, 0], [0, 0, 0, i16::MAX]]);
    model.0["accessors"][rotations]["normalized"] = true.into();
    let attributes = json!({
        "TRANSLATION": model.accessor("VEC3", FLOAT, &[[0_f32; 3], [4.0, 0.0, 0.0], [50.0; 3]]),
        "ROTATION": rotations,
        "SCALE": model.accessor("VEC3", FLOAT, &[[1_f32; 3], [-1.0, 1.0, 1.0], [0.0; 3]]),
    });
    let extensions = json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } });
    let model = model.with("nodes", json!([{ "mesh": 0, "scale": [2, 1, 1], "extensions": extensions }]));
    model.assert_is(4.0, [[0.0, -2.0, 0.0], [10.0, 2.0, 3.0]]);
}

#[test]
fn joints_pose_a_skinned_mesh_and_its_own_node_does_not() {
    let mut model = Model::new();
    let unshrink = glam::Mat4::from_scale(Vec3::splat(100.0)).to_cols_array();
    let inverses = model.accessor("MAT4", FLOAT, &[unshrink; 2]);
    // The top vertex has half of its weight in a second set, on a joint that has risen by 4.
    let (all, half) = ([1_f32, 0.0, 0.0, 0.0], [0.5_f32, 0.0, 0.0, 0.0]);
    for (set, joint, weights) in [(0, 0_u8, [all, all, half, all]), (1, 1, [[0.0; 4], [0.0; 4], half, [0.0; 4]])] {
        let [joints, weights] =
            [model.accessor("VEC4", BYTE, &[[joint; 4]; 4]), model.accessor("VEC4", FLOAT, &weights)];
        model.primitive()["attributes"][format!("JOINTS_{set}")] = joints.into();
        model.primitive()["attributes"][format!("WEIGHTS_{set}")] = weights.into();
    }
    let nodes = json!([
        { "scale": [0.01, 0.01, 0.01], "children": [1, 2] },
        { "mesh": 0, "skin": 0, "translation": [700, 0, 0] },
        { "children": [3] },
        { "translation": [0, 400, 0] },
    ]);
    let model =
        model.with("nodes", nodes).with("skins", json!([{ "joints": [2, 3], "inverseBindMatrices": inverses }]));
    model.assert_is(2.0, [[0.0; 3], [1.0, 4.0, 3.0]]);
}

#[test]
fn default_morph_weights_apply_and_a_node_may_override_them() {
    let mut model = Model::new();
    let [index, value] = [model.accessor("SCALAR", BYTE, &[1_u8]), model.accessor("VEC4", FLOAT, &[[2_f32, 0.0, 0.0]])];
    let sparse = json!({
        "count": 1, "indices": { "bufferView": index, "componentType": BYTE }, "values": { "bufferView": value },
    });
    let target =
        model.push("accessors", json!({ "type": "VEC3", "componentType": FLOAT, "count": 4, "sparse": sparse }));
    model.primitive()["targets"] = json!([{ "POSITION": target }]);
    model.assert_is(1.0, BOUNDS);
    model.0["meshes"][0]["weights"] = json!([0.5]);
    model.assert_is(2.0, [[0.0; 3], [2.0, 2.0, 3.0]]);
    model.with("nodes", json!([{ "mesh": 0, "weights": [1] }])).assert_is(3.0, [[0.0; 3], [3.0, 2.0, 3.0]]);
}

#[test]
fn quantised_and_compressed_positions_are_read() {
    for (is_normalized, scale) in [(false, 0.001), (true, 65.535)] {
        let mut model = Model::new().with("nodes", json!([{ "mesh": 0, "scale": vec![scale; 3] }]));
        let padded = VERTICES.map(|[x, y, z]| [x, y, z, 9.0].map(|number| 1000 * number as u16));
        let positions = model.accessor("VEC3", UNSIGNED_SHORT, &padded);
        model.0["accessors"][positions]["normalized"] = is_normalized.into();
        model.primitive()["attributes"]["POSITION"] = positions.into();
        model.with("extensionsRequired", json!(["KHR_mesh_quantization"])).assert_is(1.0, BOUNDS);
    }
    PACKED.into_iter().for_each(|(name, bytes)| assert_file_is(name, bytes, 1.0, BOUNDS));
}

#[test]
fn a_vast_number_of_copies_is_refused_but_shared_vertices_count_once() {
    let mut model = Model::new();
    let many = model.push("accessors", json!({ "type": "VEC3", "componentType": FLOAT, "count": 3_000_000 }));
    let extensions = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": many } } });
    assert!(model.with("nodes", json!([{ "mesh": 0, "extensions": extensions }])).refusal().contains("over the limit"));

    let mut model = Model::new();
    let positions = model.accessor("VEC3", FLOAT, &[VERTICES.to_vec(), vec![[9.0; 3]; 100_000]].concat());
    let face = model.accessor("SCALAR", UNSIGNED_SHORT, &TRIANGLES[2]);
    model.0["meshes"][0]["primitives"] =
        vec![json!({ "attributes": { "POSITION": positions }, "indices": face }); 200].into();
    let mesh = load_mesh(&Folder::new().write("a.gltf", model.0.to_string())).unwrap();
    assert_eq!((mesh.vertices().len(), mesh.triangles().len()), (600, 200));
}
