// Messages to the user that are no answers of the scene.

import { button, byId, make } from "./dom";
import { Cancelled } from "./engine/engine";

const MAX_NOTICES = 3;

let toastTimer: ReturnType<typeof setTimeout> | undefined;

function asSentence(text: string): string {
  // A message may start with a file's name, whose letter case matters.
  const capitalised = /^[a-z]+[ :]/.test(text) ? text.charAt(0).toUpperCase() + text.slice(1) : text;
  return /[.?!]$/.test(capitalised) ? capitalised : `${capitalised}.`;
}

/** Shows a short message that fades. */
export function toast(message: string): void {
  const box = byId("toast");
  box.textContent = asSentence(message);
  box.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => Object.assign(box, { hidden: true }), 3000 + 45 * message.length);
}

/** Shows a message that stays until it is closed. */
export function notice(message: string, tone: "error" | "warning" | "passed" = "error"): void {
  const list = byId("notices");
  const text = asSentence(message);
  if ([...list.querySelectorAll("p")].some((shown) => shown.textContent === text)) return;
  const close = button("", () => box.remove(), "Close");
  const box = make("div", "notice", make("p", "", text), close);
  box.dataset.state = tone;
  list.append(box);
  if (list.children.length > MAX_NOTICES) list.firstElementChild?.remove();
}

export function clearNotices(): void {
  byId("notices").replaceChildren();
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

export function reportError(error: unknown): void {
  if (!(error instanceof Cancelled)) notice(messageOf(error));
}
