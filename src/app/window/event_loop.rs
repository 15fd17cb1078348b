//! The winit event loop. It draws only when something has changed.

use std::sync::Arc;
use std::time::Duration;

use egui::FullOutput;
use glam::Vec2;
use web_time::Instant;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy, OwnedDisplayHandle};
use winit::window::{Icon, Window, WindowId};

use super::{Canvas, Pending};
use crate::app::AppError;
use crate::app::host::{Preferences, icon_pixels};
use crate::app::input::{Action, Dialog};
use crate::app::sandbox::{Launch, Sandbox};
use crate::app::viewport::{UiFrame, rect_of_size};
use crate::platform::{self, Request};

/// How soon to try again when the surface has no image to give, or a mesh is not ready.
const RETRY: Duration = Duration::from_millis(50);

/// How often to look whether a browser has given its device.
const OPENING_POLL: Duration = Duration::from_millis(5);

/// In pixels. Desktops scale it down as they need.
const ICON_SIDE: u32 = 128;

/// Opens the sandbox, and on a desktop returns when it is closed. `tell` is given what there is no window left to show.
pub fn open(launch: Launch, tell: fn(&str)) -> Result<(), AppError> {
    let event_loop = EventLoop::with_user_event().build().map_err(no_display)?;
    let proxy = event_loop.create_proxy();
    let shell = Shell { launch: Some(launch), proxy, opening: None, open: None, failure: None, tell };
    let Some((mut shell, outcome)) = platform::window::run(event_loop, shell) else { return Ok(()) };
    if let Err(error) = outcome {
        shell.failure.get_or_insert(no_display(error));
    }
    shell.close();
    shell.failure.map_or(Ok(()), Err)
}

/// Winit's messages start with the place in its own source, which means nothing to a user.
fn no_display(error: impl ToString) -> AppError {
    let message = error.to_string();
    let after_place = message.strip_prefix("os error at ").and_then(|rest| rest.split_once(": "));
    let cause = after_place.map_or(&*message, |(_, cause)| cause);
    AppError::NoDisplay(cause.trim_end_matches('.').to_owned())
}

struct Shell {
    launch: Option<Launch>,
    proxy: EventLoopProxy<Request>,
    opening: Option<Pending<Result<OpenWindow, AppError>>>,
    open: Option<OpenWindow>,
    failure: Option<AppError>,
    tell: fn(&str),
}

impl Shell {
    /// Every way of ending comes here.
    fn close(&mut self) {
        let Some(OpenWindow { mut sandbox, window, shape, canvas: _canvas, .. }) = self.open.take() else { return };
        // A clip may take a while to draw.
        window.set_visible(false);
        (sandbox.host.preferences.size, sandbox.host.preferences.is_maximized) = shape;
        self.failure = match self.failure.take() {
            Some(failure) => Some(sandbox.rescue(failure, &self.tell)),
            None => sandbox.close(&self.tell).err(),
        };
    }

    fn finish_opening(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(opened) = Pending::take(&mut self.opening) {
            self.open = opened.map_err(|error| self.fail(event_loop, error)).ok();
        }
    }

    fn fail(&mut self, event_loop: &ActiveEventLoop, error: AppError) {
        self.open.iter_mut().for_each(|open| open.sandbox.autosave(None));
        platform::window::abort(event_loop, &self.failure.get_or_insert(error).to_string());
    }
}

impl ApplicationHandler<Request> for Shell {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some(launch) = self.launch.take() else { return };
        let preferences = launch.home.as_ref().map(|home| Preferences::read(&home.settings)).unwrap_or_default();
        match create_window(event_loop, &preferences) {
            Ok((window, size)) => {
                let (display, proxy) = (event_loop.owned_display_handle(), self.proxy.clone());
                let preferences = Preferences { size, ..preferences };
                self.opening = Pending::start(OpenWindow::new(window, display, launch, preferences, proxy));
                self.finish_opening(event_loop);
            }
            Err(error) => self.fail(event_loop, error),
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, request: Request) {
        match (request, &mut self.open) {
            (Request::End, _) => event_loop.exit(),
            (Request::Repaint(time), Some(open)) => open.schedule(time),
            (Request::Quit, Some(open)) => open.ask_to_quit(),
            (Request::Autosave, Some(open)) => open.sandbox.autosave(None),
            (Request::Recover, Some(open)) => open.sandbox.perform(Action::Recover(true)),
            (Request::Drop(file), Some(open)) => open.add_input().dropped_files.push(file),
            (Request::Paste(text), Some(open)) => open.add_input().events.push(egui::Event::Paste(text)),
            (_, None) => {}
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let (Some(open), None) = (&mut self.open, &self.failure) else { return };
        if event == WindowEvent::Destroyed {
            event_loop.exit();
        } else if let Err(error) = open.handle(event) {
            self.fail(event_loop, error);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.finish_opening(event_loop);
        let (Some(open), None) = (&mut self.open, &self.failure) else {
            let soon = self.opening.as_ref().map(|_| ControlFlow::wait_duration(OPENING_POLL));
            return event_loop.set_control_flow(soon.unwrap_or(ControlFlow::Wait));
        };
        // A hidden window draws no frames, and a request to quit may be waiting behind an edit.
        open.sandbox.catch_up();
        if open.sandbox.host.wants_to_quit {
            return event_loop.exit();
        }
        if open.next_frame.take_if(|time| *time <= Instant::now()).is_some() {
            open.window.request_redraw();
        }
        event_loop.set_control_flow(open.next_frame.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    /// A Mac that is shutting down ends the process after this.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if cfg!(target_os = "macos") {
            self.close();
        }
    }
}

struct OpenWindow {
    sandbox: Sandbox,
    canvas: Canvas,
    input: egui_winit::State,
    window: Arc<Window>,
    /// The title, the fragment of the link and whether there is unsaved work, as the platform last heard them.
    described: (String, String, bool),
    /// Its last size in points when it was not maximised, and whether it is.
    shape: (Vec2, bool),
    occluded: bool,
    /// Whether the Windows or Super key is down, which egui does not know of.
    is_super_held: bool,
    next_frame: Option<Instant>,
}

/// Also returns its size in points.
fn create_window(event_loop: &ActiveEventLoop, preferences: &Preferences) -> Result<(Arc<Window>, Vec2), AppError> {
    // It may last have been on a larger screen.
    let sizes = event_loop.available_monitors().map(|screen| screen.size().to_logical(screen.scale_factor()));
    let screens = sizes.map(|size: LogicalSize<f32>| Vec2::from_array(size.into()));
    let largest = screens.filter(|size| size.min_element() > 0.0).reduce(Vec2::max);
    let size = preferences.size.min(largest.unwrap_or(Vec2::MAX));
    let attributes = Window::default_attributes()
        .with_title("Topple")
        .with_window_icon(Icon::from_rgba(icon_pixels(ICON_SIDE), ICON_SIDE, ICON_SIDE).ok())
        .with_inner_size(LogicalSize::new(size.x, size.y))
        .with_maximized(preferences.is_maximized);
    Ok((Arc::new(event_loop.create_window(platform::window::attributes(attributes)).map_err(no_display)?), size))
}

impl OpenWindow {
    async fn new(
        window: Arc<Window>,
        display: OwnedDisplayHandle,
        launch: Launch,
        preferences: Preferences,
        proxy: EventLoopProxy<Request>,
    ) -> Result<Self, AppError> {
        let canvas = Canvas::new(display, window.clone(), launch.quality.or(preferences.quality)).await?;
        let context = egui::Context::default();
        let desktop = platform::window::attach(window.clone(), context.clone(), proxy.clone());
        context.set_request_repaint_callback(move |request| {
            Instant::now().checked_add(request.delay).map(|time| proxy.send_event(Request::Repaint(time)));
        });
        let sandbox = Sandbox::new(&context, launch, desktop, canvas.quality)?;
        let scale = Some(window.scale_factor() as f32);
        let max_side = Some(canvas.max_side as usize);
        let input = egui_winit::State::new(context, egui::ViewportId::ROOT, &window, scale, window.theme(), max_side);
        Ok(Self {
            sandbox,
            canvas,
            input,
            window,
            described: Default::default(),
            shape: (preferences.size, preferences.is_maximized),
            occluded: false,
            is_super_held: false,
            next_frame: Some(Instant::now()),
        })
    }

    fn schedule(&mut self, time: Instant) {
        self.next_frame = Some(self.next_frame.map_or(time, |next| next.min(time)));
    }

    fn add_input(&mut self) -> &mut egui::RawInput {
        self.schedule(Instant::now());
        self.input.egui_input_mut()
    }

    fn ask_to_quit(&mut self) {
        self.sandbox.perform(Action::Quit);
        // It may have a question to ask first.
        self.window.set_minimized(false);
        self.schedule(Instant::now());
    }

    fn handle(&mut self, mut event: WindowEvent) -> Result<(), AppError> {
        match &mut event {
            WindowEvent::RedrawRequested if self.sandbox.host.wants_to_quit => return Ok(()),
            WindowEvent::RedrawRequested => return self.draw(),
            WindowEvent::CloseRequested => self.ask_to_quit(),
            WindowEvent::ModifiersChanged(held) => {
                *held = platform::window::modifiers(held.state(), self.input.egui_ctx()).into();
                self.is_super_held = held.state().super_key() && !cfg!(target_os = "macos")
            }
            WindowEvent::KeyboardInput { event, .. } if self.is_super_held && event.state.is_pressed() => return Ok(()),
            WindowEvent::Resized(size) if size.width > 0 && size.height > 0 => {
                let points = Vec2::from_array(size.to_logical::<f32>(self.window.scale_factor()).into());
                self.shape = if self.window.is_maximized() { (self.shape.0, true) } else { (points, false) };
            }
            WindowEvent::Occluded(occluded) => self.occluded = *occluded,
            // Egui would forget where the pointer is, and then drop the release that ends the drag.
            WindowEvent::CursorLeft { .. } if self.input.egui_ctx().input(|input| input.pointer.any_down()) => {
                return Ok(());
            }
            _ => {}
        }
        if !self.sandbox.host.wants_to_quit && self.input.on_window_event(&self.window, &event).repaint {
            self.schedule(Instant::now());
        }
        Ok(())
    }

    /// With no frames the simulation soon waits too, so a hidden window is idle.
    fn draw(&mut self) -> Result<(), AppError> {
        if self.sandbox.player.simulation.has_failed() {
            return Err(AppError::SimulationStopped);
        }
        let size = self.canvas.size();
        if self.occluded || size.min_element() == 0 || self.window.is_minimized() == Some(true) {
            return Ok(());
        }
        if let Some(cause) = self.canvas.recover()? {
            let text = format!("The picture has been started again, as {cause}");
            self.sandbox.notices.inform(text, self.sandbox.host.time);
        }
        let Some(image) = self.canvas.acquire(size) else {
            self.schedule(Instant::now() + RETRY);
            return Ok(());
        };

        let context = self.input.egui_ctx().clone();
        let mut input = self.input.take_egui_input(&self.window);
        let points = size.as_vec2() / egui_winit::pixels_per_point(&context, &self.window);
        input.screen_rect = Some(rect_of_size(points));
        if std::mem::take(&mut self.sandbox.host.wants_to_paste) {
            input.events.extend(platform::window::paste(&mut self.input).map(egui::Event::Paste));
        }
        let FullOutput { platform_output, shapes, mut textures_delta, pixels_per_point, .. } =
            self.sandbox.frame(input);
        platform::window::end_frame(&self.window, &mut self.input, platform_output);
        let shapes = &context.tessellate(shapes, pixels_per_point);
        let frame = UiFrame { shapes, textures: &mut textures_delta, pixels_per_point };
        self.canvas.paint(image, &self.sandbox.viewport, frame);
        textures_delta.clear();
        match self.sandbox.panels.dialog {
            Some(dialog @ (Dialog::Gallery | Dialog::Lessons)) => {
                self.sandbox.thumbnails.start(&context, dialog == Dialog::Lessons)
            }
            _ => self.sandbox.thumbnails.pause(),
        }
        self.describe();
        if self.sandbox.is_animating() {
            self.schedule(Instant::now());
        } else if self.canvas.wants_frame() {
            self.schedule(Instant::now() + RETRY);
        }
        Ok(())
    }

    fn describe(&mut self) {
        let is_unsaved = self.sandbox.is_unsaved();
        let title = format!("{}{} - Topple", self.sandbox.title(), if is_unsaved { " •" } else { "" });
        // Once it is edited, the link that opened it is no longer a link to it.
        let fragment = if is_unsaved { "" } else { &self.sandbox.document.origin.fragment };
        if (&*self.described.0, &*self.described.1, self.described.2) != (&title, fragment, is_unsaved) {
            platform::window::describe(&self.window, &title, fragment, is_unsaved);
            self.described = (title, fragment.to_owned(), is_unsaved);
        }
    }
}
