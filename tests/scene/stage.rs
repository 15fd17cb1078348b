use topple::physics::{BodyDef, Shape};
use topple::scene::{Color, SceneBody};

use crate::scene::{BALL, SAMPLE, names, parse};

fn ball() -> BodyDef {
    BodyDef::new(Shape::Sphere { radius: 0.5 })
}

#[test]
fn a_stage_gives_back_the_scene_that_built_it() {
    let mut scene = parse(SAMPLE);
    let back = scene.build().unwrap().to_scene();
    for (body, back) in scene.bodies.iter_mut().zip(&back.bodies) {
        // The world normalises rotations, and keeps centres of mass.
        assert!(body.def.rotation.abs_diff_eq(back.def.rotation, 1e-6));
        assert!(body.def.position.abs_diff_eq(back.def.position, 1e-6));
        (body.def.position, body.def.rotation) = (back.def.position, back.def.rotation);
    }
    for (joint, back) in scene.joints.iter_mut().zip(&back.joints) {
        for (frame, back) in
            [(&mut joint.def.base_frame, back.def.base_frame), (&mut joint.def.body_frame, back.def.body_frame)]
        {
            assert!(frame.rotation.abs_diff_eq(back.rotation, 1e-6) && frame.position.abs_diff_eq(back.position, 1e-5));
            *frame = back;
        }
    }
    assert_eq!(back, scene);
}

#[test]
fn added_bodies_come_last_with_unique_names_even_in_a_reused_slot() {
    let mut stage = parse(&format!("[[stack]]\ncount = 2\n{BALL}")).build().unwrap();
    let first = stage.bodies()[0].id();
    stage.remove(first).unwrap();
    let mut red = SceneBody::new("stack-2", ball());
    red.color = Some(Color([255, 0, 0]));
    let red = stage.add(red).unwrap();
    stage.add(SceneBody::new("", ball())).unwrap();
    stage.world.add_body(ball()).unwrap();
    assert_eq!(names(&stage.to_scene()), ["stack-2", "stack-2-1", "body-1", "body-2"]);
    assert_eq!((stage.name(first), stage.color(red)), (None, Some(Color([255, 0, 0]))));
}
