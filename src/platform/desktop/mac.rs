//! Cmd+Q and the Dock's Quit. Left alone, both end a Mac application without a word to its window.

#![allow(unsafe_code, reason = "winit has no event for a request to terminate, so this asks the Objective-C runtime")]

use std::sync::OnceLock;

use objc2::runtime::{AnyClass, AnyObject, Imp, Sel};
use objc2::{class, ffi, msg_send, sel};

type ShouldTerminate = extern "C-unwind" fn(*mut AnyObject, Sel, *mut AnyObject) -> usize;

/// `NSTerminateCancel`.
const CANCEL: usize = 0;

static ON_QUIT: OnceLock<Box<dyn Fn() + Send + Sync>> = OnceLock::new();

extern "C-unwind" fn should_terminate(_: *mut AnyObject, _: Sel, _: *mut AnyObject) -> usize {
    ON_QUIT.get().inspect(|on_quit| on_quit());
    CANCEL
}

/// Has every request to terminate call `on_quit` instead. Call it on the main thread, once the event loop exists.
pub fn catch_quit(on_quit: impl Fn() + Send + Sync + 'static) {
    _ = ON_QUIT.set(Box::new(on_quit));
    // SAFETY: both messages take no argument and return an object or nil. The method's signature is that of
    // `applicationShouldTerminate:`, as its encoding says: an NSUInteger, from self, the selector and the sender.
    unsafe {
        let application: *mut AnyObject = msg_send![class!(NSApplication), sharedApplication];
        let delegate: *mut AnyObject = msg_send![application, delegate];
        if let Some(delegate) = delegate.as_ref() {
            let class: *const AnyClass = delegate.class();
            let method = std::mem::transmute::<ShouldTerminate, Imp>(should_terminate);
            ffi::class_addMethod(class.cast_mut(), sel!(applicationShouldTerminate:), method, c"Q@:@".as_ptr());
        }
    }
}
