//! A glTF primitive's base colour: its material's factor and texture, times its vertices' own colours.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{DAffine2, DVec2, DVec3};
use serde_derive::Deserialize;
use serde_json::Value;

use super::data::{Data, locate};
use super::document::{Primitive, get, truncated};
use crate::physics::Corner;
use crate::physics::math::Portable;
use crate::scene::import::coat::Coat;
use crate::scene::import::file::Result;
use crate::scene::import::texture::{Name, Source};

/// It is parsed apart from the rest, and loosely, so that a fault in it costs only the paint.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Looks {
    materials: Vec<Value>,
    textures: Vec<Value>,
    images: Vec<Value>,
}

fn index(value: &Value) -> Option<usize> {
    value.as_u64().map(|index| index as usize)
}

fn numbers<const N: usize>(value: &Value, default: f64) -> [f64; N] {
    std::array::from_fn(|part| value[part].as_f64().unwrap_or(default))
}

/// glTF's colours are linear.
fn to_srgb(linear: f64) -> u8 {
    let encoded = if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.libm_pow(2.4_f64.recip()) - 0.055 };
    (255.0 * encoded).round() as u8
}

impl Looks {
    pub fn parse(json: &[u8]) -> Result<Self> {
        serde_json::from_slice(json).map_err(truncated)
    }

    /// One for each of the primitive's vertices that is `used`, or none if it has no colour.
    pub fn corners(
        &self,
        primitive: &Primitive,
        used: &[u32],
        data: &mut Data,
        coat: &mut Coat,
        folder: &Path,
    ) -> Result<Vec<Corner>> {
        let material = index(&primitive.material).map(|index| get(&self.materials, index, "material")).transpose()?;
        let own = primitive.attributes.get("COLOR_0");
        let Some(material) = material.or(own.map(|_| &Value::Null)) else { return Ok(Vec::new()) };
        let (factor, reference) = match &material["extensions"]["KHR_materials_pbrSpecularGlossiness"] {
            Value::Null => ["baseColorFactor", "baseColorTexture"].map(|key| &material["pbrMetallicRoughness"][key]),
            older => ["diffuseFactor", "diffuseTexture"].map(|key| &older[key]),
        }
        .into();
        let moved = &reference["extensions"]["KHR_texture_transform"];
        let set = index(&moved["texCoord"]).or(index(&reference["texCoord"])).unwrap_or(0);
        let mapped = index(&reference["index"]).zip(primitive.attributes.get(&format!("TEXCOORD_{set}")));
        let texture = mapped.map(|(texture, _)| self.texture(texture, data, coat, folder)).transpose()?.unwrap_or(0);
        let uvs = mapped.map(|(_, &uvs)| data.read_paint(uvs, 2)).transpose()?;
        let own = own.map(|&colors| data.read_paint(colors, 3)).transpose()?;
        let transform = DAffine2::from_scale_angle_translation(
            numbers(&moved["scale"], 1.0).into(),
            -moved["rotation"].as_f64().unwrap_or(0.0),
            numbers(&moved["offset"], 0.0).into(),
        );
        let factor = DVec3::from(numbers(factor, 1.0));
        let corner = |&vertex: &u32| {
            let own = own
                .as_ref()
                .map(|colors| colors.get(vertex, "colour"))
                .transpose()?
                .map_or(DVec3::ONE, DVec3::from_slice);
            let uv = uvs
                .as_ref()
                .map(|uvs| uvs.get(vertex, "texture coordinate"))
                .transpose()?
                .map_or(DVec2::ZERO, DVec2::from_slice);
            let uv = Some(transform.transform_point2(uv).as_vec2()).filter(|uv| uv.is_finite()).unwrap_or_default();
            Ok(Corner { color: (factor * own).to_array().map(to_srgb), texture, uv: uv.into() })
        };
        used.iter().map(corner).collect()
    }

    fn texture(&self, texture: usize, data: &Data, coat: &mut Coat, folder: &Path) -> Result<u8> {
        let Some(source) = index(&get(&self.textures, texture, "texture")?["source"]) else {
            return Ok(coat.texture(Name::Texture(texture), || Err("it has no PNG or JPEG".to_owned())));
        };
        let image = get(&self.images, source, "image")?;
        let uri = image["uri"].as_str().unwrap_or_default();
        let embedded = uri.strip_prefix("data:").and_then(|uri| uri.split_once(',')).map(|(_, text)| text);
        let is_inside = uri.is_empty() || embedded.is_some();
        let name = if is_inside { Name::Image(source) } else { Name::File(uri.to_owned(), folder.to_owned()) };
        Ok(coat.texture(name, || match (index(&image["bufferView"]), embedded) {
            (Some(view), _) => data.bytes(view).map(Source::Bytes),
            (_, Some(text)) => BASE64_STANDARD.decode(text).map(Source::Bytes).map_err(truncated),
            _ => locate(folder, uri).map(Source::File),
        }))
    }
}
