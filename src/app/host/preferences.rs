//! What is remembered from one window to the next, and where it is kept.

use std::io::Write;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use egui::ThemePreference;
use glam::Vec2;
use toml::{Table, Value};

use crate::platform::files;
use crate::platform::output::write_atomically;
use crate::render::Quality;

/// Where Topple's own files go. Nothing is made there until there is something to keep.
#[derive(Clone, Debug)]
pub struct Home {
    pub settings: PathBuf,
    pub autosaves: PathBuf,
    pub parts: PathBuf,
}

impl Home {
    pub fn find() -> Option<Self> {
        let [settings, data] = files::home()?.map(Self::at);
        Some(Self { settings: settings.settings, ..data })
    }

    pub fn at(folder: PathBuf) -> Self {
        Self { settings: folder.join("settings.toml"), autosaves: folder.join("autosave"), parts: folder.join("parts") }
    }
}

/// The version of the settings format.
const VERSION: i64 = 1;
/// This many recent files fit in a menu.
const MOST_RECENT: usize = 8;
/// A file of more bytes than this is not one of ours, and is not read.
const LARGEST_FILE: u64 = 1 << 20;
/// In points. A window outside this range would be of no use.
const SIDES: RangeInclusive<f32> = 320.0..=16_384.0;
const THEMES: [(&str, ThemePreference); 3] =
    [("system", ThemePreference::System), ("light", ThemePreference::Light), ("dark", ThemePreference::Dark)];
const QUALITIES: [(&str, Quality); 2] = [("light", Quality::Light), ("full", Quality::Full)];
const INVITATIONS: [(&str, Invitation); 3] = [
    ("invite_throw", Invitation::Throw),
    ("invite_compare", Invitation::Compare),
    ("invite_gallery", Invitation::Gallery),
];

/// Something that a newcomer is asked to try.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Invitation {
    Throw,
    Compare,
    Gallery,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Snap {
    pub is_on: bool,
    /// The steps are in metres, degrees, and hundredths of the size before the drag.
    pub distance: f32,
    pub angle: f32,
    pub percent: f32,
}

impl Default for Snap {
    fn default() -> Self {
        Self { is_on: true, distance: 0.05, angle: 15.0, percent: 10.0 }
    }
}

impl Snap {
    pub const DISTANCES: RangeInclusive<f32> = 0.001..=10.0;
    pub const ANGLES: RangeInclusive<f32> = 1.0..=90.0;
    pub const PERCENTS: RangeInclusive<f32> = 1.0..=50.0;
}

#[derive(Clone, Debug, PartialEq)]
pub struct Preferences {
    /// The window's size when it is not maximised, in points.
    pub size: Vec2,
    pub is_maximized: bool,
    pub theme: ThemePreference,
    /// `None` leaves it to the adapter.
    pub quality: Option<Quality>,
    pub snap: Snap,
    /// The newest first.
    pub recent: Vec<PathBuf>,
    /// Those that have been neither taken up nor dismissed.
    pub invitations: Vec<Invitation>,
}

impl Default for Preferences {
    fn default() -> Self {
        let size = Vec2::new(1280.0, 720.0);
        let theme = ThemePreference::System;
        let invitations = INVITATIONS.map(|(_, invitation)| invitation).into();
        Self { size, is_maximized: false, theme, quality: None, snap: Snap::default(), recent: Vec::new(), invitations }
    }
}

impl Preferences {
    /// Whatever is missing or makes no sense keeps its default.
    pub fn read(path: &Path) -> Self {
        let table = read_table(path);
        let default = Self::default();
        let flag = |key: &str| table.get(key)?.as_bool();
        let word = |key: &str| table.get(key).and_then(Value::as_str).unwrap_or_default().to_lowercase();
        let number = |key: &str, range: RangeInclusive<f32>| {
            let value = table.get(key)?;
            Some(value.as_float().or(value.as_integer().map(|whole| whole as f64))? as f32)
                .filter(|value| range.contains(value))
        };
        let recent = table.get("recent").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
        Self {
            size: number("width", SIDES).zip(number("height", SIDES)).map_or(default.size, Vec2::from),
            is_maximized: flag("maximized").unwrap_or(default.is_maximized),
            theme: named(&THEMES, &word("theme")).unwrap_or(default.theme),
            quality: named(&QUALITIES, &word("quality")),
            snap: Snap {
                is_on: flag("snap").unwrap_or(default.snap.is_on),
                distance: number("snap_distance", Snap::DISTANCES).unwrap_or(default.snap.distance),
                angle: number("snap_angle", Snap::ANGLES).unwrap_or(default.snap.angle),
                percent: number("snap_percent", Snap::PERCENTS).unwrap_or(default.snap.percent),
            },
            recent: recent.take(MOST_RECENT).map(PathBuf::from).collect(),
            invitations: INVITATIONS.iter().filter(|(key, _)| flag(key) != Some(false)).map(|(_, it)| *it).collect(),
        }
    }

    /// Writes only what differs from `before`, so that the keys of another window, or of a newer Topple, stay.
    pub fn write(&self, before: &Self, path: &Path) -> std::io::Result<()> {
        let mut table = read_table(path);
        let before = before.to_table();
        table.entry("version").or_insert(VERSION.into());
        table.extend(self.to_table().into_iter().filter(|(key, value)| before.get(key) != Some(value)));
        path.parent().map_or(Ok(()), files::create_dir_all)?;
        write_atomically(path, table.to_string().as_bytes())
    }

    pub fn note_recent(&mut self, path: &Path) {
        self.recent.retain(|other| other != path);
        self.recent.insert(0, path.to_owned());
        self.recent.truncate(MOST_RECENT);
    }

    fn to_table(&self) -> Table {
        // It goes through its shortest digits, or 0.1 would be written as 0.10000000149.
        let number = |value: f32| Value::Float(value.to_string().parse().unwrap_or_default());
        let keys = [
            ("width", number(self.size.x.round())),
            ("height", number(self.size.y.round())),
            ("maximized", self.is_maximized.into()),
            ("theme", name_of(&THEMES, self.theme).into()),
            ("quality", self.quality.map_or("auto", |quality| name_of(&QUALITIES, quality)).into()),
            ("snap", self.snap.is_on.into()),
            ("snap_distance", number(self.snap.distance)),
            ("snap_angle", number(self.snap.angle)),
            ("snap_percent", number(self.snap.percent)),
            ("recent", Vec::from_iter(self.recent.iter().filter_map(|path| path.to_str())).into()),
        ];
        let invitations = INVITATIONS.map(|(key, invitation)| (key, self.invitations.contains(&invitation).into()));
        keys.into_iter().chain(invitations).map(|(key, value)| (key.to_owned(), value)).collect()
    }
}

fn read_table(path: &Path) -> Table {
    let is_plausible = files::metadata(path).is_ok_and(|file| file.is_file() && file.len() <= LARGEST_FILE);
    let bytes = is_plausible.then(|| files::read(path).ok()).flatten().unwrap_or_default();
    let warn = |error: &_| _ = writeln!(std::io::stderr(), "warning: {error}");
    let text = crate::scene::text::decode(&bytes, &path.display().to_string()).inspect_err(warn);
    text.ok().and_then(|text| text.parse().ok()).unwrap_or_default()
}

fn named<T: Copy>(options: &[(&str, T)], name: &str) -> Option<T> {
    options.iter().find(|(known, _)| *known == name).map(|(_, option)| *option)
}

fn name_of<T: PartialEq>(options: &[(&'static str, T)], option: T) -> &'static str {
    options.iter().find(|(_, known)| *known == option).map_or("", |(name, _)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_preference_comes_back_and_so_does_a_file_of_version_1() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/settings.toml");
        let changed = Preferences {
            size: Vec2::new(900.0, 500.0),
            is_maximized: true,
            theme: ThemePreference::Light,
            quality: Some(Quality::Full),
            snap: Snap { is_on: false, distance: 0.3, angle: 5.0, percent: 25.0 },
            recent: vec!["시소 2.toml".into()],
            invitations: vec![Invitation::Compare],
        };
        changed.write(&Preferences::default(), &path).unwrap();
        assert_eq!(Preferences::read(&path), changed);

        let version_1 = "version = 1\nwidth = 900.0\nheight = 500.0\nmaximized = true\ntheme = 'light'\nquality = 'full'\n\
                         snap = false\nsnap_distance = 0.3\nsnap_angle = 5.0\nsnap_percent = 25.0\nrecent = ['시소 2.toml']";
        std::fs::write(&path, version_1).unwrap();
        let read = Preferences::read(&path);
        assert_eq!(read, Preferences { invitations: Preferences::default().invitations, ..changed.clone() });
        changed.write(&read, &path).unwrap();
        assert_eq!(Preferences::read(&path), changed);
    }

    #[test]
    fn a_bad_file_costs_only_its_bad_keys_and_a_newer_one_keeps_its_own() {
        let folder = tempfile::tempdir().unwrap();
        let (path, default) = (folder.path().join("settings.toml"), Preferences::default());
        let nonsense = b"width = nan\nheight = 700\nsnap_distance = 0\nrecent = 3\ntheme = 1";
        for junk in [&b"\xff\xfe\x00"[..], b"theme = ", nonsense] {
            std::fs::write(&path, junk).unwrap();
            assert_eq!(Preferences::read(&path), default);
        }
        std::fs::write(&path, "version = 7\nwidth = 1\nheight = 1\ntheme = 'Light'\nsound = true").unwrap();
        let read = Preferences::read(&path);
        assert_eq!(read, Preferences { theme: ThemePreference::Light, ..default });
        Preferences { is_maximized: true, ..read.clone() }.write(&read, &path).unwrap();
        let text = std::fs::read_to_string(&path).unwrap();
        assert!(["version = 7", "sound = true", "maximized = true"].iter().all(|line| text.contains(line)), "{text}");
    }
}
