//! A board and every change to it. A scenario is undone from a log, so the board is never copied.

mod blockers;
mod caches;
mod changes;
mod contents;
mod faces;
mod index;
mod marking;
mod nearest;
mod occupancy;
mod pieces;
mod placing;
mod portal_list;
mod portals;
mod savepoints;
mod spatial_hash;
mod undo;

pub use blockers::Blockers;
pub use caches::{Cache, Caches, Edit, Tally};
pub use contents::{Board, MAX_CELLS, MAX_SIDE};
pub use faces::Sides;
pub use pieces::{Piece, PieceId};
pub use placing::{MAX_PIECES, Refusal};
pub use undo::Savepoint;
