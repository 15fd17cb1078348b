use topple::lab::{Comparison, Entry, Measure, Replay};
use topple::scene::Variant;

use crate::lab::{CUBE, FLOOR, open, parse, play, settings, split, throw, tower};

const HOSTILE: &str = "=1+1 <script>\"'&</script>";

fn compare(replay: impl Into<Replay>, steps: u64, entries: Vec<Entry>) -> Comparison {
    let mut comparison = Comparison::new(replay.into(), steps, 1);
    entries.into_iter().for_each(|entry| comparison.add(entry, || ()).unwrap());
    comparison
}

fn entry(words: &str) -> Entry {
    Variant::new(words, settings(words)).into()
}

fn rows(csv: &[u8]) -> Vec<csv::StringRecord> {
    csv::ReaderBuilder::new().has_headers(false).from_reader(csv).records().map(Result::unwrap).collect()
}

#[test]
fn a_summary_has_the_late_jitter_the_worst_penetration_and_the_last_drift() {
    let scene = parse(&format!("{FLOOR}[[body]]\n{CUBE}\nposition = [0, 0.4, 0]"));
    let outcome = &compare(scene, 100, vec![entry("solver=impulse")]).outcomes[0];
    let values = |measure| outcome.series.iter().map(move |(_, measures)| measures[measure]);
    assert_eq!(outcome.summary[Measure::Penetration], values(Measure::Penetration).fold(0.0, f32::max));
    assert!(outcome.summary[Measure::Penetration] > 0.05 && (outcome.summary[Measure::Drift] - 0.1).abs() < 0.01);
    let late = values(Measure::Jitter).skip(50).sum::<f32>() / 50.0;
    assert!(late > 0.0 && (outcome.summary[Measure::Jitter] / late - 1.0).abs() < 1e-4);
}

#[test]
fn an_entry_that_blows_up_ends_there_and_the_next_is_run() {
    let entries = vec![entry("solver=spring stiffness=1e9 substeps=2"), entry("solver=impulse")];
    let comparison = compare(parse(&tower()), 60, entries);
    let [wild, calm] = &comparison.outcomes[..] else { panic!() };
    assert_eq!((wild.series.len() as u64, calm.series.len(), calm.divergence), (wild.divergence.unwrap().0, 60, None));
    assert!(wild.summary[Measure::Energy] > 1e5 && comparison.to_table().contains("diverged at step"));
}

#[test]
fn a_replays_throw_is_given_to_every_entry_and_the_csv_is_that_of_a_live_run() {
    let words = ["solver=soft-step", "solver=lcp"];
    let mut run = open(&format!(
        "[[variant]]\nlabel = '{0}'\nsolver = 'soft-step'\n[[variant]]\nlabel = '{1}'\nsolver = 'lcp'\n{2}",
        words[0],
        words[1],
        tower()
    ));
    play(&mut run, 10);
    run.apply(throw()).unwrap();
    play(&mut run, 60);
    let comparison = compare(run.replay(), 70, words.map(entry).into());
    assert!(comparison.outcomes.iter().all(|outcome| outcome.summary[Measure::Drift] > 1.0));

    let (mut live, mut compared) = (Vec::new(), Vec::new());
    run.write_csv(&mut live).and(comparison.write_csv(&mut compared)).unwrap();
    // The times are sums in one and products in the other, and step times never repeat.
    let untimed = |csv| {
        let mut rows: Vec<Vec<_>> =
            rows(csv).iter().map(|row| [0, 2, 3, 4, 5, 6, 7, 8].map(|column| row[column].to_owned()).into()).collect();
        rows.sort();
        rows
    };
    assert_eq!(untimed(&live), untimed(&compared));
    assert_eq!(rows(&live).len(), 141);
    assert!(
        live.starts_with(b"step,time,variant,jitter,penetration,drift,energy_change,joint_error,tunnelled,step_ms\n")
    );
}

#[test]
fn a_sweep_of_the_rate_covers_the_same_time_and_plots_quality_against_cost() {
    let scene = parse(&format!("[[body]]\n{CUBE}\nvelocity = [1, 0, 0]"));
    let base = Variant::new("free", settings("gravity=[0,0,0]"));
    let comparison = compare(scene, 120, Entry::sweep(&base, "rate", &["30", "240"].map(String::from)).unwrap());
    assert!(comparison.outcomes.iter().all(|outcome| (outcome.summary[Measure::Drift] - 2.0).abs() < 1e-4));
    let page = comparison.to_html();
    assert!(page.contains("free rate=240") && page.contains("Quality against cost") && page.contains("<circle"));
}

#[test]
fn names_stay_plain_text_and_the_page_needs_no_other_file() {
    let mut scene = parse(&format!("[lesson]\n{}", tower()));
    let lesson = scene.lesson.as_mut().unwrap();
    for text in [&mut lesson.explanation, &mut lesson.expect, &mut scene.name, &mut scene.description] {
        *text = HOSTILE.to_owned();
    }
    let entries = Entry::sweep(&Variant::new(HOSTILE, settings("")), "substeps", &["2".to_owned()]).unwrap();
    let comparison =
        compare(scene, 5, [entries, vec![Variant::new(format!("{HOSTILE}\u{1b}"), settings("")).into()]].concat());
    let page = comparison.to_html();
    assert!(page.contains("=1+1 &lt;script&gt;&quot;&#39;&amp;&lt;/script&gt;") && page.contains("<polyline"));
    for forbidden in ["<script", "src=", "href=", "url(", "NaN"] {
        assert!(!page.contains(forbidden), "{forbidden}");
    }
    assert!(!comparison.to_table().contains('\u{1b}'));

    let mut run = open(&tower());
    run.apply(split(&["", ""])).unwrap();
    run.apply(topple::lab::Command::Label { variant: 0, label: HOSTILE.to_owned() }).unwrap();
    run.step();
    let mut csv = Vec::new();
    run.write_csv(&mut csv).unwrap();
    assert_eq!(rows(&csv)[1][2], format!("'{HOSTILE}"));
}

#[test]
fn no_steps_and_no_bodies_still_make_a_report() {
    for steps in [0, 1] {
        let comparison = compare(parse(""), steps, vec![entry("")]);
        assert!(!comparison.to_html().contains("NaN") && comparison.to_table().lines().count() == 2);
    }
}
