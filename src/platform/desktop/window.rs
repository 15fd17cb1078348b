//! A window of the desktop's own.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::error::EventLoopError;
use winit::event_loop::{ActiveEventLoop, EventLoop, EventLoopProxy};
use winit::keyboard::ModifiersState;
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::window::{Window, WindowAttributes};

use super::interrupt::Interrupt;
use crate::platform::{Desktop, FileRequest, Request};

pub const ADAPTER_ADVICE: &str =
    "Install a Vulkan, Metal, DirectX 12 or OpenGL driver (on Debian, `mesa-vulkan-drivers` works without a GPU)";
/// The shortcuts that are not the window's to have.
pub const TAKEN_SHORTCUTS: &[&str] = &[];
/// Whether pictures for files can have a device of their own, which does not hold up the window's.
pub const HAS_SPARE_DEVICES: bool = true;

/// What a link starts with. A release is built with the address of its page.
pub fn page_address() -> String {
    option_env!("TOPPLE_PAGE").filter(|address| !address.is_empty()).unwrap_or("topple:").to_owned()
}

/// Returns the application and how it ended, where that can be waited for.
pub fn run<A>(event_loop: EventLoop<Request>, mut application: A) -> Option<(A, Result<(), EventLoopError>)>
where
    A: ApplicationHandler<Request> + 'static,
{
    let proxy = event_loop.create_proxy();
    Interrupt::catch(move || _ = proxy.send_event(Request::End));
    #[cfg(target_os = "macos")]
    {
        let proxy = event_loop.create_proxy();
        super::mac::catch_quit(move || _ = proxy.send_event(Request::Quit));
    }
    let outcome = event_loop.run_app(&mut application);
    Some((application, outcome))
}

/// Adapts what a window would be on a desktop.
pub fn attributes(attributes: WindowAttributes) -> WindowAttributes {
    attributes
}

pub fn size(window: &Window) -> PhysicalSize<u32> {
    window.inner_size()
}

/// `context` gets a request to repaint when a dialog ends.
pub fn attach(window: Arc<Window>, context: egui::Context, _: EventLoopProxy<Request>) -> Desktop {
    // Winit reports no dropped files on Wayland.
    let accepts_drops =
        !window.display_handle().is_ok_and(|display| matches!(display.as_raw(), RawDisplayHandle::Wayland(_)));
    let file_dialog = move |request| ask(request, window.clone(), context.clone());
    Desktop { file_dialog: Some(Box::new(file_dialog)), accepts_drops }
}

fn ask(request: FileRequest, window: Arc<Window>, context: egui::Context) -> Receiver<Option<PathBuf>> {
    let FileRequest { title, kind, extensions, suggestion } = request;
    let dialog = rfd::AsyncFileDialog::new().set_parent(&*window).set_title(title).add_filter(kind, &extensions);
    let choice: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = match suggestion {
        Some(path) => {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            Box::pin(dialog.set_directory(path.parent().unwrap_or(&path)).set_file_name(name).save_file())
        }
        None => Box::pin(dialog.pick_file()),
    };
    let (reply, answer) = mpsc::channel();
    std::thread::spawn(move || {
        _ = reply.send(pollster::block_on(choice).map(|file| file.path().to_owned()));
        context.request_repaint();
        // The dialog has borrowed its handles until now.
        drop(window);
    });
    answer
}

/// The modifiers as egui should see them.
pub fn modifiers(held: ModifiersState, _: &egui::Context) -> ModifiersState {
    held
}

/// The clipboard's text, unless it will come later as a request.
pub fn paste(input: &mut egui_winit::State) -> Option<String> {
    Some(input.clipboard_text().unwrap_or_default())
}

/// Says what is open. A page also shows the fragment of its link, and guards unsaved work.
pub fn describe(window: &Window, title: &str, _fragment: &str, _is_unsaved: bool) {
    window.set_title(title);
}

pub fn end_frame(window: &Window, input: &mut egui_winit::State, output: egui::PlatformOutput) {
    input.handle_platform_output(window, output);
}

/// Whether the device is lost in a way that wgpu does not report.
pub fn is_surface_lost() -> bool {
    false
}

/// Ends the window after a failure, which it shows if [`run`] will not return.
pub fn abort(event_loop: &ActiveEventLoop, _failure: &str) {
    event_loop.exit();
}

/// Shows an error in a box, if the program was started with nowhere to print it.
pub fn alert_if_unheard(_message: &str) {
    #[cfg(windows)]
    if std::os::windows::io::AsRawHandle::as_raw_handle(&std::io::stderr()).is_null() {
        let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error);
        dialog.set_title("Topple").set_description(_message).show();
    }
}
