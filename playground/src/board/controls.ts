// The controls above the board: whose board is shown, which part of it, and what its ground shows.

import { byId, setChoices } from "../dom";
import type { Ground, Picture, Report, Sight, Window } from "../protocol";
import type { Workspace } from "../state/workspace";

const GROUNDS: [Ground, string][] = [
  ["covered", "Covered"],
  ["kinds", "By kind"],
  ["counts", "Counts"],
  ["levels", "Levels"],
  ["formula", "A formula…"],
];
/** Starts the value of a field among the grounds. */
const FIELD = ":";

export class Controls {
  private readonly level = byId<HTMLSelectElement>("level");
  private readonly scenario = byId<HTMLSelectElement>("scenario");
  private readonly ground = byId<HTMLSelectElement>("ground");
  private readonly targets = byId<HTMLInputElement>("targets");
  private readonly fromAbove = byId<HTMLInputElement>("from-above");
  private readonly layer = byId<HTMLInputElement>("layer");
  private readonly centre = byId<HTMLInputElement>("centre");
  private readonly formula = byId<HTMLInputElement>("formula");
  private window: Window = "aroundFirstPiece";

  constructor(workspace: Workspace, changed: () => void) {
    // A scenario's name may be empty, so its value has a mark before it.
    this.scenario.onchange = () =>
      workspace.choose({ scenario: this.scenario.value ? this.scenario.value.slice(1) : null });
    this.level.onchange = () => workspace.choose({ level: this.level.value });
    const showGround = () => {
      byId("formula-bar").hidden = this.ground.value !== "formula";
      const formula = this.chosenFormula();
      if (formula === null || formula === workspace.run.result?.job.formula) changed();
      else workspace.choose({ formula });
    };
    this.ground.onchange = showGround;
    byId("formula-bar").onsubmit = (event) => {
      event.preventDefault();
      showGround();
    };
    this.targets.onchange = changed;
    this.fromAbove.onchange = changed;
    this.layer.oninput = () => {
      this.fromAbove.checked = false;
      changed();
    };
    byId("window").onsubmit = (event) => {
      event.preventDefault();
      this.window = { around: this.centre.value };
      changed();
    };
  }

  /** Forgets what was chosen for the scene before. The targets of a search matter most on a board from a file. */
  reset(hasFiles: boolean): void {
    this.centre.value = "";
    this.formula.value = "";
    setChoices(this.ground, GROUNDS, "covered");
    byId("formula-bar").hidden = true;
    this.layer.value = "0";
    this.fromAbove.checked = true;
    this.targets.checked = hasFiles;
    this.window = "aroundFirstPiece";
    this.level.hidden = true;
    this.scenario.hidden = true;
  }

  private chosenFormula(): string | null {
    const { value } = this.ground;
    if (value.startsWith(FIELD)) return value.slice(FIELD.length);
    return value === "formula" ? this.formula.value.trim() || "0" : null;
  }

  sight(): Sight {
    return {
      ground: this.chosenFormula() === null ? (this.ground.value as Ground) : "formula",
      layer: this.fromAbove.checked ? null : this.layer.valueAsNumber,
      window: this.window,
      marksTargets: this.targets.checked,
    };
  }

  /** Gives up a "Go to" that has failed. Returns false if there was none. */
  giveUpGoTo(shown: Picture | null): boolean {
    if (typeof this.window === "string" || !("around" in this.window)) return false;
    this.window = shown ? { from: shown.window } : "aroundFirstPiece";
    return true;
  }

  showBoards({ scenarios, scenario, levels, level, fields }: Report): void {
    const grounds = [...GROUNDS, ...fields.map((name): [string, string] => [FIELD + name, name])];
    const isOffered = grounds.some(([value]) => value === this.ground.value);
    setChoices(this.ground, grounds, isOffered ? this.ground.value : "covered");
    const named = scenarios.map((name): [string, string] => [`:${name}`, name]);
    setChoices(this.scenario, [["", "At the end of the file"], ...named], scenario === null ? "" : `:${scenario}`);
    const choices = levels.map((name): [string, string] => [name, name]);
    setChoices(this.level, choices, level ?? "");
    this.scenario.hidden = scenarios.length === 0;
    this.level.hidden = levels.length === 0;
  }

  showPicture(picture: Picture | null): void {
    byId("board").classList.toggle("empty", !picture);
    byId("layers").hidden = !picture?.layers;
    byId("window").hidden = picture?.isWhole ?? true;
    byId("targets-label").hidden = !picture?.hasTargets;
    if (!picture) return;
    this.layer.max = String(Math.max(0, picture.layers - 1));
    byId("layer-name").textContent = picture.layerName === null ? "all layers" : `layer ${picture.layerName}`;
    byId("whole").textContent = `A part of ${picture.board}`;
    // The window stays where it is, whatever an edit does to the first piece.
    if (!picture.isWhole && this.window === "aroundFirstPiece") this.window = { from: picture.window };
  }
}
