use topple::scene::Scene;

use crate::cli::{Folder, SCENE};

#[test]
fn poses_has_each_moving_body_in_order_at_the_first_every_kth_and_last_step() {
    let folder = Folder::new();
    for (options, steps) in [
        ("--steps 5 --every 2", &["0", "2", "4", "5"][..]),
        ("--steps 4 --every 2", &["0", "2", "4"]),
        ("--steps 3", &["0", "3"]),
        ("--steps 0", &["0"]),
    ] {
        folder.succeed(&format!("run scene.toml --poses poses.csv --points points.csv {options}"));
        let rows = folder.rows("poses.csv");
        let expected: Vec<_> = steps.iter().flat_map(|step| [(*step, "zed"), (*step, "lift")]).collect();
        assert_eq!(rows.iter().map(|row| (&row[0], &row[1])).collect::<Vec<_>>(), expected);
    }
    assert!(folder.read("poses.csv").starts_with("step,name,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz\n"));
    assert_eq!(folder.read("points.csv"), "step,name,index,x,y,z,vx,vy,vz\n");
}

#[test]
fn poses_and_the_saved_scene_hold_the_exact_final_state() {
    let folder = Folder::new();
    folder.succeed("run scene.toml --steps 7 --poses poses.csv --save scene.toml");
    let mut stage = Scene::parse(SCENE, "").unwrap().build().unwrap();
    (0..7).for_each(|_| assert!(stage.step().is_empty()));
    let expected = stage.to_scene();
    assert_eq!(Scene::parse(&folder.read("scene.toml"), "").unwrap(), expected);

    let (row, ball) = (&folder.rows("poses.csv")[2], &expected.bodies[0].def);
    assert!(ball.position.y < 100.0);
    assert_eq!((row[3].parse(), row[10].parse()), (Ok(ball.position.y), Ok(ball.velocity.y)));
}

#[test]
fn json_is_one_object_with_the_steps_and_their_mean_time() {
    let out = Folder::new().succeed("run tower --steps 30 --threads 2 --json");
    let object: serde_json::Value = serde_json::from_str(&out).unwrap();
    assert_eq!([&object["steps"], &object["threads"], &object["lost_bodies"]], [30, 2, 0]);
    assert_eq!(object["seconds"], 0.5);
    assert!(object["step_ms"].as_f64().unwrap() > 0.0);
}

#[test]
fn a_lost_body_is_noticed_and_the_rest_carry_on() {
    let folder = Folder::new();
    let (out, errors) = folder.call("run scene.toml --steps 3 --set bound=50 --poses poses.csv", 0);
    assert!(errors.starts_with("warning: step 1: `zed` was taken out"), "{errors}");
    assert!(out.contains("1 lost"), "{out}");
    assert_eq!(folder.rows("poses.csv").iter().map(|row| &row[1]).collect::<Vec<_>>(), ["zed", "lift", "lift"]);
}

#[test]
fn names_stay_text_in_a_spreadsheet() {
    let folder = Folder::new();
    let names = ["=1+1", "'=1+1", "-x", "@a", "a-b", "it's", "a,\"b\"\nc", "상자"];
    let body = |name| format!("[[body]]\nname = \"\"\"{name}\"\"\"\nshape = {{ type = 'sphere', radius = 1 }}\n");
    folder.write("names.toml", &names.map(body).concat());
    folder.succeed("run names.toml --steps 0 --poses poses.csv");
    let rows = folder.rows("poses.csv");
    let written: Vec<_> = rows.iter().map(|row| &row[1]).collect();
    assert_eq!(written[..4], ["'=1+1", "''=1+1", "'-x", "'@a"]);
    assert_eq!(written[4..], names[4..]);
}

#[test]
fn held_keys_drive_the_car_and_a_key_that_drives_nothing_is_named() {
    let folder = Folder::new();
    let (_, errors) = folder.call("run car --steps 90 --hold Up,u --poses poses.csv", 0);
    assert_eq!(errors, "warning: --hold u: no motor is bound to this key\n");
    let chassis = folder.rows("poses.csv").into_iter().rfind(|row| &row[1] == "car-1").unwrap();
    assert!(chassis[9].parse::<f32>().unwrap() > 3.0, "{chassis:?}");
    folder.assert_refused("run car --steps 1 --hold w", "one of up, down");
}

#[test]
fn a_broken_joint_is_reported_and_counted_apart_from_lost_bodies() {
    let folder = Folder::new();
    folder.write(
        "weak.toml",
        &format!("{}[[joint]]\ntype = 'ball'\nbodies = ['zed']\nbreak_force = 1", crate::cli::SCENE),
    );
    assert!(folder.succeed("check weak.toml").ends_with("; 1 joint)\n"));
    let (out, errors) = folder.call("run weak.toml --steps 5 --json", 0);
    assert!(errors.contains("the joint of `zed` to the world broke"), "{errors}");
    assert!(out.contains(r#""broken_joints":1"#) && out.contains(r#""lost_bodies":0"#), "{out}");
}

#[test]
fn points_has_every_point_of_every_piece_and_a_save_carries_them_on() {
    let folder = Folder::new();
    let sheet =
        "[[cloth]]\nname = 'a, \"b\"'\nsize = [2, 1]\nresolution = [3, 2]\nposition = [0, 5, 0]\ndrag = 0\nlift = 0";
    folder.write("matter.toml", &format!("[[liquid]]\nspacing = 0.5\nposition = [9, 0, 0]\n{sheet}"));
    let summary = folder.succeed("run matter.toml --steps 5 --every 4 --points a.csv --save end.toml --json");
    assert!(summary.contains("\"points\":14"), "{summary}");
    assert!(folder.read("a.csv").starts_with("step,name,index,x,y,z,vx,vy,vz\n0,liquid-1,0,"));
    let (rows, number) =
        (folder.rows("a.csv"), |row: &csv::StringRecord, column: usize| row[column].parse::<f64>().unwrap());
    assert_eq!(rows.iter().step_by(14).map(|row| &row[0]).collect::<Vec<_>>(), ["0", "4", "5"]);
    assert_eq!(rows[13].iter().take(6).collect::<Vec<_>>(), ["0", "a, \"b\"", "5", "1.0", "5.0", "0.5"]);
    assert!((number(&rows[41], 7) + 9.81 * 5.0 / 60.0).abs() < 1e-3);

    assert!(folder.succeed("check end.toml").contains("1 [[cloth]]; 1 [[liquid]]"));
    folder.succeed("run end.toml --steps 0 --points b.csv");
    for (before, after) in rows[28..].iter().zip(folder.rows("b.csv")) {
        assert!((2..9).all(|column| (number(before, column) - number(&after, column)).abs() < 1e-6));
    }
}

#[test]
fn a_save_over_a_scene_keeps_its_lesson_and_its_variants() {
    use topple::scene::Scene;

    let folder = Folder::new();
    for variants in
        ["", "[[variant]]\nlabel = 'One'\nrate = 90", "[[variant]]\nwarm_start = false\n[[variant]]\nlabel = 'Warm'"]
    {
        folder.write("a.toml", &format!("{}[lesson]\nexplanation = 'Why'\n{variants}", crate::cli::SCENE));
        let load = || Scene::load(&folder.0.path().join("a.toml")).unwrap();
        let before = load();
        folder.succeed("run a.toml --steps 9 --save a.toml");
        let after = load();
        assert!(after.bodies[0].def.position.y < 100.0);
        assert_eq!((after.lesson, after.variants, after.settings), (before.lesson, before.variants, before.settings));
    }
}

#[test]
fn a_saved_car_is_still_in_front_of_the_camera() {
    let folder = Folder::new();
    folder.succeed("run car --steps 400 --hold down --save far.toml");
    let scene = topple::scene::Scene::load(&folder.0.path().join("far.toml")).unwrap();
    let (view, wheel) = (scene.camera.unwrap(), scene.joints.iter().find(|joint| joint.binding.is_some()).unwrap());
    let angle = (scene.bodies[wheel.def.body].def.position - view.position).angle_between(view.target - view.position);
    assert!(angle.to_degrees() < 0.7 * f64::from(view.fov), "{angle}");
}

#[test]
fn every_command_gives_the_warnings_that_check_does() {
    let folder = Folder::new();
    folder.write("pin.toml", "[[cloth]]\nresolution = [3, 3]\npin = [{ min = [5, 5, 5], max = [6, 6, 6] }]");
    for call in ["check pin.toml", "run pin.toml --steps 1", "compare pin.toml --steps 1"] {
        assert_eq!(folder.call(call, 0).1, "warning: pin 1 of `cloth-1` has no point in its box\n");
    }
}

#[test]
fn a_crowd_that_run_refuses_check_refuses_too() {
    let folder = Folder::new();
    folder.write("crowd.toml", &"[[body]]\nshape = { type = 'sphere', radius = 1 }\n".repeat(3000));
    for call in ["check crowd.toml", "run crowd.toml --steps 1"] {
        folder.assert_refused(call, "too many bodies in one place");
    }
}

#[test]
fn matter_that_leaves_the_world_is_warned_of_and_counted() {
    let folder = Folder::new();
    folder
        .write("drop.toml", "world.bound = 5\nworld.liquid_device = 'cpu'\n[[liquid]]\nname = 'drop'\nspacing = 0.25");
    for call in ["run drop.toml --steps 120 --json", "compare drop.toml --solvers auto --steps 120 --json"] {
        let (out, errors) = folder.call(call, 0);
        assert!(out.contains(r#""lost_points":64"#) && errors.lines().count() == 1, "{out}{errors}");
    }
}

#[test]
fn probes_has_a_column_for_each_at_the_steps_of_the_poses_and_a_name_stays_text() {
    let folder = Folder::new();
    let probes = "[[probe]]\nname = '=1+1'\nof = 'zed'\nquantity = 'ay'\n[[probe]]\nof = 'lift'\nquantity = 'y'";
    folder.write("scene.toml", &format!("{SCENE}{probes}"));
    folder.succeed("run scene.toml --steps 45 --every 30 --probes probes.csv");
    assert!(folder.read("probes.csv").starts_with("step,time,'=1+1,lift y\n"));
    let rounded = |cell: &str| (cell.parse::<f64>().unwrap() * 100.0).round() / 100.0;
    let rows: Vec<Vec<_>> = folder.rows("probes.csv").iter().map(|row| row.iter().map(rounded).collect()).collect();
    assert_eq!(rows, [[0.0, 0.0, -9.81, 0.0], [30.0, 0.5, -9.81, 0.5], [45.0, 0.75, -9.81, 0.75]]);
    folder.assert_refused("run scene.toml --steps 1 --probes scene.toml", "overwrite the scene file");
}
