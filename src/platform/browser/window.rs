//! A canvas, and the page round it, which is `web/page/page.js`.

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::{Arc, mpsc};

use egui::os::OperatingSystem;
use wasm_bindgen::prelude::*;
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::error::EventLoopError;
use winit::event_loop::{ActiveEventLoop, EventLoop, EventLoopProxy};
use winit::keyboard::ModifiersState;
use winit::platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys};
use winit::window::{Window, WindowAttributes};

use super::{files, tasks};
use crate::platform::{Desktop, Request};

pub const ADAPTER_ADVICE: &str = "This browser gives the page neither WebGPU nor WebGL 2. Turn on its hardware \
                                  acceleration, or try a recent Chrome, Edge, Firefox or Safari.";
pub const TAKEN_SHORTCUTS: &[&str] = &["Ctrl+N", "Ctrl+Q"];
/// A browser takes a page's oldest WebGL context away when it has made too many.
pub const HAS_SPARE_DEVICES: bool = false;

mod script {
    use super::*;

    #[wasm_bindgen(raw_module = "./page.js")]
    extern "C" {
        pub fn canvas() -> web_sys::HtmlCanvasElement;
        pub fn address() -> String;
        pub fn userAgent() -> String;
        /// `request` is given a kind, and a text for some kinds.
        pub fn listen(request: JsValue);
        /// Returns the name of the file to open, if any is chosen.
        pub async fn pickFiles() -> JsValue;
        pub fn copy(text: &str);
        pub fn paste();
        pub fn describe(title: &str, fragment: &str, is_unsaved: bool);
        pub fn isContextLost() -> bool;
        pub fn fail(message: &str);
    }
}

pub use script::{address as page_address, fail as report, isContextLost as is_surface_lost};

pub fn run<A>(event_loop: EventLoop<Request>, application: A) -> Option<(A, Result<(), EventLoopError>)>
where
    A: ApplicationHandler<Request> + 'static,
{
    event_loop.spawn_app(application);
    None
}

/// The loop is left idle, since winit panics if it ends during some of a canvas's events.
pub fn abort(_: &ActiveEventLoop, failure: &str) {
    report(failure);
}

/// The page's style sizes the canvas.
pub fn attributes(_: WindowAttributes) -> WindowAttributes {
    Window::default_attributes().with_title("Topple").with_canvas(Some(script::canvas()))
}

/// Winit's own answer leaves out the scale of a device that the browser emulates.
pub fn size(window: &Window) -> PhysicalSize<u32> {
    let bounds = script::canvas().get_bounding_client_rect();
    LogicalSize::new(bounds.width(), bounds.height()).to_physical(window.scale_factor())
}

/// The name of a file that the script has taken in, or a link.
#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes_async(&self) -> Pin<Box<dyn Future<Output = Result<Vec<u8>, String>> + '_>> {
        Box::pin(async { files::read(&self.0).map_err(|error| error.to_string()) })
    }
}

/// Its dialog only opens: the page starts with a folder for exports, so saving asks for none.
pub fn attach(_: Arc<Window>, context: egui::Context, proxy: EventLoopProxy<Request>) -> Desktop {
    context.set_os(OperatingSystem::from_user_agent(&script::userAgent()));
    let request = move |kind: String, text: String| {
        _ = proxy.send_event(match &*kind {
            "drop" => Request::Drop(Arc::new(Dropped(text.into()))),
            "paste" => Request::Paste(text),
            "recover" => Request::Recover,
            "autosave" => Request::Autosave,
            _ => Request::Repaint(web_time::Instant::now()),
        });
    };
    script::listen(Closure::<dyn Fn(String, String)>::new(request).into_js_value());
    let file_dialog = move |_| {
        let (reply, answer) = mpsc::channel();
        let context = context.clone();
        wasm_bindgen_futures::spawn_local(async move {
            _ = reply.send(script::pickFiles().await.as_string().map(PathBuf::from));
            context.request_repaint();
        });
        answer
    };
    Desktop { file_dialog: Some(Box::new(file_dialog)), accepts_drops: true }
}

/// Egui takes Ctrl for the command key unless it is built for a Mac, so there Cmd is passed off as that.
pub fn modifiers(held: ModifiersState, context: &egui::Context) -> ModifiersState {
    let is_command = context.os().is_mac() && held.super_key();
    if is_command { held.difference(ModifiersState::SUPER) | ModifiersState::CONTROL } else { held }
}

pub fn paste(_: &mut egui_winit::State) -> Option<String> {
    script::paste();
    None
}

pub fn describe(_: &Window, title: &str, fragment: &str, is_unsaved: bool) {
    script::describe(title, fragment, is_unsaved);
}

pub fn end_frame(window: &Window, input: &mut egui_winit::State, output: egui::PlatformOutput) {
    for command in &output.commands {
        if let egui::OutputCommand::CopyText(text) = command {
            script::copy(text);
        }
    }
    input.handle_platform_output(window, output);
    tasks::endFrame();
}
