//! The `paint` and `textures` of a mesh whose triangles are in the scene file itself.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::physics::{Corner, Paint, Texture};
use crate::scene::format::syntax::*;
use crate::scene::import::orient;
use crate::scene::import::texture::{self, MAX_TEXTURES, PIXEL_BUDGET};

pub const PAINT: KeySpec = KeySpec::of::<Vec<[f32; 6]>>(
    "paint",
    "For each corner of each triangle: red, green and blue up to 255, its texture from 1 or else 0, u and v.",
);
pub const TEXTURES: KeySpec = KeySpec::of::<Vec<String>>("textures", "PNG or JPEG files, in Base64.");

/// Paint as it is written, which is quick to read and to compare.
pub struct Written {
    pub corners: Vec<[Corner; 3]>,
    pub textures: Vec<String>,
}

/// `determinant` is that of the mesh's scale.
pub fn read(table: &Table, triangles: usize, determinant: f64) -> Result<Written> {
    let textures: Vec<String> = table.optional("textures")?.unwrap_or_default();
    if textures.len() > MAX_TEXTURES {
        return Err(table.error_at("textures", format!("`textures` must have at most {MAX_TEXTURES} entries")));
    }
    let Some(value) = table.get("paint")? else { return Ok(Written { corners: Vec::new(), textures }) };
    let rows: Vec<[f32; 6]> = bulk::read(value, "finite numbers")?;
    if rows.len() != 3 * triangles {
        return Err(value.invalid(&format!(
            "must have {} rows, three for each triangle, but has {}",
            3 * triangles,
            rows.len()
        )));
    }
    if let Some([_, _, _, number, ..]) = rows.iter().find(|row| !(0.0..=textures.len() as f32).contains(&row[3])) {
        return Err(value.invalid(&format!("names texture {number}, but there are {}", textures.len())));
    }
    let corner = |[red, green, blue, texture, u, v]: [f32; 6]| Corner {
        color: [red, green, blue].map(|part| part as u8),
        texture: texture as u8,
        uv: [u, v],
    };
    let corners = rows.as_chunks().0.iter().map(|triangle| orient(triangle.map(corner), determinant)).collect();
    Ok(Written { corners, textures })
}

impl Written {
    /// Adds to `notices` each texture that cannot be read.
    pub fn decode(self, notices: &mut Vec<String>) -> Option<Paint> {
        let mut budget = PIXEL_BUDGET;
        let decode = |(number, text): (u8, &String)| {
            let bytes = BASE64_STANDARD.decode(text).map_err(|error| format!("it is not Base64 ({error})"));
            bytes.and_then(|bytes| texture::decode(&bytes, &mut budget)).unwrap_or_else(|cause| {
                notices.push(format!("texture {number} of a mesh is drawn as a plain colour: {cause}"));
                Texture::white()
            })
        };
        let textures = (1..).zip(&self.textures).map(decode).collect();
        Paint::new(self.corners, textures).filter(|paint| !paint.corners.is_empty())
    }
}

/// The keys, each after a comma.
pub fn write(Paint { corners, textures, .. }: &Paint) -> String {
    let row = |&Corner { color: [red, green, blue], texture, uv: [u, v] }: &Corner| {
        [red.into(), green.into(), blue.into(), texture.into(), u, v]
    };
    let rows = bulk::write(&Vec::from_iter(corners.as_flattened().iter().map(row)));
    let files = Vec::from_iter(textures.iter().map(|texture| BASE64_STANDARD.encode(texture::encode(texture))));
    format!(
        ", paint = {rows}{}",
        if files.is_empty() { String::new() } else { format!(", textures = {}", files.write()) }
    )
}
