//! Textures, from and to the bytes of image files.

use std::fmt;
use std::io::Cursor;
use std::path::PathBuf;

use image::codecs::png::PngEncoder;
use image::{DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageReader};

use super::file::{self, Result};
use crate::physics::Texture;
use crate::scene::error::quote;

/// The most textures of one mesh.
pub const MAX_TEXTURES: usize = 32;
/// In pixels: the longest side that is read, and the longest that is kept.
const MAX_SIDE: u32 = 8192;
const KEPT_SIDE: u32 = 1024;
/// The most pixels that are read for one mesh: sixteen textures of 4,096 a side.
pub const PIXEL_BUDGET: u64 = 1 << 28;

/// A texture that has not been read yet.
pub struct Image {
    pub name: Name,
    pub source: Result<Source>,
}

/// What tells a mesh's textures apart. Messages show it shortened.
#[derive(PartialEq)]
pub enum Name {
    /// As it is written, and the folder that it is relative to.
    File(String, PathBuf),
    /// The index of an image inside a glTF file, or of a texture that has none.
    Image(usize),
    Texture(usize),
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::File(name, _) => formatter.write_str(&quote(name)),
            Self::Image(index) => write!(formatter, "image {index}"),
            Self::Texture(index) => write!(formatter, "{index}"),
        }
    }
}

pub enum Source {
    File(PathBuf),
    Bytes(Vec<u8>),
}

impl Source {
    pub fn bytes(self) -> Result<Vec<u8>> {
        match self {
            Self::File(path) => file::bytes(&path),
            Self::Bytes(bytes) => Ok(bytes),
        }
    }
}

/// Takes its pixels out of `budget`. One that is too large is refused by its header.
pub fn decode(bytes: &[u8], budget: &mut u64) -> Result<Texture> {
    let broken = |error: image::ImageError| format!("it is not a whole PNG or JPEG ({})", error.to_string().trim());
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|error| error.to_string())?;
    let decoder = reader.into_decoder().map_err(broken)?;
    let (width, height) = decoder.dimensions();
    if !(1..=MAX_SIDE).contains(&width) || !(1..=MAX_SIDE).contains(&height) {
        return Err(format!("it is {width} by {height} pixels, and the limit is {MAX_SIDE} a side"));
    }
    let left = budget.checked_sub(u64::from(width) * u64::from(height));
    *budget = left.ok_or_else(|| format!("it takes the mesh past the limit of {PIXEL_BUDGET} pixels"))?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(broken)?;
    if width.max(height) > KEPT_SIDE {
        image = image.thumbnail(KEPT_SIDE, KEPT_SIDE);
    }
    let image = image.into_rgb8();
    Ok(Texture { size: image.dimensions().into(), pixels: image.as_raw().as_chunks().0.into() })
}

/// As a PNG.
pub fn encode(Texture { size: [width, height], pixels }: &Texture) -> Vec<u8> {
    let mut bytes = Vec::new();
    let written =
        PngEncoder::new(&mut bytes).write_image(pixels.as_flattened(), *width, *height, ExtendedColorType::Rgb8);
    written.expect("a texture has pixels, and memory takes any write");
    bytes
}
