//! Saving a file that someone typed.

use std::fs;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use topple::physics::{BodyDef, Mass, Quat, Shape, Solver};
use topple::scene::{Scene, SceneBody, View, builtin};

use crate::{BALL, CUBE, MATTER_SAMPLE, SAMPLE, parse};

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
    for text in builtin::ALL.iter().map(|scene| scene.text).chain([TYPED, &windows, SAMPLE, MATTER_SAMPLE]) {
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
    crate::run(&mut stage, 5);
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
            let name =
                (0..).map(|number| format!("copy-{number}")).find(|name| !crate::names(scene).contains(&&**name));
            let mut copy = scene.bodies[body].clone();
            copy.name = name.unwrap();
            scene.bodies.push(copy);
        }
        4 => _ = place(scene.joints.len()).map(|joint| scene.joints.remove(joint)),
        5 => _ = place(scene.joints.len()).map(|joint| scene.joints[joint].def.body_frame.position.x += 0.25),
        6 => _ = place(scene.matter.len()).map(|matter| scene.matter[matter].def.velocity.x += 1.0),
        7 => _ = place(scene.fields.len()).map(|field| scene.fields.remove(field)),
        8 => _ = scene.variants.pop(),
        _ => scene.settings.rate += 1.0,
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default() })]

    /// A save that cannot keep the text writes it afresh, which would lose the remark.
    #[test]
    fn any_edits_leave_the_rest_of_the_text(source in 0..6usize, edits in prop::collection::vec((0..10u8, 0..1000usize), 1..6)) {
        let builtin = |name| builtin::find(name).unwrap().text;
        let text = [TYPED, SAMPLE, MATTER_SAMPLE, builtin("car"), builtin("cradle"), builtin("four-solvers")][source];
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
