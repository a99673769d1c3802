// Shows a picture of the board, pans and zooms it, and marks cells on it.
//
// It holds the place of the board's cells, and not that of the picture. So the cells stay where they are when a new
// picture has other margins, or a longer key.

import { byId, clamp, make } from "../dom";
import type { Cell, Picture } from "../protocol";

/** The room that the zoom buttons take at the right. */
const BUTTONS = 40;
const MAX_CELL = 160;
/** A small board is enlarged only this much to fit. */
const MAX_FITTING_SCALE = 1.5;
/** With its own crisp edges, a picture that is shrunk would lose some of the lines between its cells. */
const SMOOTH_EDGES = "<style>path { shape-rendering: auto }</style>";

function put(element: HTMLElement, { x, y, width, height }: DOMRect): void {
  Object.assign(element.style, { translate: `${x}px ${y}px`, width: `${width}px`, height: `${height}px` });
}

export class Viewport {
  readonly box = byId("viewport");
  private image = byId<HTMLImageElement>("picture");
  private readonly cursor = byId("cursor");
  private readonly paint = byId("paint");
  picture: Picture | null = null;
  /** Where the corner of the board's first cell is, and the side of a cell, in the pixels of the box. */
  private left = 0;
  private top = 0;
  private side = 1;
  /** The picture is kept fitted until the user moves it. A stroke holds it still, until the box gets another width. */
  private placing: "fitted" | "held" | "moved" = "fitted";
  private boxWidth = 0;
  private pointed: Cell | null = null;
  private painted: Cell[] = [];

  constructor() {
    byId("zoom-in").onclick = () => this.zoom(1.4);
    byId("zoom-out").onclick = () => this.zoom(1 / 1.4);
    byId("zoom-fit").onclick = () => this.fit();
    new ResizeObserver(() => this.resized()).observe(this.box);
  }

  private resized(): void {
    const isLetGo = this.placing === "held" && this.box.clientWidth !== this.boxWidth;
    this.boxWidth = this.box.clientWidth;
    if (isLetGo || this.placing === "fitted") this.fit();
  }

  /** An SVG in an `img` can run no script and load nothing. It is loaded apart, so that it never shows out of place. */
  load(svg: Uint8Array): Promise<HTMLImageElement> {
    const image = Object.assign(new Image(), { id: "picture", alt: "", draggable: false });
    const text = new TextDecoder().decode(svg).replace("</svg>", `${SMOOTH_EDGES}</svg>`);
    // A blob would go to the browser's own process and back.
    image.src = `data:image/svg+xml,${encodeURIComponent(text)}`;
    return new Promise((resolve, reject) => {
      image.onload = () => resolve(image);
      image.onerror = () => reject(new Error("the browser cannot read the picture"));
    });
  }

  show(picture: Picture, image: HTMLImageElement): void {
    this.image.replaceWith(image);
    this.image = image;
    const place = ({ board, window }: Picture) => JSON.stringify([board, window]);
    const isElsewhere = !this.picture || place(picture) !== place(this.picture);
    this.picture = picture;
    if (isElsewhere || this.placing === "fitted") this.fit();
    else this.place();
  }

  clear(): void {
    this.picture = null;
    this.image.hidden = true;
    this.cursor.hidden = true;
    this.paint.replaceChildren();
  }

  holdStill(): void {
    if (this.placing === "fitted") this.placing = "held";
  }

  private fittingScale({ size: [width, height] }: Picture): number {
    return Math.min((this.box.clientWidth - BUTTONS) / width, this.box.clientHeight / height, MAX_FITTING_SCALE);
  }

  fit(): void {
    if (!this.picture) return;
    const { size, corner, side, first } = this.picture;
    const scale = this.fittingScale(this.picture);
    this.side = side * scale;
    this.left = (this.box.clientWidth - BUTTONS - size[0] * scale) / 2 + corner[0] * scale - first.column * this.side;
    this.top = (this.box.clientHeight - size[1] * scale) / 2 + corner[1] * scale - first.row * this.side;
    this.placing = "fitted";
    this.place();
  }

  zoom(factor: number, at = new DOMPoint(this.box.clientWidth / 2, this.box.clientHeight / 2)): void {
    if (!this.picture) return;
    const old = this.side;
    this.side = clamp(old * factor, (this.fittingScale(this.picture) * this.picture.side) / 2, MAX_CELL);
    this.pan((at.x - this.left) * (1 - this.side / old), (at.y - this.top) * (1 - this.side / old));
  }

  pan(across: number, down: number): void {
    this.left += across;
    this.top += down;
    this.placing = "moved";
    this.place();
  }

  /** Pans as little as brings a cell into sight. */
  reveal(cell: Cell): void {
    const { x, y, width } = this.boxOf(cell);
    const across = clamp(x, 0, this.box.clientWidth - width) - x;
    const down = clamp(y, 0, this.box.clientHeight - width) - y;
    if (across || down) this.pan(across, down);
  }

  private boxOf({ row, column }: Cell): DOMRect {
    return new DOMRect(this.left + column * this.side, this.top + row * this.side, this.side, this.side);
  }

  /** The cell under a point, even if that is not in the picture. */
  cellAt({ x, y }: DOMPoint): Cell {
    return { row: Math.floor((y - this.top) / this.side), column: Math.floor((x - this.left) / this.side) };
  }

  /** The cell of the picture that is nearest to `cell`. */
  nearest({ row, column }: Cell): Cell | null {
    if (!this.picture) return null;
    const { first, rows, columns } = this.picture;
    return {
      row: clamp(row, first.row, first.row + rows - 1),
      column: clamp(column, first.column, first.column + columns - 1),
    };
  }

  holds(cell: Cell): boolean {
    return isSameCell(this.nearest(cell), cell);
  }

  markPointed(cell: Cell | null): void {
    this.pointed = cell;
    this.placeMarks();
  }

  /** Marks the cells of strokes that the picture does not show yet. */
  markPainted(cells: Cell[]): void {
    this.painted = cells;
    while (this.paint.children.length > cells.length) this.paint.lastChild?.remove();
    while (this.paint.children.length < cells.length) this.paint.append(make("div", ""));
    this.placeMarks();
  }

  private place(): void {
    if (!this.picture) return;
    const { size, corner, side, first } = this.picture;
    const scale = this.side / side;
    const { x, y } = this.boxOf(first);
    put(this.image, new DOMRect(x - corner[0] * scale, y - corner[1] * scale, size[0] * scale, size[1] * scale));
    this.placeMarks();
  }

  private placeMarks(): void {
    this.cursor.hidden = !this.pointed || !this.holds(this.pointed);
    if (this.pointed) put(this.cursor, this.boxOf(this.pointed));
    for (const [at, cell] of this.painted.entries()) {
      const mark = this.paint.children[at];
      if (mark instanceof HTMLElement) put(mark, this.boxOf(cell));
    }
  }
}

export const isSameCell = (a: Cell | null, b: Cell | null) => a?.row === b?.row && a?.column === b?.column;
