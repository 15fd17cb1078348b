//! Saving a file that someone typed.

use std::fs;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use topple::physics::{BodyDef, Emitter, JointKind, Mass, Quat, Shape, Solver, Substance};
use topple::scene::{Scene, SceneBody, View, builtin};

use crate::scene::{BALL, CUBE, MATTER_SAMPLE, SAMPLE, parse};

const TYPED: &str = r#"# My yard.
Name = 'Yard'   # shown in the gallery

[World]
Sleep = False  # to see the jitter

# ---- The ground ----

# Wide enough.
[[body]]
kind = "static"
shape = { type = "box", size = [40, 2, 40.0] }  # metres
position = [0, -1, 0]

# The near stack.
[[stack]]
count = 2
shape = { type = "box", size = [1, 1, 1] }

# The far stack.
[[stack]]
count = 3   # tall
shape = { type = "box", size = [1, 1, 1] }
position = [5, 0, 0]

# It swings.
[[Body]]
name = "bob"
# Oak.
Density = 700  # dry
angles = [0, 30, 0]
position = [2, 3, 0]  # out to the side
[Body.shape]
type = "sphere"
radius = 0.5

[[joint]]
type = "hinge"   # one axis
bodies = ["bob"]
anchor = [0, 3, 0]
axis = [0, 0, 1]
"#;

/// Layouts that TOML allows and few people type: dotted keys, inline lists, and sub-tables far from their tables.
const SCATTERED: &str = r#"world.rate = 30
camera.fov = 50
lesson = { expect = "Little" }
variant = [{ solver = "auto", rate = 30 }, { sleep = FALSE }]
particles = [{ lifetime = 2 }]

[shapes.spike]
type = "hull"
points = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]

[[body]]
name = "bob"
shape.type = "sphere"
shape.radius = 0.5
position = [0, 9, 0]

[[body]]
name = "arm"
position = [3, 9, 0]

[[scatter]]
count = 3
seed = 18446744073709551615
shape = { type = "compound", parts = [{ shape = "spike" }] }

[body.shape]
type = "box"
size = [1, 1, 1]

[[joint]]
type = "ball"
bodies = ["bob"]
anchor = [0, 12, 0]

[[joint]]
type = "distance"
bodies = ["bob", "arm"]
kind = "rope"

[[body]]
kind = "static"
shape = { type = "terrain", resolution = [3, 3], seed = 18446744073709551615 }

[joint.spring]
stiffness = 50

[shapes]
ball = { type = "sphere", radius = 1 }
"#;

/// The text that `scene` is saved as, which must open as the same scene.
#[track_caller]
fn saved(scene: &Scene) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved.toml");
    scene.save(&path).unwrap();
    assert_eq!(Scene::load(&path).as_ref(), Ok(scene));
    fs::read_to_string(path).unwrap()
}

#[track_caller]
fn edited(text: &str, edit: impl FnOnce(&mut Scene)) -> String {
    let mut scene = parse(text);
    edit(&mut scene);
    saved(&scene)
}

/// Its joints and pins go with it.
fn remove_body(scene: &mut Scene, place: usize) {
    scene.bodies.remove(place);
    scene.joints.retain(|joint| joint.def.base != Some(place) && joint.def.body != place);
    scene.matter.iter_mut().for_each(|each| each.def.pins.retain(|pin| pin.body != Some(place)));
    let joined = scene.joints.iter_mut().flat_map(|joint| joint.def.base.iter_mut().chain([&mut joint.def.body]));
    let pinned = scene.matter.iter_mut().flat_map(|each| &mut each.def.pins).flat_map(|pin| &mut pin.body);
    joined.chain(pinned).for_each(|body| *body -= usize::from(*body > place));
}

#[test]
fn an_unedited_file_is_saved_byte_for_byte() {
    let windows = TYPED.replace('\n', "\r\n");
    for text in builtin::ALL.iter().map(|scene| scene.text).chain([TYPED, &windows, SCATTERED, SAMPLE, MATTER_SAMPLE]) {
        assert_eq!(saved(&parse(text)), text);
    }
}

#[test]
fn an_edit_changes_only_its_own_lines() {
    let text = edited(TYPED, |scene| {
        (scene.name, scene.settings.sleep, scene.settings.solver) = ("Court".to_owned(), true, Solver::Lcp);
        (scene.bodies[6].name, scene.bodies[0].def.friction) = ("weight".to_owned(), 0.25);
    });
    let expected = TYPED
        .replace("'Yard'", "\"Court\"")
        .replace("Sleep = False  # to see the jitter", "solver = \"lcp\"")
        .replace("[0, -1, 0]\n", "[0, -1, 0]\nname = \"body-1\"\nfriction = 0.25\n")
        .replace("\"bob\"", "\"weight\"");
    assert_eq!(text, expected);
}

#[test]
fn a_key_gives_way_to_the_one_that_stands_in_for_it() {
    let text = edited(TYPED, |scene| {
        let bob = &mut scene.bodies[6].def;
        (bob.mass, bob.rotation, bob.position.x) = (Mass::Total(3.0), Quat::from_xyzw(0.0, 0.6, 0.0, 0.8), 4.0);
    });
    assert!(text.contains("# Oak.\nposition = [4, 3, 0]  # out to the side\n"), "{text}");
    assert!(
        text.contains("mass = 3\n") && text.contains("\"hinge\"   # one axis") && !text.contains("ensity"),
        "{text}"
    );
}

#[test]
fn only_an_edited_generator_is_spelled_out() {
    let text = edited(TYPED, |scene| remove_body(scene, 2));
    let near = format!("[[body]]\nname = \"stack-1\"\n{CUBE}\nposition = [0, 0.5, 0]\n");
    let expected = TYPED
        .replace(&format!("[[stack]]\ncount = 2\n{CUBE}\n"), &near)
        .replace("[5, 0, 0]\n", "[5, 0, 0]\nfirst_number = 3\n");
    assert_eq!(text, expected);
}

#[test]
fn a_deleted_table_takes_its_own_comment_and_new_ones_go_last() {
    let text = edited(TYPED, |scene| {
        remove_body(scene, 0);
        scene.bodies.push(SceneBody::new("ball", BodyDef::new(Shape::Sphere { radius: 0.5 })));
        scene.camera = Some(View::default());
    });
    let (start, end) = (TYPED.find("# Wide").unwrap(), TYPED.find("# The near").unwrap());
    let kept = TYPED.replace(&TYPED[start..end], "").replace("# ---- The", "[camera]\n\n# ---- The");
    assert_eq!(text, format!("{kept}\n[[body]]\nname = \"ball\"\n{BALL}\n"));
}

#[test]
fn inline_lists_keep_their_generators() {
    let typed = format!(
        "# Heap.\nworld = {{ rate = 30 }}\nstack = [\n  # Tall.\n  {{ count = 9, {CUBE} }},\n]\nbody = [{{ {BALL} }}]\n"
    );
    assert_eq!(edited(&typed, |scene| scene.settings.rate = 50.0), typed.replace("30", "50"));
    let text = edited(&typed, |scene| scene.bodies[9].def.restitution = 0.5);
    assert!(text.contains("# Heap.") && text.contains("# Tall.\n[[stack]]\ncount = 9\n"), "{text}");
}

#[test]
fn a_file_saved_in_another_folder_still_finds_its_meshes() {
    let root = tempfile::tempdir().unwrap();
    let [first, second] = ["하나", "two words"].map(|name| root.path().join(name));
    [&first, &second].into_iter().for_each(|folder| fs::create_dir(folder).unwrap());
    fs::write(first.join("tip.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n").unwrap();
    let typed = "[[grid]]\nshape = { type = 'hull', FILE = 'tip.obj' } # spiky\n";
    fs::write(first.join("a.toml"), typed).unwrap();
    let mut scene = Scene::load(&first.join("a.toml")).unwrap();
    scene.save(&second.join("b.toml")).unwrap();
    assert_eq!(fs::read_to_string(second.join("b.toml")).unwrap(), typed.replace("'tip.obj'", "\"../하나/tip.obj\""));
    scene.bodies.pop();
    scene.save(&second.join("b.toml")).unwrap();
    assert_eq!(fs::read_to_string(second.join("b.toml")).unwrap().matches("tip.obj").count(), 1);
}

#[test]
fn the_present_state_keeps_what_has_not_moved() {
    let mut stage = parse(TYPED).build().unwrap();
    crate::scene::run(&mut stage, 5);
    let text = saved(&stage.to_scene());
    assert!(text.starts_with(&TYPED[..TYPED.find("[[stack]]").unwrap()]) && text.contains("# It swings."), "{text}");
}

fn edit(scene: &mut Scene, (kind, number): (u8, usize)) {
    let place = |count: usize| (count > 0).then(|| number % count);
    let Some(body) = place(scene.bodies.len()) else { return };
    match kind {
        0 => remove_body(scene, body),
        1 => scene.bodies[body].def.position.y += 0.5,
        2 => scene.bodies[body].name += "*",
        3 => {
            let name = (0..)
                .map(|number| format!("copy-{number}"))
                .find(|name| !crate::scene::names(scene).contains(&&**name));
            let mut copy = scene.bodies[body].clone();
            copy.name = name.unwrap();
            scene.bodies.push(copy);
        }
        4 => _ = place(scene.joints.len()).map(|joint| scene.joints.remove(joint)),
        5 => _ = place(scene.joints.len()).map(|joint| scene.joints[joint].def.body_frame.position.x += 0.25),
        6 => _ = place(scene.matter.len()).map(|matter| scene.matter[matter].def.velocity.x += 1.0),
        7 => _ = place(scene.fields.len()).map(|field| scene.fields.remove(field)),
        8 => _ = scene.variants.pop(),
        9 => scene.settings.rate += 1.0,
        10 => scene.set("solver", ["lcp", "auto"][number % 2]).unwrap(),
        11 => scene.camera = number.is_multiple_of(2).then(View::default),
        12 => scene.lesson = number.is_multiple_of(2).then(Default::default),
        13 => scene.bodies[body].def.shape = scene.bodies[number / 7 % scene.bodies.len()].def.shape.clone(),
        14 => {
            // The body moves along its joints' frames, which stay where they are in the world.
            scene.bodies[body].def.position.x += 1.0;
            let joints = scene.joints.iter_mut().filter(|joint| joint.def.body == body);
            joints.for_each(|joint| joint.def.body_frame.position.x -= 1.0);
        }
        15 => {
            for matter in scene.matter.iter_mut().filter(|matter| matter.def.state.is_none()) {
                if let Substance::Particles(particles) = &mut matter.def.substance {
                    particles.emitter = particles.emitter.xor(Some(Emitter::default()));
                }
            }
        }
        16 => {
            let balls = scene.joints.iter_mut().filter(|joint| joint.def.swing_limit.is_none());
            balls.filter(|joint| joint.def.kind == JointKind::Ball).for_each(|joint| joint.def.kind = JointKind::Hinge);
        }
        _ => scene.variants.reverse(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_edits_leave_the_rest_of_the_text(source in 0..9usize, edits in prop::collection::vec((0..18u8, 0..1000usize), 1..6)) {
        let builtin = |name| builtin::find(name).unwrap().text;
        let text = [TYPED, SCATTERED, SCATTERED, SCATTERED, SAMPLE, MATTER_SAMPLE, builtin("car"), builtin("cradle"), builtin("four-solvers")][source];
        let text = edited(&format!("{text}\n# A remark.\n"), |scene| edits.into_iter().for_each(|each| edit(scene, each)));
        prop_assert!(text.contains("# A remark."));
    }
}

#[test]
fn moving_a_body_whose_joint_has_no_round_axis_keeps_the_comments() {
    let joint = "[[joint]]\ntype = 'ball'  # free\nbodies = ['bob']\nanchor = [0, 3, 0]\n";
    let mut scene = parse(&format!("# Mine.\n[[body]]\nname = 'bob'\n{BALL}\nposition = [1, 0, 0.7]\n{joint}"));
    scene.bodies[0].def.position.x = 2.0;
    let text = saved(&scene);
    assert!(text.starts_with("# Mine.") && text.contains("# free"), "{text}");
}

#[test]
fn a_table_with_a_long_list_keeps_its_comments() {
    let points = format!("{:?}", Vec::from_iter((0..200_000).map(|index| [index % 500, index / 500, 0])));
    let typed = format!("[[particles]]\nemitter.limit = 200000  # spray\npoints = {points}  # a wall\n");
    let text = edited(&typed, |scene| scene.matter[0].def.velocity.x = 1.0);
    assert!(text == format!("{typed}name = \"particles-1\"\nvelocity = [1, 0, 0]\n"));
}

#[test]
fn the_comments_outlive_a_mesh_file_that_nothing_uses_any_more() {
    let folder = crate::scene::models::Folder::new();
    folder.write("models/a.obj", crate::scene::models::OBJ);
    let kept = format!("# Mine.\n[[body]]\nname = 'ball'\n{BALL}\n\n");
    let typed = format!("{kept}[[body]]\nshape = {{ type = 'mesh', file = './models/a.obj' }}\n");
    let mut scene = Scene::load(&folder.write("a.toml", typed)).unwrap();
    fs::remove_dir_all(folder.path("models")).unwrap();
    scene.bodies.pop();
    assert_eq!(saved(&scene), kept);
}
