//! Passes bytes between the page's worker and `scene::playground`.
//!
//! The worker calls `reserve`, writes a request there, and calls `answer`. Everything that comes back goes through the
//! functions that it has given the module.

use std::cell::RefCell;

use scene::playground::{Browser, Session};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Milliseconds since some fixed moment.
    safe fn now() -> f64;
    /// Reads a file into room that it gets from `reserve`. False if it cannot be read.
    safe fn read_file(path: *const u8, length: usize) -> bool;
    safe fn reply(json: *const u8, json_length: usize, bytes: *const u8, bytes_length: usize);
}

struct Worker;

impl Browser for Worker {
    fn milliseconds(&self) -> f64 {
        now()
    }

    fn read(&self, path: &str) -> Option<Vec<u8>> {
        read_file(path.as_ptr(), path.len()).then(|| INCOMING.take())
    }
}

thread_local! {
    static INCOMING: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static SESSION: RefCell<Session> = RefCell::new(Session::new(&Worker));
}

/// Makes room for the bytes that the worker is about to write.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    INCOMING.with_borrow_mut(|bytes| {
        *bytes = vec![0; length];
        bytes.as_mut_ptr()
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn answer() {
    let request = INCOMING.take();
    let (json, bytes) = SESSION.with_borrow_mut(|session| session.answer(&request));
    reply(json.as_ptr(), json.len(), bytes.as_ptr(), bytes.len());
}
