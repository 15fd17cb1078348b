use serde_json::Value;
use topple::physics::{Choice, Solver};

use crate::cli::{Folder, SCENE};

fn results(folder: &Folder, arguments: &str) -> Vec<Value> {
    serde_json::from_str(&folder.succeed(&format!("compare {arguments} --json"))).unwrap()
}

fn column<'a>(results: &'a [Value], field: &str) -> Vec<&'a str> {
    results.iter().map(|result| result[field].as_str().unwrap()).collect()
}

#[test]
fn json_has_an_object_for_each_solver_with_every_measure() {
    let results = results(&Folder::new(), "scene.toml --steps 60");
    assert_eq!(column(&results, "solver"), Solver::NAMED.iter().map(|(name, _)| *name).collect::<Vec<_>>());
    for result in results {
        let [drift, step_ms, ..] = ["drift", "step_ms", "jitter", "penetration", "energy_change", "joint_error"]
            .map(|field| result[field].as_f64().unwrap());
        assert!((drift - 4.905).abs() < 0.1 && step_ms > 0.0 && result["diverged"] == false, "{result}");
    }
}

#[test]
fn it_compares_the_solvers_named_or_else_the_scenes_variants() {
    let folder = Folder::new();
    let labels = |arguments: &str| column(&results(&folder, &format!("{arguments} --steps 1")), "label").join("; ");
    assert_eq!(labels("warm-starting"), "Cold; Warm");
    assert_eq!(labels("warm-starting --solvers verlet,LCP"), "verlet; lcp");
    assert_eq!(labels("scene.toml --solver spring"), "spring");
    assert_eq!(labels("scene.toml --vary solver=lcp,verlet"), "solver=lcp; solver=verlet");
    assert_eq!(
        labels("scene.toml --solvers lcp --vary gravity=[0,0,0],[0,-1,0]"),
        "lcp gravity=[0,0,0]; lcp gravity=[0,-1,0]"
    );
    assert_eq!(results(&folder, "tower --solvers impulse,lcp --equal-cost --steps 4").len(), 2);
}

#[test]
fn a_sweep_writes_a_table_a_csv_and_a_report_of_quality_against_cost() {
    let folder = Folder::new();
    let table =
        folder.succeed("compare tower --solvers impulse --vary iterations=4,32 --steps 30 --csv a.csv --report a.html");
    assert!(
        table.lines().count() == 3 && table.contains("jitter") && table.contains("impulse iterations=32"),
        "{table}"
    );
    let rows = folder.rows("a.csv");
    let depth = |row: usize| rows[row][4].parse::<f32>().unwrap();
    assert!(rows.len() == 60 && &rows[59][2] == "impulse iterations=32" && depth(9) > 2.0 * depth(39));
    assert!(folder.read("a.html").contains("Quality against cost"));
}

#[test]
fn a_run_that_blows_up_is_marked_and_the_next_is_run() {
    let (out, errors) =
        Folder::new().call("compare tower --solvers spring,impulse --set stiffness=1e10 --steps 60 --json", 0);
    let results: Vec<Value> = serde_json::from_str(&out).unwrap();
    assert!(
        results[0]["diverged_at"].is_u64() && results[0]["jitter"].is_number() && results[1]["diverged"] == false,
        "{out}"
    );
    assert!(errors.contains("`spring` diverged"), "{errors}");
}

#[test]
fn a_bad_call_lists_what_is_valid_and_writes_nothing() {
    let folder = Folder::new();
    folder.write("old.csv", "kept");
    for (arguments, cause) in [
        ("--solvers impulse,pgs", "auto, soft-step, impulse, lcp"),
        ("--solvers impulse,", "auto, soft-step, impulse, lcp"),
        ("--vary iteration=4,8", "gravity, gravitation, rate, solver, iterations"),
        ("--vary iterations=4,0", "--vary iterations=0: `iterations` must be between"),
        ("--vary iterations", "KEY=A,B"),
        ("--vary iterations=4 --equal-cost", "cannot be used with"),
        ("--report scene.toml", "would overwrite the scene"),
        ("--report old.csv", "writes to the same file"),
        ("--report nowhere/a.html", "no folder"),
    ] {
        folder.assert_refused(&format!("compare scene.toml --csv old.csv {arguments}"), cause);
    }
    assert_eq!([folder.read("old.csv"), folder.read("scene.toml")], ["kept", SCENE]);
}

#[test]
fn an_override_leaves_no_label_untrue() {
    let folder = Folder::new();
    let variants =
        "[[variant]]\nlabel = 'Classic'\nsolver = 'impulse'\n[[variant]]\nsolver = 'verlet'\nsubsteps = 3\n[[variant]]";
    folder.write("split.toml", &format!("{SCENE}{variants}"));
    let labels = |arguments: &str| column(&results(&folder, &format!("{arguments} --steps 1")), "label").join("; ");
    assert_eq!(labels("split.toml --solver lcp"), "lcp; lcp substeps=3; lcp (2)");
    assert_eq!(labels("split.toml --set sleep=false"), "Classic; verlet substeps=3; auto");
    assert_eq!(labels("warm-starting --solver lcp"), "Cold; Warm");
    assert!(!labels("warm-starting --set warm_start=true").contains("Cold"));
}

#[test]
fn a_stack_that_has_collapsed_and_gone_to_sleep_is_best_at_nothing() {
    let folder = Folder::new();
    let floor = "[[body]]\nkind = 'static'\nshape = { type = 'box', size = [200, 2, 200] }\nposition = [0, -1, 0]";
    let stack = "[[stack]]\ncount = 4\nshape = { type = 'box', size = [0.5, 0.5, 0.5] }";
    // With no rotation the one stands on a slope on which the other topples.
    let variants = "[[variant]]\n[[variant]]\nrotation = false\nsleep = false";
    folder.write("tall.toml", &format!("world.gravity = [3.5, -9, 0]\n{floor}\n{stack}\n{variants}"));
    let [fallen, standing] = &results(&folder, "tall.toml --steps 900 --report a.html")[..] else { panic!() };
    assert!(fallen["jitter"] == 0.0 && fallen["fallen"] == 3 && fallen["asleep_from"].is_u64(), "{fallen}");
    assert!(fallen["best"] == serde_json::json!([]) && standing["fallen"] == 0);
    let report = folder.read("a.html");
    assert!(!report.lines().find(|row| row.contains("3 fell")).unwrap().contains("best"));
}

#[test]
fn a_run_that_loses_its_body_does_not_score_as_perfect() {
    let folder = Folder::new();
    let plate = "{ kind = 'static', shape = { type = 'box', size = [4, 0.02, 4] } }";
    let shot = "{ shape = { type = 'sphere', radius = 0.05 }, position = [0, 3, 0], velocity = [0, -50, 0] }";
    folder.write("shot.toml", &format!("world.bound = 50\nbody = [{plate}, {shot}]"));
    let (out, errors) = folder.call("compare shot.toml --solvers auto --vary ccd=off,toi --steps 200 --json", 0);
    let [lost, kept] = &serde_json::from_str::<Vec<Value>>(&out).unwrap()[..] else { panic!() };
    assert!(lost["drift"].as_f64() > Some(50.0) && lost["best"] == serde_json::json!([]), "{lost}");
    assert!(kept["best"].as_array().unwrap().contains(&"drift".into()) && errors.contains("lost 1 body"), "{kept}");
}
