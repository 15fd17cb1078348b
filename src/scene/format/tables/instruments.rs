//! The tables `[[probe]]`, `[[graph]]`, `[[slider]]` and `[[result]]`.

use serde_json::json;

use super::naming::{find_subject, name_of_subject, probe_name};
use super::trigger;
use crate::physics::Choice;
use crate::scene::error::quote;
use crate::scene::format::syntax::*;
use crate::scene::limits::over_limit;
use crate::scene::model::Formula;
use crate::scene::{Adjustable, Finding, Graph, Instruments, Probe, Quantity, Scene, Slider, Subject, Trigger};

pub const NAMES: [&str; 5] = ["probe", "graph", "slider", "result", "trigger"];

const PROBE: &[KeySpec] = &[
    KeySpec::of::<String>("name", "Unique among the probes. It heads a column, and labels a curve."),
    KeySpec::of::<Quantity>("quantity", "What it reads, in SI units.").required(),
    KeySpec::of::<String>("of", "The name of a body or a joint. Without it, the whole world."),
];
const AGAINST: KeySpec = KeySpec::of::<String>("against", "The probe along the horizontal axis. Without it, time.");
const GRAPH: &[KeySpec] =
    &[KeySpec::of::<Vec<String>>("probes", "The name of each curve's probe.").required(), AGAINST];
const SLIDER: &[KeySpec] = &[
    KeySpec::of::<String>("name", "Unique among the sliders. Formulas know it by this."),
    KeySpec::of::<Adjustable>("sets", "The property that it changes.").required(),
    KeySpec::new("of", names_schema, "The bodies or the joints. Without it, the whole world."),
    KeySpec::of::<[f64; 2]>("range", "The least and the most.").required(),
];
const RESULT_CURVE: &[KeySpec] = &[KeySpec::of::<String>("probe", "The name of its probe.").required(), AGAINST];
keys!(RESULT of Finding {
    name: "What the window calls it.",
    take: "Which number of the curve.",
    during: "The seconds between which the curve counts.",
    formula: "What predicts it, in terms of the sliders' names, g and pi.",
});

fn names_schema() -> Json {
    schema::any_of([json!({ "type": "string" }), Vec::<String>::schema()])
}

pub const KEYS: &[KeySpec] = &[
    KeySpec::new("probe", || schema::list(table_schema(PROBE.iter())), "Quantities to read after every step."),
    KeySpec::new("graph", || schema::list(table_schema(GRAPH.iter())), "How the window plots the probes."),
    KeySpec::new("slider", || schema::list(table_schema(SLIDER.iter())), "What a pupil may change."),
    KeySpec::new("result", result_schema, "Numbers to hold against a formula."),
    KeySpec::new("trigger", || schema::list(trigger::schema()), "What is done when something happens."),
];
keys!(pub OWN_KEYS of Instruments {
    question: "What the experiment asks.",
    show: "What the window draws over the scene at first.",
});

fn result_schema() -> Json {
    schema::list(table_schema(RESULT_CURVE.iter().chain(specs(RESULT))))
}

/// Gives `scene`, which has its bodies and joints, the instruments of `root`.
pub fn read(root: &Table, scene: &mut Scene) -> Result<()> {
    let tables = |name: &'static str, most: usize| {
        let tables = root.tables_in_order([name].into_iter())?;
        tables.get(most).map_or(Ok(()), |extra| Err(extra.error(over_limit(most, &format!("{name}s")))))?;
        Ok(tables)
    };
    read_keys(OWN_KEYS, root, &mut scene.instruments)?;
    for table in tables("probe", Probe::MAX)? {
        let probe = read_probe(&table, scene)?;
        scene.instruments.probes.push(probe);
    }
    for table in tables("graph", Instruments::MAX)? {
        let graph = read_graph(&table, &scene.instruments)?;
        scene.instruments.graphs.push(graph);
    }
    let sliders = tables("slider", Instruments::MAX)?;
    for table in &sliders {
        let slider = read_slider(table, scene)?;
        scene.instruments.sliders.push(slider);
    }
    check_ranges(&sliders, scene)?;
    for table in tables("result", Instruments::MAX)? {
        let result = read_result(&table, &scene.instruments)?;
        scene.instruments.results.push(result);
    }
    for table in tables("trigger", Trigger::MAX)? {
        let trigger = trigger::read(&table, scene)?;
        scene.instruments.triggers.push(trigger);
    }
    Ok(())
}

fn misfit<T: Choice>(
    table: &Table,
    key: &'static str,
    wrong: T,
    of: Subject,
    fit: impl Iterator<Item = T>,
) -> ParseError {
    let owner = match of {
        Subject::World => "with no `of` this is the whole world, which",
        Subject::Body(_) => "a body",
        Subject::Joint(_) => "a joint",
    };
    let choices = fit.map(Choice::name).collect::<Vec<_>>().join(", ");
    table.error_at(key, format!("{owner} has no `{}`; expected one of: {choices}", wrong.name()))
}

/// The table's own name, or else `default`.
fn new_name<'a>(table: &Table, default: String, mut taken: impl Iterator<Item = &'a str>) -> Result<String> {
    let name = table.optional::<String>("name")?.filter(|name| !name.is_empty()).unwrap_or(default);
    let cause = format!("duplicate name: another {} is called {}", table.name(), quote(&name));
    if taken.any(|other| other == name) { Err(table.error_at("name", cause)) } else { Ok(name) }
}

fn read_probe(table: &Table, scene: &Scene) -> Result<Probe> {
    table.allow(PROBE.iter())?;
    let quantity: Quantity = table.required("quantity")?;
    let owner = table.optional::<String>("of")?.unwrap_or_default();
    let named = table.get("of")?.filter(|_| !owner.is_empty());
    let of = named.map_or(Ok(Subject::World), |value| find_subject(value, scene, |subject| quantity.fits(subject)))?;
    if !quantity.fits(of) {
        return Err(misfit(table, "quantity", quantity, of, Quantity::all_of(of)));
    }
    let default = format!("{owner} {}", quantity.name()).trim_start().to_owned();
    let name = new_name(table, default, scene.instruments.probes.iter().map(|probe| &*probe.name))?;
    if Probe::RESERVED_NAMES.contains(&&*name) {
        return Err(table.error_at("name", format!("the readings already have a column `{name}`; choose another name")));
    }
    Ok(Probe { name, quantity, of })
}

fn read_against(table: &Table, instruments: &Instruments) -> Result<Option<String>> {
    let probe = table.get("against")?.filter(|value| String::read(*value).is_ok_and(|name| name != "time"));
    table.optional::<String>("against")?;
    probe.map(|value| probe_name(value, instruments)).transpose()
}

/// The items of a list, or the one value that stands in place of it.
fn one_or_more(value: Value) -> Result<Vec<Value>> {
    let items = value.items().map_or(vec![value], Iterator::collect);
    if items.is_empty() { Err(value.expected("one or more names")) } else { Ok(items) }
}

fn read_graph(table: &Table, instruments: &Instruments) -> Result<Graph> {
    table.allow(GRAPH.iter())?;
    let names = one_or_more(table.require("probes")?)?.into_iter().map(|value| probe_name(value, instruments));
    Ok(Graph { probes: names.collect::<Result<_>>()?, against: read_against(table, instruments)? })
}

fn read_slider(table: &Table, scene: &Scene) -> Result<Slider> {
    table.allow(SLIDER.iter())?;
    let sets: Adjustable = table.required("sets")?;
    let mut of = Vec::new();
    for value in table.get("of")?.map_or(Ok(Vec::new()), one_or_more)? {
        let subject = find_subject(value, scene, |subject| sets.fits(subject))?;
        of.extend(Some(subject).filter(|subject| !of.contains(subject)));
    }
    of.extend(of.is_empty().then_some(Subject::World));
    if let Some(&wrong) = of.iter().find(|subject| !sets.fits(**subject)) {
        return Err(misfit(table, "sets", sets, wrong, Adjustable::all_of(wrong)));
    }
    let name = new_name(table, sets.name().to_owned(), scene.instruments.sliders.iter().map(|slider| &*slider.name))?;
    if Formula::reserves(&name, sets) {
        return Err(table.error_at("name", format!("formulas already have a `{name}`; choose another name")));
    }
    Ok(Slider { name, sets, of, range: rising(table, "range", "[least, most]", table.required("range")?)? })
}

fn rising(table: &Table, key: &'static str, form: &str, range: [f64; 2]) -> Result<[f64; 2]> {
    if range[0] < range[1] { Ok(range) } else { Err(table.error_at(key, format!("`{key}` must be {form}"))) }
}

/// Tries both ends of every slider.
fn check_ranges(tables: &[Table], scene: &Scene) -> Result<()> {
    let mut trial = None;
    for (table, slider) in tables.iter().zip(&scene.instruments.sliders) {
        let trial = trial.get_or_insert_with(|| scene.clone());
        let lack = || table.error_at("of", format!("`of` must name what has a `{}`", slider.sets.name()));
        let own = scene.slider_value(slider).ok_or_else(lack)?;
        for value in slider.range {
            trial
                .slide(&slider.name, value)
                .map_err(|error| table.error_at("range", format!("at {value}, {error}")))?;
        }
        _ = trial.slide(&slider.name, own);
    }
    Ok(())
}

fn read_result(table: &Table, instruments: &Instruments) -> Result<Finding> {
    let mut result = read_table(table, RESULT, RESULT_CURVE.iter())?;
    result.probe = probe_name(table.require("probe")?, instruments)?;
    result.against = read_against(table, instruments)?;
    result.during = result.during.map(|during| rising(table, "during", "[start, end]", during)).transpose()?;
    if !result.formula.is_empty() {
        let formula = Formula::new(&result.formula, &instruments.sliders);
        formula.map_err(|cause| table.error_at("formula", format!("`formula` {cause}")))?;
    }
    Ok(result)
}

/// The tidy text of each of a scene's tables of one of [`NAMES`].
pub fn write(scene: &Scene, table: &str) -> Vec<String> {
    let name_of = |subject: &Subject| name_of_subject(*subject, scene);
    let text = |lines: &[(&str, Option<String>)]| {
        let mut text = format!("\n[[{table}]]\n");
        write_lines(lines.iter().cloned(), &mut text);
        text
    };
    let against = |against: &Option<String>| ("against", against.as_ref().map(Codec::write));
    let probe = |Probe { name, quantity, of }: &Probe| {
        let of = name_of(of).map(|name| name.write());
        text(&[("name", Some(name.write())), ("quantity", Some(quantity.write())), ("of", of)])
    };
    let graph = |graph: &Graph| text(&[("probes", Some(graph.probes.write())), against(&graph.against)]);
    let slider = |Slider { name, sets, of, range }: &Slider| {
        let of = non_default(&of.iter().filter_map(name_of).collect(), &Vec::new());
        text(&[("name", Some(name.write())), ("sets", Some(sets.write())), ("of", of), ("range", Some(range.write()))])
    };
    let result = |result: &Finding| {
        let mut text = text(&[("probe", Some(result.probe.write())), against(&result.against)]);
        write_keys(RESULT, result, &Finding::default(), &mut text);
        text
    };
    let Instruments { probes, graphs, sliders, results, triggers, .. } = &scene.instruments;
    match table {
        "probe" => probes.iter().map(probe).collect(),
        "graph" => graphs.iter().map(graph).collect(),
        "slider" => sliders.iter().map(slider).collect(),
        "trigger" => triggers.iter().map(|each| text(&trigger::entries(each, scene))).collect(),
        _ => results.iter().map(result).collect(),
    }
}
