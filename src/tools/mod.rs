//! The tools. Each runs scenes for one purpose, and none touches a file, a process or the clock.

pub mod check;
pub mod draw;
pub mod embed;
pub mod export;
pub mod judge;
pub mod lsp;
pub mod playground;
pub mod report;
