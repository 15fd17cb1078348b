//! An animated GIF, kept small by writing only the pixels that have changed.

use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use image::RgbImage;

/// A pixel that is shown within this many levels of its colour is left as it is.
const TOLERANCE: u8 = 4;
/// The palette's last entry.
const TRANSPARENT: u8 = 255;
/// How many pixels a palette is learnt from.
const SAMPLES: usize = 40_000;

pub(crate) struct Gif {
    encoder: Encoder<Vec<u8>>,
    /// What a viewer shows after the frames so far.
    shown: Vec<[u8; 3]>,
    /// How long those last: as asked, in seconds, and as written, in hundredths.
    length: (f64, u64),
}

impl Gif {
    pub fn new(width: u16, height: u16) -> Result<Self, EncodingError> {
        let mut encoder = Encoder::new(Vec::new(), width, height, &[])?;
        encoder.set_repeat(Repeat::Infinite)?;
        Ok(Self { encoder, shown: Vec::new(), length: (0.0, 0) })
    }

    /// Adds a picture of the GIF's size, to be shown for `seconds`.
    pub fn push(&mut self, image: &RgbImage, seconds: f64) -> Result<(), EncodingError> {
        let pixels = image.as_raw().as_chunks::<3>().0;
        let is_stale = |index: &usize| {
            let differs =
                |old: &[u8; 3]| old.iter().zip(pixels[*index]).any(|(old, new)| old.abs_diff(new) > TOLERANCE);
            self.shown.get(*index).is_none_or(differs)
        };
        let stale: Vec<_> = (0..pixels.len()).filter(is_stale).collect();
        self.shown.resize(pixels.len(), [0; 3]);

        let opaque = |index: usize| [pixels[index][0], pixels[index][1], pixels[index][2], 255];
        let sample = |number: usize| opaque(stale.get(number * stale.len() / SAMPLES).copied().unwrap_or(0));
        let quantizer = NeuQuant::new(1, TRANSPARENT.into(), &Vec::from_iter((0..SAMPLES).flat_map(sample)));
        let mut palette = quantizer.color_map_rgb();
        palette.extend([0; 3]);
        let mut indices = vec![TRANSPARENT; pixels.len()];
        for index in stale {
            let entry = quantizer.index_of(&opaque(index));
            (indices[index], self.shown[index]) = (entry as u8, palette.as_chunks().0[entry]);
        }

        // Viewers slow down any frame of under two hundredths.
        self.length.0 += seconds;
        let delay = ((100.0 * self.length.0).round() as u64).saturating_sub(self.length.1).clamp(2, u16::MAX.into());
        self.length.1 += delay;
        let [width, height] = [image.width(), image.height()].map(|side| side as u16);
        let frame = Frame::from_palette_pixels(width, height, indices, palette, Some(TRANSPARENT));
        self.encoder.write_frame(&Frame { delay: delay as u16, dispose: DisposalMethod::Keep, ..frame })
    }

    pub fn finish(self) -> Result<Vec<u8>, EncodingError> {
        self.encoder.into_inner()
    }
}

#[cfg(test)]
mod tests {
    use image::Rgb;

    use super::*;

    #[test]
    fn frames_add_up_to_the_pictures_and_to_their_time() {
        let pixel = |is_red, y| if is_red { Rgb([220, 30, 30]) } else { Rgb([90, 120, 150 + y as u8]) };
        let picture = |at: u32| RgbImage::from_fn(64, 48, |x, y| pixel(x / 8 == at, y));
        let mut gif = Gif::new(64, 48).unwrap();
        (0..3).for_each(|at| gif.push(&picture(at), 1.0 / 30.0).unwrap());

        let (bytes, mut options) = (gif.finish().unwrap(), gif::DecodeOptions::new());
        options.set_color_output(gif::ColorOutput::RGBA);
        let (mut screen, mut hundredths, mut written) = (vec![[0; 4]; 64 * 48], 0, 0);
        for frame in options.read_info(&bytes[..]).unwrap().into_iter().map(Result::unwrap) {
            let opaque = screen.iter_mut().zip(frame.buffer.as_chunks::<4>().0).filter(|(_, pixel)| pixel[3] > 0);
            written = opaque.map(|(shown, pixel)| *shown = *pixel).count();
            hundredths += frame.delay;
        }
        let last = picture(2);
        let errors = screen.iter().zip(last.pixels()).flat_map(|(a, b)| (0..3).map(|part| a[part].abs_diff(b[part])));
        assert!(errors.max().unwrap() <= 8 && written <= 20 * 48, "{written}");
        assert_eq!(hundredths, 10);
    }
}
