// The tools for the board. The first only looks, and is chosen whenever a scene is opened.

import { button, byId, make } from "../dom";
import type { Brush, Tool } from "../protocol";

interface Entry {
  name: string;
  character: string | null;
  tool: Tool | null;
  title?: string;
}

const EAST = "2";

const LOOK: Entry = {
  name: "Look",
  character: "?",
  tool: null,
  title: "Point at a cell to see why. Click to hold it, and drag to pan",
};

const FIXED: Entry[] = [
  LOOK,
  {
    name: "Erase",
    character: "×",
    tool: { type: "erase" },
    title: "Take away a piece, or else a wall, or else a zone",
  },
  { name: "Turn", character: "↻", tool: { type: "turn" }, title: "Turn a piece a quarter clockwise" },
];

const keyOf = ({ tool }: Entry) => JSON.stringify(tool);

export class Palette {
  private readonly list = byId("tools");
  private readonly facing = byId<HTMLSelectElement>("facing");
  private entries: Entry[] = [];
  private chosen: Entry | undefined;

  /** `null` if a click only looks. */
  get tool(): Tool | null {
    const tool = this.chosen?.tool ?? null;
    return tool?.type === "piece" ? { ...tool, facing: Number(this.facing.value) } : tool;
  }

  reset(): void {
    this.choose(undefined);
    this.show([], false);
  }

  /** The levels of an `import each` share one text, so they get a note in place of the tools that draw. */
  show(brushes: Brush[], isOneOfManyLevels: boolean): void {
    const entries = isOneOfManyLevels ? [LOOK] : [...FIXED, ...brushes];
    byId("no-drawing").hidden = !isOneOfManyLevels;
    this.facing.hidden = isOneOfManyLevels;
    if (JSON.stringify(entries) === JSON.stringify(this.entries)) return;
    this.entries = entries;
    this.list.replaceChildren(...entries.map((entry) => this.button(entry)));
    const { chosen } = this;
    this.chosen = chosen && entries.find((entry) => keyOf(entry) === keyOf(chosen));
    this.showChoice();
  }

  private button(entry: Entry): HTMLElement {
    const character = make("span", "character", entry.character ?? "");
    character.ariaHidden = "true";
    const name = entry.name || `Legend ${entry.character}`;
    const element = button("", () => this.choose(entry), character, make("span", "", name));
    element.title = entry.title ?? name;
    return element;
  }

  private choose(entry: Entry | undefined): void {
    this.chosen = entry;
    this.facing.value = EAST;
    this.showChoice();
  }

  private showChoice(): void {
    const chosen = this.chosen ? this.entries.indexOf(this.chosen) : 0;
    for (const [at, element] of [...this.list.children].entries()) element.ariaPressed = String(at === chosen);
    this.facing.disabled = this.tool?.type !== "piece";
    byId("viewport").classList.toggle("painting", this.tool !== null);
  }
}
