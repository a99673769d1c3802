// Shows a picture of the board, pans and zooms it, and tells which cell the pointer or the keyboard is on.

import { byId } from "./dom";
import type { Cell, Picture } from "./protocol";

/** A press that moves further than this, in pixels, is a drag and no click. */
const SLACK = 4;
/** The room that the zoom buttons take at the right. */
const BUTTONS = 32;
const LARGEST_CELL = 160;
const ARROWS: Record<string, [number, number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};
const ZOOMS: Record<string, number> = { "+": 1.4, "=": 1.4, "-": 1 / 1.4 };

const clamp = (value: number, low: number, high: number) => Math.max(low, Math.min(high, value));

export class Viewport {
  private readonly box = byId("viewport");
  private readonly image = byId<HTMLImageElement>("picture");
  private readonly cursor = byId("cursor");
  private readonly pointers = new Map<number, DOMPoint>();
  private picture: Picture | null = null;
  private left = 0;
  private top = 0;
  private scale = 1;
  /** Until the user pans or zooms, the picture is kept fitted. */
  private isFitted = true;
  private travelled = 0;
  cell: Cell | null = null;

  constructor(
    private readonly pointed: () => void,
    clicked: (cell: Cell) => void,
  ) {
    const { box } = this;
    box.onpointerdown = (event) => {
      if (event.button !== 0) return;
      box.setPointerCapture(event.pointerId);
      this.travelled = this.pointers.size > 0 ? Infinity : 0;
      this.pointers.set(event.pointerId, this.placeOf(event));
    };
    box.onpointermove = (event) => this.move(event);
    box.onpointercancel = (event) => this.pointers.delete(event.pointerId);
    box.onpointerup = (event) => {
      if (!this.pointers.delete(event.pointerId) || this.travelled > SLACK) return;
      this.point(this.cellAt(this.placeOf(event)));
      if (this.cell) clicked(this.cell);
    };
    const wheel = (event: WheelEvent) => {
      event.preventDefault();
      this.zoom(Math.exp(-clamp(event.deltaY * (event.deltaMode ? 30 : 1), -200, 200) / 400), this.placeOf(event));
    };
    box.addEventListener("wheel", wheel, { passive: false });
    box.onkeydown = (event) => {
      const [arrow, zoom] = [ARROWS[event.key], ZOOMS[event.key]];
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (arrow) this.step(arrow, event.shiftKey ? 10 : 1);
      else if (zoom) this.zoom(zoom);
      else if (event.key === "0") this.fit();
      else if ((event.key === "Enter" || event.key === " ") && this.cell) clicked(this.cell);
      else return;
      event.preventDefault();
    };
    byId("zoom-in").onclick = () => this.zoom(1.4);
    byId("zoom-out").onclick = () => this.zoom(1 / 1.4);
    byId("zoom-fit").onclick = () => this.fit();
    new ResizeObserver(() => this.isFitted && this.fit()).observe(box);
  }

  /** An SVG in an `img` can run no script and load nothing. */
  async show(picture: Picture, svg: BlobPart): Promise<void> {
    const old = this.image.src;
    this.image.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
    // This fails only if a newer picture has taken its place.
    await this.image.decode().catch(() => {});
    URL.revokeObjectURL(old);
    const isOtherBoard = picture.rows !== this.picture?.rows || picture.columns !== this.picture.columns;
    this.picture = picture;
    this.image.hidden = false;
    this.image.classList.remove("stale");
    if (isOtherBoard) this.cell = null;
    if (isOtherBoard || this.isFitted) this.fit();
    else this.place();
  }

  /** Keeps the last picture, faded, while the text cannot run. */
  fade(): boolean {
    this.image.classList.add("stale");
    return this.picture !== null;
  }

  clear(): void {
    [this.picture, this.cell, this.image.hidden, this.cursor.hidden] = [null, null, true, true];
  }

  private fittingScale({ size: [width, height] }: Picture): number {
    return Math.min((this.box.clientWidth - BUTTONS) / width, this.box.clientHeight / height, 1.5);
  }

  private fit(): void {
    if (!this.picture) return;
    this.scale = this.fittingScale(this.picture);
    this.left = (this.box.clientWidth - BUTTONS - this.picture.size[0] * this.scale) / 2;
    this.top = (this.box.clientHeight - this.picture.size[1] * this.scale) / 2;
    this.isFitted = true;
    this.place();
  }

  private zoom(factor: number, at = new DOMPoint(this.box.clientWidth / 2, this.box.clientHeight / 2)): void {
    if (!this.picture) return;
    const old = this.scale;
    this.scale = clamp(old * factor, this.fittingScale(this.picture) / 2, LARGEST_CELL / this.picture.side);
    this.pan((at.x - this.left) * (1 - this.scale / old), (at.y - this.top) * (1 - this.scale / old));
  }

  private pan(across: number, down: number): void {
    [this.left, this.top, this.isFitted] = [this.left + across, this.top + down, false];
    this.place();
  }

  private boxOf({ row, column }: Cell, { corner, side }: Picture): DOMRect {
    const [x, y] = [corner[0] + column * side, corner[1] + row * side];
    return new DOMRect(this.left + x * this.scale, this.top + y * this.scale, side * this.scale, side * this.scale);
  }

  private place(): void {
    if (!this.picture) return;
    const put = (element: HTMLElement, { x, y, width, height }: DOMRect) =>
      Object.assign(element.style, { translate: `${x}px ${y}px`, width: `${width}px`, height: `${height}px` });
    put(this.image, new DOMRect(this.left, this.top, ...this.picture.size.map((length) => length * this.scale)));
    this.cursor.hidden = !this.cell;
    if (this.cell) put(this.cursor, this.boxOf(this.cell, this.picture));
  }

  private placeOf({ clientX, clientY }: MouseEvent): DOMPoint {
    const { x, y } = this.box.getBoundingClientRect();
    return new DOMPoint(clientX - x, clientY - y);
  }

  private cellAt({ x, y }: DOMPoint): Cell | null {
    if (!this.picture) return null;
    const first = this.boxOf({ row: 0, column: 0 }, this.picture);
    const [row, column] = [Math.floor((y - first.y) / first.height), Math.floor((x - first.x) / first.width)];
    return row >= 0 && column >= 0 && row < this.picture.rows && column < this.picture.columns ? { row, column } : null;
  }

  private point(cell: Cell | null): void {
    if (cell?.row === this.cell?.row && cell?.column === this.cell?.column) return;
    this.cell = cell;
    this.place();
    this.pointed();
  }

  private move(event: PointerEvent): void {
    const [now, before] = [this.placeOf(event), this.pointers.get(event.pointerId)];
    if (!before) {
      this.point(this.cellAt(now));
      return;
    }
    this.pointers.set(event.pointerId, now);
    this.travelled += Math.hypot(now.x - before.x, now.y - before.y);
    const other = [...this.pointers.values()].find((pointer) => pointer !== now);
    const gap = ({ x, y }: DOMPoint) => Math.max(1, Math.hypot(x - (other?.x ?? 0), y - (other?.y ?? 0)));
    if (other) this.zoom(gap(now) / gap(before), other);
    else if (this.travelled > SLACK) this.pan(now.x - before.x, now.y - before.y);
  }

  /** Moves the keyboard's cell, and pans to keep it in sight. */
  private step([down, across]: [number, number], distance: number): void {
    if (!this.picture) return;
    const row = this.cell ? clamp(this.cell.row + down * distance, 0, this.picture.rows - 1) : 0;
    const column = this.cell ? clamp(this.cell.column + across * distance, 0, this.picture.columns - 1) : 0;
    this.point({ row, column });
    const { x, y, width } = this.boxOf({ row, column }, this.picture);
    const [right, below] = [
      clamp(x, 0, this.box.clientWidth - width) - x,
      clamp(y, 0, this.box.clientHeight - width) - y,
    ];
    if (right || below) this.pan(right, below);
  }
}
