//! A small declarative language about coverage on a grid, and its interpreter.
//!
//! Most people use the `scene` program. To run scenes from a program of your own:
//!
//! ```
//! use scene::{Scene, Status};
//!
//! let text = "use \"room.scene\"; read $r, $c; place Torch at $r,$c; count dark; expect no dark";
//! let report = Scene::new("main.scene", text).file("room.scene", "world 5x5").input("3 3").run();
//!
//! assert_eq!(report.output, "12\n");
//! assert_eq!(report.status, Status::Failed);
//! assert_eq!(report.diagnostics[0].message, "`dark` has 12 cells");
//! assert_eq!(report.diagnostics[0].place, Some(("main.scene".into(), 1, 76)));
//!
//! assert_eq!(Scene::new("n.scene", "let $n = 1; print $n").set("n", 7).run().output, "7\n");
//! ```
//!
//! The default feature `cli` holds the program. Without it the library is the same, and compiles
//! for WebAssembly.
#![warn(missing_docs)]
// The reports, the pictures and the language server are built in any case, so that they stay free
// of I/O.
#![cfg_attr(
    not(feature = "cli"),
    allow(dead_code, unused_imports, unused_variables)
)]

#[cfg(feature = "cli")]
mod cli;
mod engine;
mod formats;
mod lang;
mod tools;

#[cfg(all(feature = "cli", target_os = "linux"))]
#[doc(hidden)]
pub use cli::allocator::Allocator;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;
pub use tools::embed::{Diagnostic, Report, Scene, Status};
#[doc(hidden)]
pub use tools::playground;
