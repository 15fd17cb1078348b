//! The gallery's pictures, drawn from the scenes themselves on a thread of their own.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use egui::{ColorImage, Context, TextureHandle, TextureOptions};
use glam::UVec2;

use super::sight::Sight;
use super::studio::Studio;
use crate::lab::Run;
use crate::render::{Gpu, Quality};
use crate::scene::builtin;

/// In pixels: twice the size shown, which smooths their edges.
pub(super) const SIZE: UVec2 = UVec2::new(352, 198);

#[derive(Default)]
pub(super) struct Previews {
    /// Each has its scene's name.
    drawn: Vec<TextureHandle>,
    drawing: Option<(Receiver<TextureHandle>, JoinHandle<Option<()>>)>,
    is_unwanted: Arc<AtomicBool>,
}

impl Previews {
    /// Only the first call does anything.
    pub fn start(&mut self, context: &Context, lessons_first: bool) {
        self.drawing.get_or_insert_with(|| {
            let ((sender, receiver), context) = (mpsc::channel(), context.clone());
            let is_unwanted = self.is_unwanted.clone();
            (receiver, thread::spawn(move || draw_all(&context, &sender, lessons_first, &is_unwanted)))
        });
    }

    /// Those that are ready.
    pub fn ready(&mut self) -> &[TextureHandle] {
        for picture in self.drawing.iter().flat_map(|(receiver, _)| receiver.try_iter()) {
            self.drawn.retain(|older| older.name() != picture.name());
            self.drawn.push(picture);
        }
        &self.drawn
    }
}

impl Drop for Previews {
    /// A graphics driver can crash if the process ends while a thread is inside it.
    fn drop(&mut self) {
        self.is_unwanted.store(true, Ordering::Relaxed);
        if let Some((_, thread)) = self.drawing.take() {
            _ = thread.join();
        }
    }
}

/// With a device of its own, so that a failure costs only the pictures.
///
/// Every scene is drawn at its start, which is quick, before any is run on to its best moment.
fn draw_all(
    context: &Context,
    sender: &Sender<TextureHandle>,
    lessons_first: bool,
    is_unwanted: &AtomicBool,
) -> Option<()> {
    let gpu = Gpu::headless().ok()?;
    let quality = Quality::suited_to(&gpu);
    let mut studio = Studio::new(gpu, quality);
    let starts = builtin::ALL.iter().filter(|builtin| !builtin.is_lesson).map(|builtin| (builtin, 0));
    let moments = builtin::ALL.iter().map(|builtin| (builtin, builtin.preview_steps)).filter(|(_, steps)| *steps > 0);
    let mut pictures = Vec::from_iter(starts.chain(moments));
    pictures.sort_by_key(|(builtin, _)| builtin.is_lesson != lessons_first);
    for (builtin, steps) in pictures {
        let mut run = Run::new(&builtin.scene().ok()?, 1).ok()?;
        run.set_measuring(false);
        run.set_budget(0);
        let mut sight = Sight::of(&run, SIZE.x as f32 / SIZE.y as f32, false);
        for _ in (0..steps).take_while(|_| !is_unwanted.load(Ordering::Relaxed)) {
            run.step();
        }
        if is_unwanted.load(Ordering::Relaxed) {
            break;
        }
        sight.follow(&run);
        let image = ColorImage::from_rgb([SIZE.x as usize, SIZE.y as usize], &studio.shoot(&sight, SIZE).ok()?);
        sender.send(context.load_texture(builtin.name, image, TextureOptions::LINEAR)).ok()?;
        context.request_repaint();
    }
    Some(())
}
