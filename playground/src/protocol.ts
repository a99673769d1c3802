// Made from src/tools/playground/protocol.rs, by `SNAPSHOTS=overwrite cargo test --lib protocol`.

/**
 * `draw`, `png`, `why` and `edit` are about the board that the last run has left.
 */
export type Request = { "type": "files", paths: Array<string>, } | { "type": "intake", text: string, input: string, own: Array<string>, dropped: Array<string>, } | { "type": "run", job: Job, } | { "type": "exports" } | { "type": "export", job: Job, name: string, } | { "type": "draw", sight: Sight, theme: Theme, } | { "type": "png", sight: Sight, } | { "type": "why", sight: Sight, cell: Cell, } | { "type": "edit", sight: Sight, stroke: Stroke, } | { "type": "lsp", message: object, };

/**
 * Each reply has the type of its request. The bytes of a picture or an export come beside it.
 */
export type Reply = { "type": "files", "value": null } | { "type": "intake", "value": Intake } | { "type": "run", "value": Report } | { "type": "exports", "value": Array<ExportFormat> } | { "type": "export", "value": string } | { "type": "draw", "value": Picture } | { "type": "png", "value": boolean } | { "type": "why", "value": string } | { "type": "edit", "value": Edit } | { "type": "lsp", "value": { id?: number; result?: unknown }[] } | { "type": "error", "value": string };

export type Job = { text: string, input: string, 
/**
 * The scenario whose board is wanted. The default is the board that the file leaves.
 */
scenario: string | null, 
/**
 * The level of `import each` whose board is wanted. The default is the first.
 */
level: string | null, 
/**
 * What the ground shows, if a sight asks for a formula.
 */
formula: string | null, 
/**
 * How long each search may go on.
 */
rounds: number, 
/**
 * What an earlier run of this text has found. These searches are not made again.
 */
layouts: Array<Layout>, };

/**
 * The result of one `cover` or `pack`.
 */
export type Layout = { 
/**
 * Tells the search apart from the others of its run.
 */
search: string, 
/**
 * The layer, row and column of each piece, and its position among the search's choices.
 */
pieces: Array<[number, number, number, number]>, 
/**
 * This and `bound` are text, since JavaScript's numbers are too short for them.
 */
loss: string, bound: string, offPreferred: [number, boolean] | null, };

export type Report = { entries: Array<Entry>, 
/**
 * How many answers, warnings and passed scenarios there was no room for.
 */
leftOut: number, expectations: number, failures: number, errors: number, warnings: number, 
/**
 * False if an error keeps the text from running at all.
 */
hasRun: boolean, hasBoard: boolean, readsInput: boolean, 
/**
 * Whether more rounds might give a better layout.
 */
isCutShort: boolean, layouts: Array<Layout>, 
/**
 * The text with each search replaced by its layout, if that is possible.
 */
textWithLayouts: string | null, 
/**
 * The names of the fields that can stand as a formula.
 */
fields: Array<string>, 
/**
 * The boards that can be chosen, and the one that was.
 */
scenarios: Array<string>, levels: Array<string>, scenario: string | null, level: string | null, };

export type Entry = { "type": "answer" } & Answer | { "type": "message" } & Message | { "type": "scenario" } & Group | { "type": "level" } & Group;

/**
 * All that one statement has printed in a row.
 */
export type Answer = { text: string, linesLeftOut: number, range: Range | null, };

export type Message = { severity: Severity, title: string, help: string | null, 
/**
 * What a terminal shows below the title.
 */
details: string, range: Range | null, inputRange: Range | null, fix: Fix | null, };

/**
 * Text that mends a fault when it is put in place of `range`.
 */
export type Fix = { range: Range, text: string, };

export type Severity = "error" | "failure" | "warning";

/**
 * A scenario, or a level of `import each`.
 */
export type Group = { name: string, expectations: number, faults: number, entries: Array<Entry>, };

export type Range = { start: Position, end: Position, };

/**
 * Lines and characters count from 0, in UTF-16 units, as the language server has them.
 */
export type Position = { line: number, character: number, };

/**
 * How the user wants to see the board.
 */
export type Sight = { ground: Ground, 
/**
 * Counted from the lowest. Without one, a 3D board is seen from above.
 */
layer: number | null, window: Window, 
/**
 * Whether the cells that a `cover` had to cover are marked.
 */
marksTargets: boolean, };

export type Ground = "covered" | "kinds" | "counts" | "levels" | "formula";

/**
 * The part of a large board that is drawn.
 */
export type Window = "aroundFirstPiece" | { "around": string } | { "from": Cell };

export type Theme = "light" | "dark";

/**
 * Rows and columns count from the board's corner. The sight gives the layer.
 */
export type Cell = { row: number, column: number, };

/**
 * Lengths are in the picture's pixels.
 */
export type Picture = { size: [number, number], 
/**
 * The first cell that is drawn, the place of its corner, and the side of each cell.
 */
first: Cell, corner: [number, number], side: number, rows: number, columns: number, 
/**
 * The corner of the window, which may hold more than is drawn.
 */
window: Cell, 
/**
 * The corners of the whole board, as a scene writes them.
 */
board: string, isWhole: boolean, 
/**
 * How many layers the board has, or 0 if it is flat.
 */
layers: number, 
/**
 * The board's own number for the layer that is drawn.
 */
layerName: string | null, hasTargets: boolean, brushes: Array<Brush>, };

/**
 * An entry of the palette that the scene gives rise to.
 */
export type Brush = { name: string, 
/**
 * The character that it draws in a map.
 */
character: string | null, tool: Tool, };

export type Tool = { "type": "erase" } | { "type": "turn" } | { "type": "wall" } | { "type": "piece", kind: string, facing: number, } | { "type": "zone", name: string, } | { "type": "legend", character: string, };

export type Stroke = { tool: Tool, cells: Array<Cell>, };

export type Edit = { 
/**
 * The whole new text.
 */
text: string, 
/**
 * Why some cell of the stroke was passed over.
 */
remark: string | null, };

export type Intake = { 
/**
 * The scenes that the drop makes. If there is none, `joined` goes to the open scene.
 */
scenes: Array<NewScene>, joined: Array<Filing>, remarks: Array<string>, };

export type NewScene = { name: string, text: string, files: Array<Filing>, };

/**
 * A dropped file, and the path under which a scene is to have it.
 */
export type Filing = { dropped: string, path: string, };

export type ExportFormat = { 
/**
 * What its files are for, such as "a sheet".
 */
purpose: string, endings: Array<string>, };
