//! A job on its board: what is still to be done, and every piece that could be added.

mod catalogue;
mod cell_list;
mod demands;
mod job;
mod sites;

pub use catalogue::Catalogue;
pub use cell_list::{CellList, Run, indices, merge, run_total};
pub use demands::{Demands, Target, undone_cells, undone_pieces};
pub use job::{Addition, Choice, Goal, Job};
pub use sites::{Sites, useful_sites};
