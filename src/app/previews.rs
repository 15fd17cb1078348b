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
use crate::scene::builtin::{self, Builtin};

/// In pixels: twice the size shown, which smooths their edges.
pub(super) const SIZE: UVec2 = UVec2::new(352, 198);

#[derive(Default)]
pub(super) struct Previews {
    /// Each has its scene's name.
    drawn: Vec<TextureHandle>,
    drawing: Option<(Receiver<TextureHandle>, JoinHandle<()>)>,
    is_unwanted: Arc<AtomicBool>,
}

impl Previews {
    /// Only the first call does anything.
    pub fn start(&mut self, context: &Context, lessons_first: bool) {
        self.drawing.get_or_insert_with(|| {
            let ((sender, receiver), context) = (mpsc::channel(), context.clone());
            let is_unwanted = self.is_unwanted.clone();
            (receiver, thread::spawn(move || draw_all(&context, &sender, lessons_first, &is_unwanted, draw)))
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

/// Every scene is drawn at its start, which is quick, before any is run on to its best moment.
///
/// They share a studio with a device of its own. A failure costs only that picture: the next gets a new studio.
fn draw_all<S>(
    context: &Context,
    sender: &Sender<TextureHandle>,
    lessons_first: bool,
    is_unwanted: &AtomicBool,
    draw: impl Fn(&mut Option<S>, &Builtin, u32, &AtomicBool) -> Option<ColorImage>,
) {
    let starts = builtin::ALL.iter().filter(|builtin| !builtin.is_lesson).map(|builtin| (builtin, 0));
    let moments = builtin::ALL.iter().map(|builtin| (builtin, builtin.preview_steps)).filter(|(_, steps)| *steps > 0);
    let mut pictures = Vec::from_iter(starts.chain(moments));
    pictures.sort_by_key(|(builtin, _)| builtin.is_lesson != lessons_first);
    let mut studio = None;
    for (builtin, steps) in pictures.into_iter().take_while(|_| !is_unwanted.load(Ordering::Relaxed)) {
        match draw(&mut studio, builtin, steps, is_unwanted) {
            Some(image) => {
                _ = sender.send(context.load_texture(builtin.name, image, TextureOptions::LINEAR));
                context.request_repaint();
            }
            None => studio = None,
        }
    }
}

fn draw(studio: &mut Option<Studio>, builtin: &Builtin, steps: u32, is_unwanted: &AtomicBool) -> Option<ColorImage> {
    if studio.is_none() {
        let gpu = Gpu::headless().ok()?;
        let quality = Quality::suited_to(&gpu);
        *studio = Some(Studio::new(gpu, quality));
    }
    let mut run = Run::new(&builtin.scene().ok()?, 1).ok()?;
    run.set_measuring(false);
    run.set_budget(0);
    let mut sight = Sight::of(&run, SIZE.x as f32 / SIZE.y as f32, false);
    for _ in 0..steps {
        if is_unwanted.load(Ordering::Relaxed) {
            return None;
        }
        run.step();
    }
    sight.follow(&run);
    Some(ColorImage::from_rgb([SIZE.x as usize, SIZE.y as usize], &studio.as_mut()?.shoot(&sight, SIZE).ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_that_fails_and_ruins_its_studio_costs_no_other() {
        let (sender, receiver) = mpsc::channel();
        let broken = builtin::ALL[1].name;
        let draw = |is_ruined: &mut Option<bool>, builtin: &Builtin, _, _: &AtomicBool| {
            let is_ruined = is_ruined.get_or_insert(false);
            *is_ruined |= builtin.name == broken;
            (!*is_ruined).then(|| ColorImage::from_rgb([1, 1], &[0; 3]))
        };
        let context = Context::default();
        draw_all(&context, &sender, false, &AtomicBool::new(false), draw);
        let drawn: Vec<_> = receiver.try_iter().map(|picture| picture.name()).collect();
        assert!(
            builtin::ALL
                .iter()
                .all(|builtin| drawn.iter().any(|name| name == builtin.name) != (builtin.name == broken))
        );
        context.tex_manager().write().take_delta().clear();
    }
}
