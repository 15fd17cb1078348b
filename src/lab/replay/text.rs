//! A replay as TOML. Bodies and settings are held as the text of scene files, which keeps every bit of them.

use std::collections::HashMap;

use glam::{DVec3, Vec3};
use serde_derive::{Deserialize, Serialize};

use super::{Replay, edit};
use crate::lab::Command;
use crate::lab::command::TimedCommand;
use crate::physics::Choice;
use crate::scene::error::quote;
use crate::scene::{Group, Item, Key, Scene, Tag};

/// The newest version of the format, and the one written.
const VERSION: u64 = 1;
/// The most bodies and points that a replay may spawn. A few lines of a generator make
/// a great many bodies, so the size of a file does not bound them.
const MAX_SPAWNED: usize = 1_000_000;
const MAX_SPAWNED_POINTS: usize = 20_000_000;

#[derive(Deserialize)]
struct Header {
    replay: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    replay: u64,
    scene: String,
    /// Four hexadecimal digits for each step.
    hashes: String,
    #[serde(default)]
    command: Vec<Line>,
}

#[derive(Serialize, Deserialize)]
struct Line {
    step: u64,
    #[serde(flatten)]
    action: Action,
}

/// Every number is an `f64`, which holds an `f32` exactly. A spawn's names (of bodies, then matter, then fields) are
/// apart from its scene because they need not be unique.
#[derive(Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case")]
enum Action {
    Spawn { names: Vec<String>, scene: String },
    Remove { body: u64 },
    Edit(edit::EditRecord),
    Grab { body: u64, point: [f64; 3] },
    GrabMatter { matter: u64, point: u32 },
    Stir { at: [f64; 3], radius: f64 },
    Explode { center: [f64; 3], radius: f64, speed: f64 },
    MoveHand { to: [f64; 3] },
    Release { velocity: Option<[f64; 3]> },
    HoldKeys { keys: Vec<String> },
    Configure { variant: usize, scene: String },
    Label { variant: usize, label: String },
    Split { from: usize, scene: String },
}

impl Replay {
    /// The text that its file unpacks to. It names no other file.
    pub fn to_toml(&self) -> String {
        let document = Document {
            replay: VERSION,
            scene: self.scene.to_standalone_toml(),
            hashes: self.hashes.iter().map(|hash| format!("{hash:04x}")).collect(),
            command: self.log.iter().map(|entry| Line { step: entry.step, action: encode(&entry.command) }).collect(),
        };
        toml::to_string(&document).expect("strings, numbers and lists of tables are all TOML")
    }
}

fn encode(command: &Command) -> Action {
    let widen = |vector: Vec3| vector.as_dvec3().to_array();
    match command.clone() {
        Command::Spawn(mut group) => {
            let names =
                (0..).zip(names_in(&mut group)).map(|(index, name)| std::mem::replace(name, format!("{index}")));
            Action::Spawn { names: names.collect(), scene: Scene::from(group).to_standalone_toml() }
        }
        Command::GrabMatter { matter, point } => Action::GrabMatter { matter: matter.0, point },
        Command::Stir { at, radius } => Action::Stir { at: at.to_array(), radius: radius.into() },
        Command::Explode { center, radius, speed } => {
            Action::Explode { center: center.to_array(), radius: radius.into(), speed: speed.into() }
        }
        Command::Edit(edit) => Action::Edit(edit::encode(edit)),
        Command::Remove(body) => Action::Remove { body: body.0 },
        Command::Grab { body, point } => Action::Grab { body: body.0, point: widen(point) },
        Command::MoveHand(target) => Action::MoveHand { to: target.to_array() },
        Command::Release(velocity) => Action::Release { velocity: velocity.map(widen) },
        Command::HoldKeys(keys) => Action::HoldKeys { keys: keys.iter().map(|key| key.name().to_owned()).collect() },
        Command::Configure { variant, settings } => {
            Action::Configure { variant, scene: Scene { settings, ..Scene::default() }.to_toml() }
        }
        Command::Label { variant, label } => Action::Label { variant, label },
        Command::Split { from, variants } => {
            Action::Split { from, scene: Scene { variants, ..Scene::default() }.to_toml() }
        }
    }
}

fn names_in(group: &mut Group) -> impl Iterator<Item = &mut String> {
    let bodies = group.bodies.iter_mut().map(|body| &mut body.name);
    let matter = group.matter.iter_mut().map(|each| &mut each.name);
    bodies.chain(matter).chain(group.fields.iter_mut().map(|field| &mut field.name))
}

pub(super) fn read(text: &str) -> Result<Replay, String> {
    let damaged = |cause: String| format!("this replay is damaged: {cause}");
    let explain = |error: toml::de::Error| {
        let line = error.span().and_then(|span| text.get(..span.start)).map(|before| before.matches('\n').count() + 1);
        damaged(format!("line {} of its text: {}", line.unwrap_or(1), error.message()))
    };
    // A newer file has commands that this version does not know: the version is the cause to report.
    match toml::from_str::<Header>(text).map_err(explain)?.replay {
        1..=VERSION => decode(toml::from_str(text).map_err(explain)?).map_err(damaged),
        other => Err(format!("this replay is version {other}, but this Topple reads only versions 1 to {VERSION}")),
    }
}

fn decode(document: Document) -> Result<Replay, String> {
    let scene = read_scene(&document.scene)?;
    let hashes = read_hashes(&document.hashes).ok_or("`hashes` must be four hexadecimal digits for each step")?;
    let mut log = Vec::<TimedCommand>::new();
    let mut variants = scene.variants.len().max(1);
    let mut spawned = 0;
    let mut points = 0;
    let mut edited = HashMap::new();
    for (number, Line { step, action }) in (1..).zip(document.command) {
        let refuse = |cause: &str| format!("command {number}: {cause}");
        if step > hashes.len() as u64 || log.last().is_some_and(|last| last.step > step) {
            return Err(refuse(&format!("step {step} is out of order, or after the last")));
        }
        let command = read_action(action).map_err(|cause| refuse(&cause))?;
        match &command {
            Command::Configure { variant, .. }
            | Command::Label { variant, .. }
            | Command::Split { from: variant, .. }
                if *variant >= variants =>
            {
                return Err(refuse(&format!("there is no variant {variant}")));
            }
            Command::Split { variants: forked, .. } if forked.is_empty() => return Err(refuse("it has no variants")),
            Command::Split { variants: forked, .. } => variants = forked.len(),
            Command::Spawn(group) => {
                spawned += group.bodies.len();
                points += group.matter.iter().map(|each| each.def.substance.capacity()).sum::<usize>();
            }
            Command::Edit(edit) => {
                for change in &edit.0 {
                    let capacity = match &change.item {
                        Some(Item::Matter(each)) => each.def.substance.capacity(),
                        _ => 0,
                    };
                    // Matter that is edited again replaces itself.
                    points += capacity.saturating_sub(edited.insert(change.tag, capacity).unwrap_or(0));
                    spawned += usize::from(matches!(change.item, Some(Item::Body(_))));
                }
            }
            _ => {}
        }
        let counts = [(spawned, MAX_SPAWNED, "bodies"), (points, MAX_SPAWNED_POINTS, "points of matter")];
        if let Some((_, limit, what)) = counts.into_iter().find(|(count, limit, _)| count > limit) {
            return Err(refuse(&format!("this takes it past the limit of {limit} spawned {what}")));
        }
        log.push(TimedCommand { step, command });
    }
    Ok(Replay { scene, log, hashes })
}

fn read_hashes(digits: &str) -> Option<Vec<u16>> {
    let (groups, []) = digits.as_bytes().as_chunks::<4>() else { return None };
    groups.iter().map(|group| u16::from_str_radix(str::from_utf8(group).ok()?, 16).ok()).collect()
}

fn read_scene(text: &str) -> Result<Scene, String> {
    Scene::parse(text, "").map_err(|error| {
        format!("line {} of its `scene`: {}", error.line_and_column().map_or(1, |(line, _)| line), error.cause())
    })
}

/// Things that are made only to be thrown away would cost time, and count against no limit.
fn read_settings(text: &str) -> Result<Scene, String> {
    let scene = read_scene(text)?;
    let is_bare = scene.bodies.is_empty() && scene.matter.is_empty();
    if is_bare { Ok(scene) } else { Err("its `scene` must hold settings alone".to_owned()) }
}

fn read_action(action: Action) -> Result<Command, String> {
    let narrow = |vector: [f64; 3]| DVec3::from(vector).as_vec3();
    Ok(match action {
        Action::Spawn { names, scene } => {
            let mut group = Group::from(read_scene(&scene)?);
            names_in(&mut group).zip(names).for_each(|(own, name)| *own = name);
            Command::Spawn(group)
        }
        Action::GrabMatter { matter, point } => Command::GrabMatter { matter: Tag(matter), point },
        Action::Stir { at, radius } => Command::Stir { at: at.into(), radius: radius as f32 },
        Action::Explode { center, radius, speed } => {
            Command::Explode { center: center.into(), radius: radius as f32, speed: speed as f32 }
        }
        Action::Edit(record) => Command::Edit(edit::read(&record, read_scene(&record.scene)?)?),
        Action::Remove { body } => Command::Remove(Tag(body)),
        Action::Grab { body, point } => Command::Grab { body: Tag(body), point: narrow(point) },
        Action::MoveHand { to } => Command::MoveHand(to.into()),
        Action::Release { velocity } => Command::Release(velocity.map(narrow)),
        Action::HoldKeys { keys } => {
            let key = |name: &String| Key::from_name(name).ok_or_else(|| format!("unknown key {}", quote(name)));
            Command::HoldKeys(keys.iter().map(key).collect::<Result<_, _>>()?)
        }
        Action::Configure { variant, scene } => {
            Command::Configure { variant, settings: read_settings(&scene)?.settings }
        }
        Action::Label { variant, label } => Command::Label { variant, label },
        Action::Split { from, scene } => Command::Split { from, variants: read_settings(&scene)?.variants },
    })
}
