//! What the language asks of a file format, and the general facts that a reader gives back.
//!
//! The formats themselves are in `crate::formats`, and reach the language only through `Importer`.

mod allowance;
mod board;
mod contents;
mod fault;
mod importer;
mod inventory;
mod levels;
mod properties;
mod request;
mod table;
mod typo;

pub use allowance::Allowance;
pub use board::{
    Adjustment, Attachment, BarredCells, BarredKinds, IdleLegend, ImportedBoard, LightFaces,
    Marking, Piece, Pieces,
};
pub use contents::{BoardContents, Placed, Searches};
pub use fault::{Fault, Location};
pub use importer::{Importer, NeededPack, Pack, ReadFn, Reader};
pub use inventory::{Bearer, Inventory, Thing};
pub use levels::{Choice, Level, choose, distinct_names};
pub use properties::{ObjectProperties, Properties, PropertyValue};
pub use request::{File, KindFacts, Legend, Matcher, Meaning, Request, Selection};
pub use table::{Axes, Row, Rows, Table};
pub use typo::is_likely_typo;
