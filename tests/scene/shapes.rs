use std::f32::consts::TAU;

use topple::physics::{Quat, Shape, Vec3};
use topple::scene::Scene;

use crate::scene::models::{Folder, OBJ, mesh_of};
use crate::scene::{FLOOR, SAMPLE, assert_refused, named, parse, refusal, run};

const SPIKE: &str = "type = 'hull', points = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]";

fn shape<'a>(scene: &'a Scene, name: &str) -> &'a Shape {
    &scene.bodies.iter().find(|body| body.name == name).unwrap().def.shape
}

/// An open bowl of radius 1 with its bottom at the origin, as a shape's keys.
fn bowl(rings: u32, sides: u32) -> String {
    let grid = |rings: u32| (0..rings).flat_map(move |ring| (0..sides).map(move |side| (ring, side)));
    let vertex = |(ring, side)| {
        let rise = Quat::from_rotation_z(0.25 * TAU * ring as f32 / rings as f32);
        (Vec3::Y - Quat::from_rotation_y(TAU * side as f32 / sides as f32) * rise * Vec3::Y).to_array()
    };
    let quad = |(ring, side): (u32, u32)| {
        let (a, b) = (ring * sides + side, ring * sides + (side + 1) % sides);
        [[a, b, b + sides], [a, b + sides, a + sides]]
    };
    let (vertices, triangles): (Vec<_>, Vec<_>) =
        (grid(rings + 1).map(vertex).collect(), grid(rings).flat_map(quad).collect());
    format!("type = 'mesh', vertices = {vertices:?}, triangles = {triangles:?}")
}

#[test]
fn a_compound_places_its_parts_whichever_way_they_are_spelled() {
    let scene = parse(SAMPLE);
    let Shape::Compound(mace) = shape(&scene, "mace") else { panic!() };
    let [head, handle] = mace.parts() else { panic!() };
    assert_eq!((&head.shape, head.position), (shape(&scene, "spike"), Vec3::Y));
    assert_eq!(head.shape.local_bounds()[1], Vec3::splat(2.0));
    assert!(head.rotation.abs_diff_eq(Quat::from_rotation_y(TAU / 8.0), 1e-6));
    assert_eq!((&handle.shape, handle.rotation.y), (&Shape::Cylinder { radius: 0.1, length: 2.0 }, 1.0));
}

#[test]
fn equal_shapes_share_their_data_and_are_saved_once() {
    let folder = Folder::new();
    folder.write("a.obj", OBJ);
    let (compound, bowl) = (format!("type = 'compound', parts = [{{ {SPIKE} }}]"), bowl(2, 5));
    for keys in [SPIKE, &compound, &bowl, "type = 'mesh', file = 'a.obj'", "type = 'terrain', resolution = [3, 3]"] {
        let scene = folder.load(&[keys, &keys.replace("a.obj", "./a.obj")]).unwrap();
        let key = |body: usize| match &scene.bodies[body].def.shape {
            Shape::Hull(hull) => hull.key(),
            Shape::Compound(compound) => compound.key(),
            _ => mesh_of(&scene, body).key(),
        };
        assert_eq!(key(0), key(1), "{keys}");
        let saved = scene.to_toml();
        assert_eq!(saved.matches("type =").count(), keys.matches("type =").count(), "{saved}");
        assert_eq!(parse(&saved), scene);
    }
}

#[test]
fn a_long_list_reads_as_a_short_one_does_and_its_faults_have_a_place() {
    let text = format!("[[body]]\nshape = {{ {} }}", bowl(12, 24));
    let scene = parse(&text);
    // A quoted key goes the slow way, through the TOML parser.
    assert_eq!(parse(&text.replace("vertices", "'vertices'").replace("triangles", "'triangles'")), scene);
    assert_eq!(parse(&text.replace("], ", ",], # [row]\n")), scene);
    assert_eq!(parse(&format!("description = '''{text} '''")).description, format!("{text} "));
    for (bad, cause) in
        [("-1", "whole numbers"), ("1.5", "whole numbers"), ("999", "out of range"), ("1, 2", "list of 3")]
    {
        let error = refusal(&text.replace("[5, 6, 30]", &format!("\n[5, 6, {bad}]")));
        assert!(error.cause().contains(cause), "{error}");
        assert_eq!(error.line_and_column().unwrap().0, if bad == "999" { 2 } else { 3 });
    }
}

#[test]
fn a_dynamic_bowl_rests_on_the_floor_and_holds_a_ball() {
    let ball = "[[body]]\nname = 'ball'\nshape = { type = 'sphere', radius = 0.2 }\nposition = [0.1, 1.5, 0]\nmass = 1";
    let bowl = format!("[[body]]\nname = 'bowl'\nshape = {{ {} }}\nmass = 20\nangular_damping = 3", bowl(8, 32));
    let mut stage = parse(&format!("{FLOOR}{bowl}\n{ball}")).build().unwrap();
    run(&mut stage, 400);
    let [bowl, ball] = ["bowl", "ball"].map(|name| named(&stage, name)[0].pose());
    assert!((bowl.to_world(Vec3::Y).y - 1.0).abs() < 0.02, "{bowl:?}");
    assert!((0.2..0.32).contains(&ball.position.y), "{ball:?}");
}

#[test]
fn a_seed_gives_the_same_terrain_in_every_release() {
    let Shape::Mesh(hills) = shape(&parse(SAMPLE), "hills").clone() else { panic!() };
    assert_eq!((hills.vertices().len(), hills.triangles().len()), (20, 24));
    let samples = [0, 7, 13].map(|index| hills.vertices()[index].to_array());
    assert_eq!(samples, [[-4.0, 1.8387643, -3.0], [0.0, 0.0, -1.0], [2.0, 0.55058205, 1.0]]);
    assert_ne!(parse(&SAMPLE.replace("seed = 9", "seed = 10")), parse(SAMPLE));
}

#[test]
fn a_bad_shape_is_refused_with_its_cause() {
    let mesh = "type = 'mesh', vertices = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]";
    for (keys, cause) in [
        ("type = 'cylinder', radius = 1, length = 0", "`length` must be between"),
        ("type = 'hull'", "needs a `file`, or else `points`"),
        ("type = 'hull', points = []", "at least 4 points"),
        ("type = 'hull', points = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]]", "`points`"),
        (&format!("{SPIKE}, scale = [1, 0, 1]"), "`scale` must not be 0"),
        (&format!("{SPIKE}, file = 'a.obj'"), "not both"),
        (mesh, "no `triangles`"),
        (&format!("{mesh}, triangles = [[0, 1, 3]]"), "out of range"),
        ("type = 'mesh', file = 'absent.obj'", "absent.obj: no such file"),
        ("type = 'terrain', resolution = [100000, 100000]", "`resolution` must be between"),
        ("type = 'compound', parts = []", "a list of tables"),
        ("type = 'compound', parts = [{ position = [0, 0, 0] }]", "this part has no `shape`"),
        ("type = 'compound', parts = [{ type = 'terrain' }]", "must be convex"),
    ] {
        assert_refused(&format!("[[body]]\nshape = {{ {keys} }}"), cause);
    }
    assert_refused(&format!("shapes.spike = {{ {SPIKE} }}\n[[body]]\nshape = 'spik'"), "did you mean `spike`");
}
