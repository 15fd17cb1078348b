//! The system's fonts, for the scripts that the bundled ones lack.

use std::sync::OnceLock;

use egui::FontData;
use egui::epaint::text::{FallbackRequest, FontInsert, FontProvider};
use fontdb::{Database, FaceInfo, Style};
use skrifa::MetadataProvider;

/// They are listed only when a text first needs one.
#[derive(Default)]
pub struct SystemFonts(OnceLock<Database>);

impl FontProvider for SystemFonts {
    fn font_for(&self, request: &FallbackRequest) -> Option<FontInsert> {
        let character = request.cluster.chars().next()?;
        let fonts = self.0.get_or_init(|| {
            let mut fonts = Database::new();
            fonts.load_system_fonts();
            fonts
        });
        let mut faces: Vec<_> = fonts.faces().collect();
        faces.sort_by_key(|face| (unlikeness(face), &face.post_script_name));
        faces.into_iter().find_map(|face| {
            let read = |bytes: &[u8], index| {
                let font = skrifa::FontRef::from_index(bytes, index).ok()?;
                font.outline_glyphs().get(font.charmap().map(character)?)?;
                Some(FontData { index, ..FontData::from_owned(bytes.to_vec()) })
            };
            Some(FontInsert::new(&face.post_script_name, fonts.with_face_data(face.id, read)??, Vec::new()))
        })
    }
}

/// The least is most like the bundled font: upright, regular and without serifs.
fn unlikeness(face: &FaceInfo) -> (bool, u16, bool, bool) {
    let is_sans = ["Sans", "Gothic", "Hei", "PingFang"].iter().any(|word| face.post_script_name.contains(word));
    (face.style != Style::Normal, face.weight.0.abs_diff(400), !is_sans, face.monospaced)
}
