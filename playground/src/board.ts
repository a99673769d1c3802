// The board's panel: what to show of it, `why` for the cell pointed at, and what a click does.

import { byId, coalesced, setChoices, toast } from "./dom";
import { type Engine, type Reply, unlessCancelled } from "./engine";
import type { Cell, Change, Picture, Report } from "./protocol";
import { Viewport } from "./viewport";

/** Neither can be the name of a kind. */
const LOOK = "(look)";
const WALL = "(wall)";

const darkness = matchMedia("(prefers-color-scheme: dark)");

export class Board {
  private readonly ground = byId<HTMLSelectElement>("ground");
  private readonly tool = byId<HTMLSelectElement>("tool");
  private readonly fromAbove = byId<HTMLInputElement>("from-above");
  private readonly layer = byId<HTMLInputElement>("layer");
  private readonly centre = byId<HTMLInputElement>("centre");
  private readonly viewport: Viewport;
  private readonly explain = coalesced(() => this.showWhy());
  /** Whether the text gives the picture that is shown. */
  hasPicture = false;

  /**
   * `isCurrent` tells whether the board is that of the editor's text, `apply` changes that text, and `endSearch`
   * frees the worker from any search.
   */
  constructor(
    private readonly engine: Engine,
    private readonly isCurrent: () => boolean,
    private readonly apply: (change: Change) => void,
    private readonly endSearch: () => Promise<void>,
  ) {
    this.viewport = new Viewport(this.explain, (cell) => void this.click(cell).catch(unlessCancelled(toast)));
    const redraw = coalesced(async () => void (this.isCurrent() && (await this.draw())));
    darkness.onchange = redraw;
    this.ground.onchange = redraw;
    this.fromAbove.onchange = redraw;
    this.layer.oninput = () => {
      this.fromAbove.checked = false;
      redraw();
    };
    byId("window").onsubmit = (event) => {
      event.preventDefault();
      redraw();
    };
  }

  /** Forgets what was chosen for the scene before. */
  reset(): void {
    [this.centre.value, this.layer.value, this.fromAbove.checked] = ["", "0", true];
    setChoices(this.tool, [[LOOK, "to look"]], "");
    this.showNothing("");
  }

  async update(report: Report): Promise<void> {
    if (report.hasBoard) return this.draw();
    this.hasPicture = false;
    if (report.hasRun || !this.viewport.fade()) {
      this.showNothing(
        report.errors > 0
          ? "The error has left no board."
          : "There is no board yet. Make one with grid 5x5, or drop a file here.",
      );
    }
  }

  showNothing(reason: string): void {
    this.viewport.clear();
    this.hasPicture = false;
    byId("no-board").textContent = reason;
    byId("why").textContent = "";
    byId("layers").hidden = byId("window").hidden = true;
  }

  /** The picture as SVG. */
  picture(isDark: boolean): Promise<Reply<Picture>> {
    const layer = this.fromAbove.checked ? null : this.layer.valueAsNumber;
    return this.engine.ask("draw", { sight: { ground: this.ground.value, isDark, layer, centre: this.centre.value } });
  }

  private async draw(): Promise<void> {
    try {
      const { value, bytes } = await this.picture(darkness.matches);
      await this.viewport.show(value, bytes);
      this.hasPicture = true;
      this.showControls(value);
      this.explain();
    } catch (error) {
      unlessCancelled((message) => {
        if (!this.centre.value) return this.showNothing(`This cannot be drawn: ${message}.`);
        this.centre.value = "";
        toast(message);
        void this.draw();
      })(error);
    }
  }

  private showControls({ layers, layer, lowestLayer, whole, kinds }: Picture): void {
    byId("no-board").textContent = "";
    byId("layers").hidden = layers === 0;
    this.layer.max = String(Math.max(0, layers - 1));
    byId("layer-name").textContent = layer === null ? "all layers" : `layer ${BigInt(lowestLayer) + BigInt(layer)}`;
    byId("window").hidden = whole === null;
    byId("whole").textContent = `A part of ${whole}`;
    const tools = [[LOOK, "to look"], [WALL, "for a wall"], ...kinds.map((kind) => [kind, `for ${kind}`])] as [
      string,
      string,
    ][];
    // On a touch screen a tap is the only way to point, so it changes nothing until that is asked for.
    const usual = matchMedia("(pointer: coarse)").matches ? LOOK : (kinds[0] ?? WALL);
    setChoices(this.tool, tools, tools.some(([value]) => value === this.tool.value) ? this.tool.value : usual);
  }

  private async showWhy(): Promise<void> {
    const { cell } = this.viewport;
    const reply = cell && this.isCurrent() ? await this.engine.ask("why", cell).catch(() => null) : null;
    byId("why").textContent = reply?.value ?? "";
  }

  private async click(cell: Cell): Promise<void> {
    if (this.tool.value === LOOK || !this.hasPicture || !this.isCurrent()) return;
    await this.endSearch();
    const { value } = await this.engine.ask("edit", {
      ...cell,
      tool: this.tool.value === WALL ? "wall" : { piece: this.tool.value },
    });
    if (this.isCurrent()) this.apply(value);
  }
}
