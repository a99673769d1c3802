// The board's panel. It keeps the picture up with the run, and passes strokes on to the text.

import { byId, coalesced } from "../dom";
import { Cancelled } from "../engine/engine";
import { messageOf, toast } from "../notices";
import type { Cell, Picture, Sight } from "../protocol";
import { QUIET, type Result } from "../state/runner";
import { Strokes } from "../state/strokes";
import type { Workspace } from "../state/workspace";
import { Controls } from "./controls";
import { Gestures } from "./gestures";
import { Palette } from "./palette";
import { Viewport } from "./viewport";
import { Why } from "./why";

const NO_BOARD = "There is no board yet. Make one with grid 5x5, or drop a file here.";

const darkness = matchMedia("(prefers-color-scheme: dark)");

/** A stroke that the picture does not show yet. */
interface Pending {
  cells: Cell[];
  isInText: boolean;
}

export class Board {
  private readonly viewport = new Viewport();
  private readonly palette = new Palette();
  private readonly why = new Why(this.viewport, (cell) => this.explain(cell));
  private readonly redraw = coalesced(() => this.draw());
  private readonly controls: Controls;
  private readonly strokes: Strokes;
  private pending: Pending[] = [];
  private unfinished: Cell[] = [];
  private staleTimer: ReturnType<typeof setTimeout> | undefined;
  /** What the picture is of. */
  private shown: { result: Result; sight: Sight } | null = null;
  /** The last result whose board could not be drawn. */
  private undrawable: Result | null = null;

  constructor(private readonly workspace: Workspace) {
    this.controls = new Controls(workspace, this.redraw);
    this.strokes = new Strokes(workspace);
    new Gestures(this.viewport, {
      isPainting: () => this.palette.tool !== null,
      hovered: (cell) => (this.palette.tool && cell ? this.why.pick(cell, false) : this.why.hover(cell)),
      picked: (cell, isClick) => this.why.pick(cell, isClick),
      painting: (cells) => this.markPainted(cells),
      painted: (cells) => void this.paint(cells),
    });
    darkness.onchange = this.redraw;
    workspace.on("opened", () => {
      this.controls.reset(workspace.files.size > 0);
      this.palette.reset();
      this.why.pick(null, false);
      this.showNothing("");
    });
    workspace.on("ran", () => this.ran());
  }

  sight(): Sight {
    return this.controls.sight();
  }

  private ran(): void {
    const { phase, result } = this.workspace.run;
    if (result?.report.hasRun) this.controls.showBoards(result.report);
    // While a text is being typed, the last picture stays, faded.
    const staysFaded = phase === "running" || (result?.report.hasRun === false && this.shown !== null);
    if (result?.report.hasBoard) {
      if (result !== this.shown?.result) this.redraw();
    } else if (staysFaded) {
      this.setStale(this.shown !== null || byId("no-board").textContent !== "");
      if (result) this.dropWrittenStrokes();
    } else if (result) {
      this.showNothing(result.report.errors > 0 ? "The error has left no board." : NO_BOARD);
    } else {
      this.showNothing(phase === "stopped" ? "The run was stopped before it had a board." : "");
    }
    this.showProgress();
  }

  /** Tells assistive tools whether the picture has caught up with the text and the strokes. */
  private showProgress(): void {
    const { phase, result } = this.workspace.run;
    const isBehind = result?.report.hasBoard && result !== this.shown?.result && result !== this.undrawable;
    byId("board").ariaBusy = String(phase === "running" || Boolean(isBehind) || this.pending.length > 0);
  }

  private setStale(isStale: boolean): void {
    const { classList } = byId("board");
    if (isStale) {
      this.staleTimer ??= setTimeout(() => classList.add("stale"), QUIET);
    } else {
      clearTimeout(this.staleTimer);
      this.staleTimer = undefined;
      classList.remove("stale");
    }
  }

  private showNothing(reason: string): void {
    this.shown = null;
    this.viewport.clear();
    this.controls.showPicture(null);
    this.setStale(false);
    this.dropWrittenStrokes();
    this.why.refresh();
    byId("no-board").textContent = reason;
  }

  private async draw(): Promise<void> {
    const { result } = this.workspace.run;
    if (!result?.report.hasBoard) return;
    const sight = this.sight();
    const theme = darkness.matches ? "dark" : "light";
    try {
      const { value: picture, bytes } = await this.workspace.viewer.ask({ type: "draw", sight, theme });
      const image = await this.viewport.load(bytes);
      if (result === this.workspace.run.result) this.show(picture, image, result, sight);
    } catch (error) {
      if (error instanceof Cancelled || result !== this.workspace.run.result) return;
      if (this.controls.giveUpGoTo(this.viewport.picture)) {
        toast(messageOf(error));
        this.redraw();
      } else {
        this.undrawable = result;
        this.showNothing(`This cannot be drawn: ${messageOf(error)}.`);
      }
    }
  }

  private show(picture: Picture, image: HTMLImageElement, result: Result, sight: Sight): void {
    this.shown = { result, sight };
    byId("no-board").textContent = "";
    this.controls.showPicture(picture);
    this.palette.show(picture.brushes, result.report.levels.length > 1);
    this.viewport.show(picture, image);
    this.setStale(false);
    this.dropWrittenStrokes();
    this.why.refresh();
  }

  private async explain(cell: Cell): Promise<string> {
    const { shown, workspace } = this;
    if (!shown || shown.result !== workspace.run.result) return "";
    return (await workspace.viewer.ask({ type: "why", sight: shown.sight, cell })).value;
  }

  private markPainted(unfinished = this.unfinished): void {
    this.unfinished = unfinished;
    this.viewport.markPainted([...this.pending.flatMap(({ cells }) => cells), ...unfinished]);
    this.showProgress();
  }

  private dropWrittenStrokes(): void {
    this.pending = this.pending.filter((stroke) => !stroke.isInText);
    this.markPainted();
  }

  private async paint(cells: Cell[]): Promise<void> {
    const { tool } = this.palette;
    if (!tool || !this.shown) return;
    const stroke = { cells, isInText: false };
    this.pending.push(stroke);
    this.viewport.holdStill();
    this.markPainted([]);
    stroke.isInText = await this.strokes.add(this.shown.sight, { tool, cells }).catch((error: unknown) => {
      toast(messageOf(error));
      return false;
    });
    if (!stroke.isInText) this.pending = this.pending.filter((other) => other !== stroke);
    this.markPainted();
  }
}
