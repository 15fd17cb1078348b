//! Many things in one place: they are refused, or they take bounded room.

use topple::physics::{BodyDef, BodyKind, DVec3, Settings, Shape, Solver, World};
use topple::scene::{Group, SceneBody};

use crate::methods::{CUBE, FLOOR, assert_all, each, scene};

fn cubes(count: usize, more: &str) -> String {
    format!("[[body]]\n{CUBE}\nposition = [1, 2, 3]\n{more}\n").repeat(count)
}

#[test]
fn thousands_of_bodies_in_one_place_are_refused_by_name_and_change_nothing() {
    let stacks = format!("[[stack]]\ncount = 2\n{CUBE}\n").repeat(3000);
    for bodies in [cubes(3000, ""), stacks, cubes(1500, "") + &cubes(3000, "kind = 'static'")] {
        let refusal = scene(&bodies, "").build().err().unwrap().to_string();
        assert!(refusal.contains("too many bodies in one place") && refusal.contains("at ["), "{refusal}");
    }
    let (mut stage, mut group) = (scene(FLOOR, "").build().unwrap(), Group::default());
    let ball = |index: u32| BodyDef::new(Shape::Sphere { radius: 0.5 }).at(1e-6 * f64::from(index), 0.0, 0.0);
    group.bodies.extend((0..50_000).map(|index| SceneBody::new("ball", ball(index))));
    assert!(stage.add_group(&group).unwrap_err().to_string().contains("`ball`"));
    assert_eq!(stage.world.stats().bodies, 1);
}

#[test]
fn bodies_that_collide_with_nothing_may_share_a_place() {
    let mut stage = scene(&cubes(5000, "collidable = false"), "").build().unwrap();
    assert_eq!(stage.step(), [""; 0]);
}

#[test]
fn under_every_solver_a_crowd_gets_a_bounded_number_of_contacts_and_one_notice() {
    let contacts = |solver: &str| {
        let mut stage = scene(&cubes(400, ""), &format!("{solver} substeps=2 iterations=2")).build().unwrap();
        let notices = [stage.step(), stage.step()].concat();
        assert!(notices.len() == 1 && notices[0].contains("too many bodies overlap"), "{notices:?}");
        stage.world.stats().contacts
    };
    // All pairs would be 79,800.
    assert_all(each::<Solver>("solver"), contacts, |count| (20_000..31_000).contains(count));
}

#[test]
fn a_crowd_that_has_no_room_for_its_contacts_still_parts() {
    let balls = "[[body]]\nshape = { type = 'sphere', radius = 0.1 }\n".repeat(300);
    let mut stage = scene(&balls, "gravity=[0,0,0]").build().unwrap();
    assert_eq!(stage.step().len(), 1);
    (0..600).for_each(|_| drop(stage.step()));
    let depth = stage.world.bodies().map(|body| stage.world.penetration(body.id())).fold(0.0, f32::max);
    assert!(depth < 0.02 && !stage.world.is_crowded(), "{depth}");
}

#[test]
fn a_crowd_that_nothing_refused_spares_the_rest_and_repeats_on_any_threads() {
    let mut world = World::new(Settings::default()).unwrap();
    let ball = |x, y| BodyDef::new(Shape::Sphere { radius: 0.5 }).at(x, y, 0.0);
    let bystander = world.add_body(ball(20.0, 0.5)).unwrap();
    (0..5000).for_each(|_| _ = world.add_body(ball(0.0, 0.5)).unwrap());
    world.add_body(BodyDef::new(Shape::cuboid(99.0, 2.0, 99.0)).at(0.0, -1.0, 0.0).of_kind(BodyKind::Static)).unwrap();
    let [one, three] = [1, 3].map(|threads| {
        let mut world = world.clone();
        world.set_threads(threads);
        (0..3).for_each(|_| world.step());
        assert!(world.is_crowded() && world.stats().contacts < 50 * 5000, "{:?}", world.stats());
        assert!(world.body(bystander).unwrap().center_of_mass().distance(DVec3::new(20.0, 0.5, 0.0)) < 0.002);
        world.bodies().map(|body| body.center_of_mass()).collect::<Vec<_>>()
    });
    assert!(one == three);
}

#[test]
fn matter_in_one_place_stays_finite_and_whole() {
    for table in [
        "[[cloth]]\nresolution = [4, 4]\n",
        "[[soft_body]]\nshape = { type = 'box', size = [1, 1, 1] }\nspacing = 0.5\n",
        "[[grains]]\nsize = [0.1, 0.1, 0.1]\n",
        "[[liquid]]\nsize = [0.15, 0.15, 0.15]\n",
    ] {
        let mut stage = scene(&table.repeat(200), "liquid_device=cpu").build().unwrap();
        assert_eq!([stage.step(), stage.step()].concat(), [""; 0], "{table}");
        assert!(stage.world.all_matter().flat_map(|matter| matter.points()).all(|point| point.position.length() < 5.0));
    }
}
