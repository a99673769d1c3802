// Runs a scene. A search is run again and again with more rounds, so that there is always a best layout so far.
//
// One worker holds the board that is shown, while a second makes the next longer search. They then change places. So
// the board can be asked about during a search, and it is still there when Stop has ended the second worker.

import { Cancelled, Engine } from "../engine/engine";
import type { Files } from "../engine/messages";
import { messageOf } from "../notices";
import type { Job, Report } from "../protocol";

export const FIRST_ROUNDS = 6;
const GROWTH = 5;
const MAX_ROUNDS = 2 ** 32 - 1;
/** How long a run may go on, in milliseconds, before a newer one ends its worker. */
const PATIENCE = 100;
/** A run that ends sooner than this, in milliseconds, does not make the page flicker. */
export const QUIET = 150;

export interface Result {
  /** Gives the same report again, without searching. */
  job: Job;
  report: Report;
}

/** A result is always that of the latest job. */
export type Run =
  | { phase: "running" | "stopped"; result?: undefined }
  | { phase: "broken"; result?: undefined; message: string }
  | { phase: "searching" | "kept" | "done"; result: Result };

export class Runner {
  /** Holds the board of the result. */
  viewer = new Engine();
  private searcher = new Engine();
  private latest = 0;
  run: Run = { phase: "running" };

  constructor(private readonly changed: () => void) {}

  setFiles(files: Files): void {
    this.viewer.setFiles(files);
    this.searcher.setFiles(files);
  }

  private set(run: Run): void {
    this.run = run;
    this.changed();
  }

  /** The layouts of a kept job are shown as they are, and no longer search follows. */
  async start(job: Job, isKept: boolean): Promise<void> {
    const own = ++this.latest;
    const isWanted = () => own === this.latest;
    this.searcher.interrupt();
    this.set({ phase: "running" });
    await this.viewer.free(PATIENCE);
    try {
      if (isWanted()) await this.deepen(job, isKept, isWanted);
    } catch (error) {
      if (isWanted()) this.fail(error, job, isKept);
    }
  }

  private fail(error: unknown, job: Job, isKept: boolean): void {
    if (error instanceof Cancelled) void this.start(job, isKept);
    else this.set({ phase: "broken", message: messageOf(error) });
  }

  private async deepen(first: Job, isKept: boolean, isWanted: () => boolean): Promise<void> {
    let engine = this.viewer;
    for (let job = first; isWanted(); job = { ...job, rounds: Math.min(job.rounds * GROWTH, MAX_ROUNDS) }) {
      const { value: report } = await engine.ask({ type: "run", job });
      if (!isWanted()) return;
      if (engine === this.searcher) [this.viewer, this.searcher] = [this.searcher, this.viewer];
      const { layouts, scenario, level } = report;
      const result = { job: { ...job, layouts, scenario, level }, report };
      const isDone = !report.isCutShort || job.rounds === MAX_ROUNDS;
      this.set({ phase: isKept ? "kept" : isDone ? "done" : "searching", result });
      if (isKept || isDone) return;
      engine = this.searcher;
    }
  }

  /** Returns the result that stays on the screen, if a search had one. */
  stop(): Result | undefined {
    const { phase, result } = this.run;
    if (phase !== "running" && phase !== "searching") return undefined;
    this.latest++;
    this.searcher.interrupt();
    if (!result) this.viewer.interrupt();
    this.set(result ? { phase: "kept", result } : { phase: "stopped" });
    return result;
  }
}
