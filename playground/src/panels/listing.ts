// Lays a report out: what the scene printed, its verdicts and its failures.

import { button, make, plural } from "../dom";
import type { Answer, Entry, Fix, Group, Job, Message, Range, Report } from "../protocol";

const LEADS = { error: "Error", failure: "Failed", warning: "Warning" };

type Choice = Pick<Job, "scenario" | "level">;

export interface Actions {
  reveal(range: Range): void;
  replace(range: Range, text: string): void;
  choose(choice: Partial<Choice>): void;
}

export function messagesOf(entries: Entry[]): Message[] {
  return entries.flatMap((entry) => {
    if (entry.type === "answer") return [];
    return entry.type === "message" ? [entry] : messagesOf(entry.entries);
  });
}

function answer({ text, linesLeftOut, range }: Answer, actions: Actions): HTMLElement {
  const place = range ? button("link", () => actions.reveal(range), `line ${range.start.line + 1}`) : make("span", "");
  const rest = linesLeftOut > 0 ? [make("p", "faint", `${plural(linesLeftOut, "more line")} left out`)] : [];
  return make("div", "answer", place, make("div", "", make("pre", "", text), ...rest));
}

function message({ severity, title, details, range, fix }: Message, actions: Actions): HTMLElement {
  const heading = `${LEADS[severity]}: ${title}`;
  const box = make("div", "diagnostic");
  box.dataset.state = severity;
  box.append(range ? button("link", () => actions.reveal(range), heading) : make("div", "", heading));
  if (fix) box.append(button("fix", () => actions.replace(fix.range, fix.text), fixLabel(fix)));
  box.append(make("pre", "", details));
  return box;
}

export const fixLabel = ({ text }: Fix) => (text.trim() ? `Change to ${text.trim()}` : "Take it out");

function group({ name, faults, expectations, entries }: Group, choice: Partial<Choice>, actions: Actions): HTMLElement {
  const heading = button("link", () => actions.choose(choice), name);
  heading.title = "Show its board";
  const box = make("div", "scenario" in choice && choice.scenario !== null ? "group scenario" : "group level");
  box.append(heading, make("div", "", ...elements(entries, choice, actions)));
  box.dataset.state = faults > 0 ? "failure" : expectations > 0 ? "passed" : "";
  return box;
}

/** `outer` chooses the board of the group that holds the entries. */
function elements(entries: Entry[], outer: Partial<Choice>, actions: Actions): HTMLElement[] {
  return entries.map((entry) => {
    switch (entry.type) {
      case "answer":
        return answer(entry, actions);
      case "message":
        return message(entry, actions);
      case "scenario":
        return group(entry, { ...outer, scenario: entry.name }, actions);
      default:
        return group(entry, { level: entry.name, scenario: null }, actions);
    }
  });
}

export function listing({ entries, leftOut }: Report, actions: Actions): HTMLElement[] {
  const listed = elements(entries, {}, actions);
  if (leftOut > 0) {
    const count = leftOut.toLocaleString("en");
    listed.push(make("p", "faint", `${count} more answers, warnings and scenarios are left out.`));
  }
  return listed.length > 0 ? listed : [make("p", "faint", "Nothing was printed. Ask with count, list, show or why.")];
}
