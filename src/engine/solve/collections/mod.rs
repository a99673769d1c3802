//! Containers of small integers, tuned for the inner loops of the searches.
pub mod heap;
pub mod index_set;
pub mod lists;
pub mod numbering;
