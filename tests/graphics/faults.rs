//! The real window on a driver that fails when it is told to.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

use super::desktop::{Desktop, wait_for};
use super::{is_red, red_box_scene};

/// Stands in front of the Vulkan loader. A file in the folder `FAULTS` orders one fault, and is removed when that
/// happens. Each new swapchain leaves a file there too.
const LOADER: &str = r#"
    use std::ffi::{CStr, CString, c_char};
    use std::mem::transmute;
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
    extern "C" {
        fn dlopen(path: *const c_char, flags: i32) -> usize;
        fn dlsym(library: usize, name: *const c_char) -> usize;
    }
    type Lookup = unsafe extern "C" fn(usize, *const c_char) -> usize;
    type Call = unsafe extern "C" fn(usize, usize, usize, usize, usize, usize) -> i32;
    static REAL: [AtomicUsize; 4] = [const { AtomicUsize::new(0) }; 4];

    fn file(name: &str) -> String { format!("{}/{name}", std::env::var("FAULTS").unwrap()) }
    fn is_ordered(name: &str) -> bool { std::fs::remove_file(file(name)).is_ok() }
    unsafe fn real(index: usize) -> Call { transmute(REAL[index].load(SeqCst)) }

    unsafe extern "C" fn submit(a: usize, b: usize, c: usize, d: usize) -> i32 {
        if is_ordered("lose") { -4 } else { real(1)(a, b, c, d, 0, 0) }
    }
    unsafe extern "C" fn acquire(a: usize, b: usize, c: usize, d: usize, e: usize, f: usize) -> i32 {
        match real(2)(a, b, c, d, e, f) { 0 if is_ordered("suboptimal") => 1000001003, result => result }
    }
    unsafe extern "C" fn swapchain(a: usize, b: usize, c: usize, d: usize) -> i32 {
        std::fs::write(file("swapchain"), "").unwrap();
        real(3)(a, b, c, d, 0, 0)
    }
    unsafe fn wrap(name: *const c_char, function: usize) -> usize {
        let (index, own) = match CStr::from_ptr(name).to_bytes() {
            _ if function == 0 => return 0,
            b"vkGetDeviceProcAddr" => (0, device_lookup as *const ()),
            b"vkQueueSubmit" => (1, submit as *const ()),
            b"vkAcquireNextImageKHR" => (2, acquire as *const ()),
            b"vkCreateSwapchainKHR" => (3, swapchain as *const ()),
            _ => return function,
        };
        REAL[index].store(function, SeqCst);
        own as usize
    }
    unsafe extern "C" fn device_lookup(device: usize, name: *const c_char) -> usize {
        wrap(name, transmute::<usize, Lookup>(REAL[0].load(SeqCst))(device, name))
    }
    #[no_mangle]
    unsafe extern "C" fn vkGetInstanceProcAddr(instance: usize, name: *const c_char) -> usize {
        let path = CString::new(std::env::var("REAL_LOADER").unwrap()).unwrap();
        let lookup: Lookup = transmute(dlsym(dlopen(path.as_ptr(), 2), c"vkGetInstanceProcAddr".as_ptr()));
        wrap(name, lookup(instance, name))
    }
"#;

/// The sandbox on that loader, and the folder for its orders.
fn open() -> (Desktop, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("loader.rs"), LOADER).unwrap();
    let mut compiler = Command::new(std::path::Path::new(env!("CARGO")).with_file_name("rustc"));
    compiler.args(["--edition=2021", "--crate-type=cdylib", "-o", "libvulkan.so.1", "loader.rs"]);
    assert!(compiler.current_dir(&folder).status().unwrap().success());
    let libraries = String::from_utf8(Command::new("/sbin/ldconfig").arg("-p").output().unwrap().stdout).unwrap();
    let real = libraries.split_whitespace().find(|word| word.ends_with("/libvulkan.so.1")).expect("a Vulkan loader");
    let path = folder.path().to_str().unwrap();
    let variables = [("LD_LIBRARY_PATH", path), ("FAULTS", path), ("REAL_LOADER", real), ("WGPU_BACKEND", "vulkan")];
    let desktop = Desktop::open_with(&format!("world.sleep = false\n{}", red_box_scene(0.0)), &variables);
    wait_for("the box", || is_red(desktop.pixel(400, 300)).then_some(()));
    (desktop, folder)
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn a_suboptimal_surface_is_set_up_again_and_a_lost_device_is_replaced() {
    let (mut desktop, folder) = open();
    let file = |name| folder.path().join(name);
    for fault in ["suboptimal", "lose", "lose"] {
        desktop.state();
        fs::remove_file(file("swapchain")).and_then(|()| fs::write(file(fault), "")).unwrap();
        wait_for(fault, || (!file(fault).exists() && file("swapchain").exists()).then_some(()));
    }
    // The picture still follows the input.
    desktop.xdotool("mousemove 400 300 click 1 key Delete");
    wait_for("the box to go", || (!is_red(desktop.pixel(400, 300))).then_some(()));
    desktop.xdotool("key ctrl+z");
    wait_for("the box to return", || is_red(desktop.pixel(400, 300)).then_some(()));
    assert!(desktop.quit().0.success());
}
