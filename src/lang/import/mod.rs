//! What the language asks of a file format, and the general facts that a reader gives back.
//!
//! The formats themselves are in `crate::formats`, and reach the language only through `Importer`.

mod allowance;
mod board;
mod cache;
mod contents;
mod fault;
mod grid_layout;
mod importer;
mod inventory;
mod levels;
mod portals;
mod properties;
mod request;
mod table;
mod typo;

pub use allowance::Allowance;
pub use board::{
    Adjustment, Attachment, BarredCells, BarredKinds, CellPlace, IdleLegend, ImportedBoard,
    Landmark, LightFaces, Marking, Patch, Piece, Pieces,
};
pub use cache::SharedCache;
pub use contents::{BoardContents, Placed, Searches};
pub use fault::{Fault, Location};
pub use grid_layout::GridLayout;
pub use importer::{Importer, NeededPack, Pack, ReadFn, Reader};
pub use inventory::{Bearer, Inventory, Thing, ValueUse};
pub use levels::{Choice, Level, ListLevels, choose, distinct_names};
pub use portals::{
    Departure, LevelName, LevelPortals, ListedLevels, NamedLevel, PortalTable, Target,
};
pub use properties::{ObjectProperties, Properties, PropertyTable, PropertyValue, folded};
pub use request::{File, KindFacts, Legend, Matcher, Meaning, Request, Selection};
pub use table::{Axes, Row, Rows, Table};
pub use typo::is_likely_typo;
