// The answers' panel, with the state of the run and its buttons.

import { byId, make, plural } from "../dom";
import type { Editor } from "../editor/editor";
import type { InputBox } from "../editor/input";
import type { Report } from "../protocol";
import { QUIET, type Result, type Run } from "../state/runner";
import type { Workspace } from "../state/workspace";
import { type Actions, listing, messagesOf } from "./listing";

function verdict({ errors, failures, expectations, warnings }: Report): [state: string, text: string] {
  if (errors > 0) return ["error", plural(errors, "error")];
  if (failures > 0)
    return ["failure", `${failures.toLocaleString("en")} of ${plural(expectations, "expectation")} failed`];
  const held = expectations > 0 ? `${plural(expectations, "expectation")} held` : "Done";
  return warnings > 0 ? ["warning", `${held}, with ${plural(warnings, "warning")}`] : ["passed", held];
}

function status(run: Run): [state: string, text: string] {
  switch (run.phase) {
    case "running":
      return ["running", "Running…"];
    case "searching":
      return ["searching", "Searching; this is the best so far"];
    case "kept":
      return ["stopped", "Stopped; the best so far is kept"];
    case "stopped":
      return ["stopped", "Stopped"];
    case "broken":
      return ["error", "Could not run"];
    case "done":
      return verdict(run.result.report);
  }
}

export class Results {
  private readonly list = byId("listing");
  private shown: Result | undefined;
  private quietTimer: ReturnType<typeof setTimeout> | undefined;
  private readonly actions: Actions;

  constructor(
    private readonly workspace: Workspace,
    private readonly editor: Editor,
    private readonly input: InputBox,
  ) {
    // A range means something only in the text that it was reported for.
    const isCurrent = () => this.shown === workspace.run.result;
    this.actions = {
      reveal: (range) => isCurrent() && editor.reveal(range),
      replace: (range, text) => isCurrent() && editor.replace(range, text),
      choose: (choice) => workspace.choose(choice),
    };
    workspace.on("opened", () => this.showNothing(""));
    workspace.on("changed", () => {
      byId("earlier-layout").hidden = !workspace.hasEarlierLayout;
    });
    workspace.on("ran", () => this.ran());
    byId("stop").onclick = () => workspace.stop();
    byId("again").onclick = () => workspace.runAgain();
    byId("write-layout").onclick = () => workspace.writeLayout();
    byId("go-back").onclick = () => workspace.goBackToLayout();
    byId("discard").onclick = () => workspace.discardLayout();
  }

  private ran(): void {
    const { run } = this.workspace;
    byId("results").dataset.phase = run.phase;
    if (run.phase === "running" && this.shown) {
      this.quietTimer ??= setTimeout(() => this.show(), QUIET);
    } else {
      this.show();
    }
  }

  private show(): void {
    clearTimeout(this.quietTimer);
    this.quietTimer = undefined;
    const { run } = this.workspace;
    const [state, text] = status(run);
    Object.assign(byId("status"), { textContent: text }).dataset.state = state;
    byId("stop").hidden = run.phase !== "running" && run.phase !== "searching";
    byId("again").hidden = !["kept", "stopped", "broken"].includes(run.phase);
    byId("again").textContent = run.phase === "kept" ? "Search again" : "Run again";
    byId("write-layout").hidden = run.phase === "searching" || !run.result?.report.textWithLayouts;
    this.setStale(run.phase === "running" && this.shown !== undefined);
    if (run.result) this.showResult(run.result);
    else if (run.phase === "broken") this.showNothing(run.message);
    else if (run.phase === "stopped") this.showNothing("The run was stopped before it had any answers.");
    else this.showMessagesInPlace();
  }

  private setStale(isStale: boolean): void {
    this.list.inert = isStale;
    byId("stale-answers").hidden = !isStale;
  }

  private showMessagesInPlace(report?: Report): void {
    const messages = messagesOf(report?.entries ?? []);
    this.editor.showMessages(messages);
    this.input.showMessages(messages);
  }

  private showNothing(reason: string): void {
    this.shown = undefined;
    this.list.replaceChildren(make("p", "", reason));
    this.showMessagesInPlace();
  }

  private showResult(result: Result): void {
    const isListed = this.shown === result;
    this.shown = result;
    if (isListed) return;
    this.showMessagesInPlace(result.report);
    this.list.replaceChildren(...listing(result.report, this.actions));
    const fault = this.list.querySelector<HTMLElement>(".diagnostic:not([data-state=warning])");
    if (fault) this.list.scrollTop = fault.offsetTop - 56;
  }
}
