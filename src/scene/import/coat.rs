//! A mesh file's paint, before its textures are read. No fault in it refuses the file.

use std::path::PathBuf;

use super::file::Result;
use super::texture::{self, Image, MAX_TEXTURES, Name, PIXEL_BUDGET, Source};
use crate::physics::{Corner, Paint, Texture};

#[derive(Default)]
pub struct Coat {
    /// For the first triangles. The rest are white.
    pub corners: Vec<[Corner; 3]>,
    images: Vec<Image>,
    /// Each is worded to follow the file's name.
    notices: Vec<String>,
}

impl Coat {
    /// The number by which corners know the texture of this name, which `find` locates if it is new.
    pub fn texture(&mut self, name: Name, find: impl FnOnce() -> Result<Source>) -> u8 {
        if let Some(index) = self.images.iter().position(|image| image.name == name) {
            return index as u8 + 1;
        } else if self.images.len() == MAX_TEXTURES {
            self.note(format!("it has over {MAX_TEXTURES} textures, and the rest are drawn in a plain colour"));
            return 0;
        }
        self.images.push(Image { name, source: find() });
        self.images.len() as u8
    }

    /// Leaves out repeats, and all past the first few.
    pub fn note(&mut self, notice: String) {
        if self.notices.len() < MAX_TEXTURES && !self.notices.contains(&notice) {
            self.notices.push(notice);
        }
    }

    /// Reads the textures, and adds their paths to `files`. Also returns the notices.
    pub fn load(self, triangles: usize, files: &mut Vec<PathBuf>) -> (Option<Paint>, Vec<String>) {
        let Self { mut corners, images, mut notices } = self;
        if corners.is_empty() {
            return (None, notices);
        }
        let mut budget = PIXEL_BUDGET;
        let load = |Image { name, source }| {
            if let Ok(Source::File(path)) = &source {
                files.push(path.clone());
            }
            source.and_then(Source::bytes).and_then(|bytes| texture::decode(&bytes, &mut budget)).unwrap_or_else(
                |cause| {
                    notices.push(format!("its texture {name} is drawn as a plain colour: {cause}"));
                    Texture::white()
                },
            )
        };
        let textures = images.into_iter().map(load).collect();
        corners.resize(triangles, [Corner::WHITE; 3]);
        (Paint::new(corners, textures), notices)
    }
}
