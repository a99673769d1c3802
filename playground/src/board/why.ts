// Says why the cell under the pointer is covered, or why not.

import { byId, coalesced } from "../dom";
import type { Cell } from "../protocol";
import { isSameCell, type Viewport } from "./viewport";

export class Why {
  private readonly text = byId("why");
  private readonly more = byId("why-more");
  private cell: Cell | null = null;
  /** A click holds its cell, so that the pointer can cross the board to scroll the answer. */
  private isHeld = false;
  readonly refresh = coalesced(() => this.explain());

  constructor(
    private readonly viewport: Viewport,
    private readonly ask: (cell: Cell) => Promise<string>,
  ) {
    this.more.onclick = () => this.setWhole(this.more.ariaExpanded !== "true");
    viewport.box.addEventListener("pointerleave", () => this.text.textContent && this.showMoreButton());
  }

  hover(cell: Cell | null): void {
    // The answer stays when the pointer leaves the picture, since it may be on its way to read it.
    if (cell && !this.isHeld) this.point(cell, false);
  }

  pick(cell: Cell | null, isClick: boolean): void {
    const letsGo = this.isHeld && isSameCell(cell, this.cell);
    this.point(cell, isClick && cell !== null && !letsGo);
  }

  private point(cell: Cell | null, isHeld: boolean): void {
    this.cell = cell;
    this.isHeld = isHeld;
    byId("cursor").classList.toggle("held", isHeld);
    this.viewport.markPointed(cell);
    this.refresh();
  }

  private async explain(): Promise<void> {
    const { cell } = this;
    this.text.textContent = cell && this.viewport.holds(cell) ? await this.ask(cell).catch(() => "") : "";
    if (!this.text.textContent) this.setWhole(false);
    this.showMoreButton();
  }

  private showMoreButton(): void {
    this.more.hidden = this.more.ariaExpanded !== "true" && this.text.scrollHeight <= this.text.clientHeight;
  }

  private setWhole(isWhole: boolean): void {
    this.more.ariaExpanded = String(isWhole);
    this.more.textContent = isWhole ? "Less" : "More";
    byId("why-box").classList.toggle("whole", isWhole);
  }
}
