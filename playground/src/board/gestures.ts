// Reads the pointer and the keyboard on the board as pointing, painting, panning and zooming.

import { clamp } from "../dom";
import type { Cell } from "../protocol";
import { isSameCell, type Viewport } from "./viewport";

/** A press that moves further than this, in pixels, is a drag and no click. */
const SLACK = 4;
const ARROWS: Record<string, Cell> = {
  ArrowUp: { row: -1, column: 0 },
  ArrowDown: { row: 1, column: 0 },
  ArrowLeft: { row: 0, column: -1 },
  ArrowRight: { row: 0, column: 1 },
};
const ZOOMS: Record<string, number> = { "+": 1.4, "=": 1.4, "-": 1 / 1.4 };

export interface Listener {
  /** Whether a drag paints. Otherwise it pans. */
  isPainting(): boolean;
  /** The pointer has come to a cell, or has left the picture. */
  hovered(cell: Cell | null): void;
  /** A cell was clicked without a tool, or reached with the keys. */
  picked(cell: Cell | null, isClick: boolean): void;
  /** The cells of the stroke that is being made. There are none once it is given up. */
  painting(cells: Cell[]): void;
  painted(cells: Cell[]): void;
}

/** The cells after `from` up to `to`, each sharing a side with the one before, so that a painted wall has no gaps. */
function line(from: Cell, to: Cell): Cell[] {
  const down = Math.abs(to.row - from.row);
  const across = Math.abs(to.column - from.column);
  const cells: Cell[] = [];
  for (let rows = 0, columns = 0; rows < down || columns < across; ) {
    if ((2 * columns + 1) * down < (2 * rows + 1) * across) columns++;
    else rows++;
    cells.push({
      row: from.row + rows * Math.sign(to.row - from.row),
      column: from.column + columns * Math.sign(to.column - from.column),
    });
  }
  return cells;
}

export class Gestures {
  private readonly pointers = new Map<number, DOMPoint>();
  private travelled = 0;
  private stroke: Cell[] | null = null;
  /** Where the arrow keys go on from. */
  private cell: Cell | null = null;

  constructor(
    private readonly viewport: Viewport,
    private readonly listener: Listener,
  ) {
    const { box } = viewport;
    box.onpointerdown = (event) => this.press(event);
    box.onpointermove = (event) => this.move(event);
    box.onpointerup = (event) => this.release(event);
    box.onpointercancel = (event) => {
      this.pointers.delete(event.pointerId);
      this.giveUpStroke();
    };
    box.oncontextmenu = (event) => event.preventDefault();
    box.onkeydown = (event) => this.key(event) && event.preventDefault();
    const wheel = (event: WheelEvent) => {
      event.preventDefault();
      const distance = clamp(event.deltaY * (event.deltaMode ? 30 : 1), -200, 200);
      viewport.zoom(Math.exp(-distance / 400), this.placeOf(event));
    };
    box.addEventListener("wheel", wheel, { passive: false });
  }

  private placeOf({ clientX, clientY }: MouseEvent): DOMPoint {
    const { x, y } = this.viewport.box.getBoundingClientRect();
    return new DOMPoint(clientX - x, clientY - y);
  }

  private cellAt(place: DOMPoint): Cell | null {
    const cell = this.viewport.cellAt(place);
    return this.viewport.holds(cell) ? cell : null;
  }

  private giveUpStroke(): void {
    this.stroke = null;
    this.listener.painting([]);
  }

  private press(event: PointerEvent): void {
    const place = this.placeOf(event);
    // A second finger, or any button but the first, pans.
    const isFirst = this.pointers.size === 0 && event.button === 0;
    this.viewport.box.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, place);
    this.travelled = isFirst ? 0 : Infinity;
    this.giveUpStroke();
    if (!isFirst || !this.listener.isPainting()) return;
    this.stroke = [];
    this.extendStroke([this.viewport.cellAt(place)]);
  }

  private extendStroke(cells: Cell[]): void {
    if (!this.stroke) return;
    for (const cell of cells.filter((one) => this.viewport.holds(one))) {
      if (!this.stroke.some((known) => isSameCell(known, cell))) this.stroke.push(cell);
    }
    this.listener.painting(this.stroke);
  }

  private hover(place: DOMPoint): void {
    const cell = this.cellAt(place);
    if (isSameCell(cell, this.cell)) return;
    this.cell = cell;
    this.listener.hovered(cell);
  }

  private move(event: PointerEvent): void {
    const now = this.placeOf(event);
    const before = this.pointers.get(event.pointerId);
    if (!before || this.stroke) this.hover(now);
    if (!before) return;
    this.pointers.set(event.pointerId, now);
    this.travelled += Math.hypot(now.x - before.x, now.y - before.y);
    const other = [...this.pointers.values()].find((pointer) => pointer !== now);
    if (other) {
      const gap = ({ x, y }: DOMPoint) => Math.max(1, Math.hypot(x - other.x, y - other.y));
      this.viewport.zoom(gap(now) / gap(before), new DOMPoint((now.x + other.x) / 2, (now.y + other.y) / 2));
      this.viewport.pan((now.x - before.x) / 2, (now.y - before.y) / 2);
    } else if (this.stroke) {
      this.extendStroke(line(this.viewport.cellAt(before), this.viewport.cellAt(now)));
    } else if (this.travelled > SLACK) {
      this.viewport.pan(now.x - before.x, now.y - before.y);
    }
  }

  private release(event: PointerEvent): void {
    if (!this.pointers.delete(event.pointerId)) return;
    const { stroke } = this;
    this.stroke = null;
    if (stroke) {
      this.hover(this.placeOf(event));
      if (stroke.length > 0) this.listener.painted(stroke);
    } else if (this.travelled <= SLACK) {
      this.cell = this.cellAt(this.placeOf(event));
      this.listener.picked(this.cell, true);
    }
  }

  /** Returns whether the key has done something. */
  private key({ key, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): boolean {
    if (ctrlKey || metaKey || altKey) return false;
    const arrow = ARROWS[key];
    const zoom = ZOOMS[key];
    const isPress = key === "Enter" || key === " ";
    if (arrow) this.step(arrow, shiftKey ? 10 : 1);
    else if (zoom) this.viewport.zoom(zoom);
    else if (key === "0") this.viewport.fit();
    else if (key === "Escape") this.giveUpStroke();
    else if (isPress && this.cell && this.listener.isPainting()) this.listener.painted([this.cell]);
    else return false;
    return true;
  }

  private step({ row, column }: Cell, distance: number): void {
    const from = this.cell && this.viewport.holds(this.cell) ? this.cell : null;
    const to = from
      ? { row: from.row + row * distance, column: from.column + column * distance }
      : { row: 0, column: 0 };
    this.cell = this.viewport.nearest(to);
    if (this.cell) this.viewport.reveal(this.cell);
    this.listener.picked(this.cell, false);
  }
}
