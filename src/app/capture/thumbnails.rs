//! The gallery's pictures, drawn from the scenes themselves in a task of their own.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use egui::{ColorImage, Context, TextureHandle, TextureOptions};

use super::HeadlessRenderer;
use crate::app::panels::THUMBNAIL_SIZE;
use crate::app::viewport::{Aids, ViewState};
use crate::lab::{DebugRequest, Overview, Run};
use crate::platform::tasks::{self, Task};
use crate::render::{Gpu, Quality};
use crate::scene::Aid;
use crate::scene::builtin::{self, Builtin};

/// How often the task looks whether the gallery is open again.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// What the window wants of the task.
#[derive(Default)]
struct Orders {
    /// The pictures would take time from the scene while nobody can see them.
    waits: AtomicBool,
    stops: AtomicBool,
}

impl Orders {
    async fn goes_on(&self) -> bool {
        tasks::give_way().await;
        while self.waits.load(Ordering::Relaxed) && !self.stops.load(Ordering::Relaxed) {
            tasks::sleep(POLL_INTERVAL).await;
        }
        !self.stops.load(Ordering::Relaxed)
    }
}

#[derive(Default)]
pub struct Thumbnails {
    drawn: Vec<TextureHandle>,
    drawing: Option<(Receiver<TextureHandle>, Task<()>)>,
    orders: Arc<Orders>,
}

impl Thumbnails {
    /// Or carries on, after a pause.
    pub fn start(&mut self, context: &Context, lessons_first: bool) {
        self.orders.waits.store(false, Ordering::Relaxed);
        self.drawing.get_or_insert_with(|| {
            let (sender, receiver) = mpsc::channel();
            let context = context.clone();
            let orders = self.orders.clone();
            (receiver, Task::spawn(async move || draw_all(&context, &sender, lessons_first, &orders, draw).await))
        });
    }

    pub fn pause(&self) {
        self.orders.waits.store(true, Ordering::Relaxed);
    }

    pub fn ready(&mut self) -> &[TextureHandle] {
        for picture in self.drawing.iter().flat_map(|(receiver, _)| receiver.try_iter()) {
            self.drawn.retain(|older| older.name() != picture.name());
            self.drawn.push(picture);
        }
        &self.drawn
    }
}

impl Drop for Thumbnails {
    /// A graphics driver can crash if the process ends while a thread is inside it.
    fn drop(&mut self) {
        self.orders.stops.store(true, Ordering::Relaxed);
        if let Some((_, thread)) = self.drawing.take() {
            _ = thread.join();
        }
    }
}

/// Every scene is drawn at its start, which is quick, before any is run on to its best moment.
///
/// They share a renderer with a device of its own. A failure costs only that picture: the next gets a new renderer.
async fn draw_all<S>(
    context: &Context,
    sender: &Sender<TextureHandle>,
    lessons_first: bool,
    orders: &Orders,
    draw: impl AsyncFn(&mut Option<S>, &Builtin, u32, &Orders) -> Option<ColorImage>,
) {
    let starts = builtin::ALL.iter().filter(|builtin| !builtin.is_lesson).map(|builtin| (builtin, 0));
    let moments = builtin::ALL.iter().map(|builtin| (builtin, builtin.preview_steps)).filter(|(_, steps)| *steps > 0);
    let mut pictures = Vec::from_iter(starts.chain(moments));
    pictures.sort_by_key(|(builtin, _)| builtin.is_lesson != lessons_first);
    let mut renderer = None;
    for (builtin, steps) in pictures {
        if !orders.goes_on().await {
            break;
        }
        match draw(&mut renderer, builtin, steps, orders).await {
            Some(image) => {
                _ = sender.send(context.load_texture(builtin.name, image, TextureOptions::LINEAR));
                context.request_repaint();
            }
            None => renderer = None,
        }
    }
}

async fn draw(
    kept: &mut Option<HeadlessRenderer>,
    builtin: &Builtin,
    steps: u32,
    orders: &Orders,
) -> Option<ColorImage> {
    if kept.is_none() {
        let gpu = Gpu::headless().ok()?;
        let quality = Quality::suited_to(&gpu);
        *kept = Some(HeadlessRenderer::new(gpu, quality));
    }
    let mut run = Run::new(&builtin.scene().ok()?, 1).ok()?;
    run.set_measuring(false);
    run.set_budget(0);
    let mut view_state = ViewState::of(&run, THUMBNAIL_SIZE.x as f32 / THUMBNAIL_SIZE.y as f32, false);
    let instruments = &run.scene().instruments;
    // A grid or bars would be all that showed.
    let aids = instruments.show.iter().copied().filter(|aid| matches!(aid, Aid::Forces | Aid::Strobe));
    view_state.aids = Aids::of(&aids.collect::<Vec<_>>());
    let mut request = DebugRequest::default();
    view_state.aids.extend_request(&mut request, None, instruments);
    view_state.overview = Arc::new(Overview::after(&mut run, steps, request, async || orders.goes_on().await).await);
    orders.goes_on().await.then_some(())?;
    let image = kept.as_mut()?.render(&view_state, THUMBNAIL_SIZE).await.ok()?;
    Some(ColorImage::from_rgb(THUMBNAIL_SIZE.to_array().map(|side| side as usize), &image))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_that_fails_and_ruins_its_renderer_costs_no_other() {
        let (sender, receiver) = mpsc::channel();
        let broken = builtin::ALL[1].name;
        let draw = async |is_ruined: &mut Option<bool>, builtin: &Builtin, _, _: &Orders| {
            let is_ruined = is_ruined.get_or_insert(false);
            *is_ruined |= builtin.name == broken;
            (!*is_ruined).then(|| ColorImage::from_rgb([1, 1], &[0; 3]))
        };
        let context = Context::default();
        pollster::block_on(draw_all(&context, &sender, false, &Orders::default(), draw));
        let drawn: Vec<_> = receiver.try_iter().map(|picture| picture.name()).collect();
        let is_drawn = |builtin: &Builtin| drawn.iter().any(|name| name == builtin.name);
        assert!(builtin::ALL.iter().all(|builtin| is_drawn(builtin) != (builtin.name == broken)));
        context.tex_manager().write().take_delta().clear();
    }
}
