//! The `import` statement: it hands a file to its reader, and builds what the reader describes.

mod barred;
mod blocks;
mod board;
mod each;
mod facing;
mod fields;
mod file;
mod job;
mod legends;
mod pieces;
mod portals;
mod sheet;
mod survey;
