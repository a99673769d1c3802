// Runs the scene as it is typed. A search is run again and again with more rounds, so that there is always a best
// layout so far to show, and to keep.

import { type Engine, unlessCancelled } from "./engine";
import type { Job, Report } from "./protocol";

const FIRST_ROUNDS = 6;
const GROWTH = 5;
const MOST_ROUNDS = 2 ** 32 - 1;
/** How long a run may go on, in milliseconds, before a newer edit replaces its worker. */
const PATIENCE = 100;

export interface Listener {
  began(): void;
  /** The next run waits for this, so that the board can be drawn before it changes. */
  ran(report: Report, isLast: boolean): Promise<void>;
  /** The board that was shown at Stop has been made again. */
  kept(report: Report): Promise<void>;
  failed(message: string): void;
}

export class Runner {
  private latest = 0;
  private current: { done: Promise<void>; since: number } | null = null;
  /** What gives the result that is shown, if that is for the latest text. */
  shown: Job | null = null;
  /** Whether a longer search is under way, behind which any request would have to wait. */
  isSearching = false;

  constructor(
    private readonly engine: Engine,
    private readonly listener: Listener,
  ) {}

  run(job: Omit<Job, "rounds">): void {
    [this.shown, this.isSearching] = [null, false];
    this.listener.began();
    void this.replace((isWanted) => this.deepen({ ...job, rounds: FIRST_ROUNDS }, isWanted));
  }

  /** Ends the run. The new worker then makes the board that is shown again, so that it can still be asked about. */
  async stop(): Promise<void> {
    const job = this.shown;
    this.isSearching = false;
    await this.replace(async () => {
      if (job) await this.listener.kept((await this.engine.ask("run", { job })).value);
    });
    await this.current?.done;
  }

  private async replace(work: (isWanted: () => boolean) => Promise<void>): Promise<void> {
    const own = ++this.latest;
    const isWanted = () => own === this.latest;
    if (this.current) {
      const timer = setTimeout(() => this.engine.restart(), this.current.since + PATIENCE - performance.now());
      await this.current.done;
      clearTimeout(timer);
    }
    if (!isWanted()) return;
    const done = work(isWanted)
      .catch(unlessCancelled((message) => this.listener.failed(message)))
      .finally(() => {
        this.current = null;
      });
    this.current = { done, since: performance.now() };
  }

  private async deepen(job: Job, isWanted: () => boolean): Promise<void> {
    const { value: report } = await this.engine.ask("run", { job });
    if (!isWanted()) return;
    const isLast = !report.isCutShort || job.rounds === MOST_ROUNDS;
    this.shown = { ...job, rounds: report.rounds, scenario: report.scenario, turn: report.turn };
    this.isSearching = !isLast;
    await this.listener.ran(report, isLast);
    if (!isLast && isWanted())
      await this.deepen({ ...job, rounds: Math.min(job.rounds * GROWTH, MOST_ROUNDS) }, isWanted);
  }
}
