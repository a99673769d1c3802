// The requests that the WebAssembly module answers. Their other side is src/tools/playground in the Rust library.

/** Lines count from 1, and columns from 0. */
export interface Place {
  line: number;
  column: number;
}

export type Range = [Place, Place];

export interface Job {
  text: string;
  input: string;
  scenario: string | null;
  turn: string | null;
  rounds: number;
}

export interface Diagnostic {
  type: "diagnostic";
  severity: "error" | "failure" | "warning";
  message: string;
  help: string | null;
  /** All of it, as a terminal shows it. */
  text: string;
  range: Range | null;
}

export type Entry =
  | { type: "answer"; text: string; range: Range | null }
  | Diagnostic
  | { type: "scenario"; name: string; expectations: number; faults: number }
  | { type: "scenarioEnds" };

export interface Report {
  entries: Entry[];
  leftOut: number;
  expectations: number;
  failures: number;
  errors: number;
  hasRun: boolean;
  hasBoard: boolean;
  readsInput: boolean;
  isCutShort: boolean;
  rounds: number;
  scenarios: string[];
  turns: string[];
  scenario: string | null;
  turn: string | null;
}

export interface Sight {
  ground: string;
  isDark: boolean;
  layer: number | null;
  centre: string | null;
}

export interface Picture {
  size: [number, number];
  corner: [number, number];
  side: number;
  rows: number;
  columns: number;
  layers: number;
  layer: number | null;
  lowestLayer: string;
  whole: string | null;
  kinds: string[];
}

/** Counted from the corner of the picture. */
export interface Cell {
  row: number;
  column: number;
}

export type Tool = "wall" | { piece: string };

export interface Change {
  range: Range;
  text: string;
}

/** For each type of request, what it takes and what it gives. */
export interface Requests {
  files: [{ paths: string[] }, number];
  new: [{ path: string }, string];
  run: [{ job: Job }, Report];
  export: [{ job: Job; name: string }, string];
  draw: [{ sight: Sight }, Picture];
  png: [object, boolean];
  why: [Cell, string];
  edit: [Cell & { tool: Tool }, Change];
  lsp: [{ message: object }, { id?: number; result?: unknown }[]];
}

/** The files that a scene may read, by their paths. */
export type Files = Map<string, Blob>;

export type ToWorker = { module: WebAssembly.Module } | { files: Files } | { request: object };

export type FromWorker = { value: unknown; bytes: Uint8Array<ArrayBuffer> } | { error: string } | { crash: string };
