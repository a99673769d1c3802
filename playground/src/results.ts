// The answers' panel: what the scene printed, its verdicts and its failures.

import { button, byId, make, plural } from "./dom";
import type { Diagnostic, Range, Report } from "./protocol";

type State = "running" | "searching" | "stopped" | "passed" | "failure" | "error";

const LEADS = { error: "Error", failure: "Failed", warning: "Warning" };

export interface Actions {
  reveal(range: Range): void;
  showScenario(name: string): void;
}

export function showStatus(state: State, text: string): void {
  Object.assign(byId("status"), { textContent: text }).dataset.state = state;
  byId("stop").hidden = state !== "running" && state !== "searching";
  byId("again").hidden = state !== "stopped";
}

export function showVerdict({ errors, failures, expectations }: Report): void {
  if (errors > 0) showStatus("error", plural(errors, "error"));
  else if (failures > 0)
    showStatus("failure", `${failures.toLocaleString("en")} of ${plural(expectations, "expectation")} failed`);
  else showStatus("passed", expectations > 0 ? `${plural(expectations, "expectation")} held` : "Done");
}

export function showMessage(message: string): void {
  byId("listing").replaceChildren(make("p", "", message));
}

function diagnostic({ severity, message, text, range }: Diagnostic, actions: Actions): HTMLElement {
  const title = `${LEADS[severity]}: ${message}`;
  const heading = range ? button("link", () => actions.reveal(range), title) : make("div", "", title);
  // The first line of the text is the message again.
  const box = make("div", "diagnostic", heading, make("pre", "", text.slice(text.indexOf("\n") + 1).trimEnd()));
  box.dataset.state = severity;
  return box;
}

export function showListing({ entries, leftOut }: Report, actions: Actions): void {
  const top = document.createDocumentFragment();
  let parent: ParentNode = top;
  for (const entry of entries) {
    if (entry.type === "answer") {
      const { range } = entry;
      const place = range ? button("link", () => actions.reveal(range), `line ${range[0].line}`) : make("span", "");
      parent.append(make("div", "answer", place, make("pre", "", entry.text)));
    } else if (entry.type === "diagnostic") {
      parent.append(diagnostic(entry, actions));
    } else if (entry.type === "scenario") {
      const [heading, body] = [button("link", () => actions.showScenario(entry.name), entry.name), make("div", "")];
      const scenario = make("div", "scenario", Object.assign(heading, { title: "Show this scenario's board" }), body);
      scenario.dataset.state = entry.faults > 0 ? "failure" : entry.expectations > 0 ? "passed" : "";
      top.append(scenario);
      parent = body;
    } else {
      parent = top;
    }
  }
  if (leftOut > 0)
    top.append(make("p", "faint", `${leftOut.toLocaleString("en")} more answers and messages are left out.`));
  if (!top.firstChild) top.append(make("p", "faint", "Nothing was printed. Ask with count, list, show or why."));
  const listing = byId("listing");
  listing.replaceChildren(top);
  const fault = listing.querySelector<HTMLElement>(".diagnostic:not([data-state=warning])");
  if (fault) listing.scrollTop = fault.offsetTop - 36;
}
