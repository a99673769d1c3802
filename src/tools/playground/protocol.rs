//! The requests of the page, and their replies. playground/src/protocol.ts is made from this file.

use serde::{Deserialize, Serialize};

/// Declares the types that pass between the page and the library, and the list of them all.
macro_rules! protocol {
    ($($(#[$attribute:meta])* pub $sort:ident $name:ident $body:tt)*) => {
        $(
            #[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
            #[cfg_attr(test, derive(ts_rs::TS))]
            #[serde(rename_all = "camelCase")]
            $(#[$attribute])*
            pub $sort $name $body
        )*

        #[cfg(test)]
        fn declarations(config: &ts_rs::Config) -> Vec<String> {
            use ts_rs::TS;
            let exported = |docs: Option<String>, declaration: String| {
                format!("{}export {declaration}\n", docs.unwrap_or_default())
            };
            vec![$(exported($name::docs(), $name::decl(config))),*]
        }
    };
}

protocol! {
    /// `draw`, `png`, `why` and `edit` are about the board that the last run has left.
    #[serde(tag = "type")]
    pub enum Request {
        /// Gives the paths of all the files that the worker can read.
        Files { paths: Vec<String> },
        /// Asks what becomes of dropped files. The worker has them below `dropped/`, and the files
        /// of the open scene below `own/`.
        Intake { text: String, input: String, own: Vec<String>, dropped: Vec<String> },
        Run { job: Job },
        Exports,
        Export { job: Job, name: String },
        Draw { sight: Sight, theme: Theme },
        Png { sight: Sight },
        Why { sight: Sight, cell: Cell },
        Edit { sight: Sight, stroke: Stroke },
        Lsp {
            #[cfg_attr(test, ts(type = "object"))]
            message: serde_json::Value,
        },
    }

    /// Each reply has the type of its request. The bytes of a picture or an export come beside it.
    #[serde(tag = "type", content = "value")]
    pub enum Reply {
        Files(()),
        Intake(Intake),
        Run(Report),
        Exports(Vec<ExportFormat>),
        /// A sentence on what was written, and how to use it.
        Export(String),
        Draw(Picture),
        /// Whether the font lacked the characters of a name.
        Png(bool),
        Why(String),
        Edit(Edit),
        Lsp(#[cfg_attr(test, ts(type = "{ id?: number; result?: unknown }[]"))] serde_json::Value),
        /// Any request may get this instead.
        Error(String),
    }

    pub struct Job {
        pub text: String,
        pub input: String,
        /// The scenario whose board is wanted. The default is the board that the file leaves.
        pub scenario: Option<String>,
        /// The level of `import each` whose board is wanted. The default is the first.
        pub level: Option<String>,
        /// What the ground shows, if a sight asks for a formula.
        pub formula: Option<String>,
        /// How long each search may go on.
        pub rounds: u32,
        /// What an earlier run of this text has found. These searches are not made again.
        pub layouts: Vec<Layout>,
    }

    /// The result of one `cover` or `pack`.
    pub struct Layout {
        /// Tells the search apart from the others of its run.
        pub search: String,
        /// The layer, row and column of each piece, and its position among the search's choices.
        pub pieces: Vec<[u32; 4]>,
        /// This and `bound` are text, since JavaScript's numbers are too short for them.
        pub loss: String,
        pub bound: String,
        pub off_preferred: Option<(u64, bool)>,
    }

    pub struct Report {
        pub entries: Vec<Entry>,
        /// How many answers, warnings and passed scenarios there was no room for.
        pub left_out: u64,
        pub expectations: u64,
        pub failures: u64,
        pub errors: u64,
        pub warnings: u64,
        /// False if an error keeps the text from running at all.
        pub has_run: bool,
        pub has_board: bool,
        pub reads_input: bool,
        /// Whether more rounds might give a better layout.
        pub is_cut_short: bool,
        pub layouts: Vec<Layout>,
        /// The text with each search replaced by its layout, if that is possible.
        pub text_with_layouts: Option<String>,
        /// The names of the fields that can stand as a formula.
        pub fields: Vec<String>,
        /// The boards that can be chosen, and the one that was.
        pub scenarios: Vec<String>,
        pub levels: Vec<String>,
        pub scenario: Option<String>,
        pub level: Option<String>,
    }

    #[serde(tag = "type")]
    pub enum Entry {
        Answer(Answer),
        Message(Message),
        Scenario(Group),
        Level(Group),
    }

    /// All that one statement has printed in a row.
    pub struct Answer {
        pub text: String,
        pub lines_left_out: u64,
        pub range: Option<Range>,
    }

    pub struct Message {
        pub severity: Severity,
        pub title: String,
        pub help: Option<String>,
        /// What a terminal shows below the title.
        pub details: String,
        pub range: Option<Range>,
        pub input_range: Option<Range>,
        pub fix: Option<Fix>,
    }

    /// Text that mends a fault when it is put in place of `range`.
    pub struct Fix {
        pub range: Range,
        pub text: String,
    }

    #[derive(Copy)]
    pub enum Severity {
        Error,
        Failure,
        Warning,
    }

    /// A scenario, or a level of `import each`.
    #[derive(Default)]
    pub struct Group {
        pub name: String,
        pub expectations: u64,
        pub faults: u64,
        pub entries: Vec<Entry>,
    }

    #[derive(Copy)]
    pub struct Range {
        pub start: Position,
        pub end: Position,
    }

    /// Lines and characters count from 0, in UTF-16 units, as the language server has them.
    #[derive(Copy)]
    pub struct Position {
        pub line: usize,
        pub character: usize,
    }

    /// How the user wants to see the board.
    pub struct Sight {
        pub ground: Ground,
        /// Counted from the lowest. Without one, a 3D board is seen from above.
        pub layer: Option<u32>,
        pub window: Window,
        /// Whether the cells that a `cover` had to cover are marked.
        pub marks_targets: bool,
    }

    pub enum Ground {
        Covered,
        Kinds,
        Counts,
        Levels,
        Formula,
    }

    /// The part of a large board that is drawn.
    pub enum Window {
        AroundFirstPiece,
        /// A cell as a scene writes it.
        Around(String),
        From(Cell),
    }

    #[derive(Copy)]
    pub enum Theme {
        Light,
        Dark,
    }

    /// Rows and columns count from the board's corner. The sight gives the layer.
    #[derive(Copy)]
    pub struct Cell {
        pub row: u32,
        pub column: u32,
    }

    /// Lengths are in the picture's pixels.
    pub struct Picture {
        pub size: [f32; 2],
        /// The first cell that is drawn, the place of its corner, and the side of each cell.
        pub first: Cell,
        pub corner: [f32; 2],
        pub side: f32,
        pub rows: u32,
        pub columns: u32,
        /// The corner of the window, which may hold more than is drawn.
        pub window: Cell,
        /// The corners of the whole board, as a scene writes them.
        pub board: String,
        pub is_whole: bool,
        /// How many layers the board has, or 0 if it is flat.
        pub layers: u32,
        /// The board's own number for the layer that is drawn.
        pub layer_name: Option<String>,
        pub has_targets: bool,
        pub brushes: Vec<Brush>,
    }

    /// An entry of the palette that the scene gives rise to.
    pub struct Brush {
        pub name: String,
        /// The character that it draws in a map.
        pub character: Option<char>,
        pub tool: Tool,
    }

    #[serde(tag = "type")]
    pub enum Tool {
        Erase,
        Turn,
        Wall,
        /// `facing` is in eighth turns clockwise from north.
        Piece { kind: String, facing: u8 },
        Zone { name: String },
        Legend { character: char },
    }

    pub struct Stroke {
        pub tool: Tool,
        pub cells: Vec<Cell>,
    }

    pub struct Edit {
        /// The whole new text.
        pub text: String,
        /// Why some cell of the stroke was passed over.
        pub remark: Option<String>,
    }

    pub struct Intake {
        /// The scenes that the drop makes. If there is none, `joined` goes to the open scene.
        pub scenes: Vec<NewScene>,
        pub joined: Vec<Filing>,
        pub remarks: Vec<String>,
    }

    pub struct NewScene {
        pub name: String,
        pub text: String,
        pub files: Vec<Filing>,
    }

    /// A dropped file, and the path under which a scene is to have it.
    pub struct Filing {
        pub dropped: String,
        pub path: String,
    }

    pub struct ExportFormat {
        /// What its files are for, such as "a sheet".
        pub purpose: String,
        pub endings: Vec<String>,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    #[allow(clippy::disallowed_methods, reason = "the snapshot is a file")]
    fn the_page_has_the_same_types() {
        let config = ts_rs::Config::new().with_large_int("number");
        let heading = "// Made from src/tools/playground/protocol.rs, by \
                       `SNAPSHOTS=overwrite cargo test --lib protocol`.\n\n";
        let text = heading.to_owned() + &super::declarations(&config).join("\n");
        let stored = snapbox::file!["../../../playground/src/protocol.ts": Text];
        snapbox::assert_data_eq!(text, stored.raw());
    }
}
