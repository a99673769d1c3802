// Small helpers for the page. All text goes in as text, and never as markup.

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element as T;
}

export function make<K extends keyof HTMLElementTagNameMap>(tag: K, className: string, ...children: (Node | string)[]) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

export function button(className: string, action: () => void, ...children: (Node | string)[]): HTMLButtonElement {
  return Object.assign(make("button", className, ...children), { type: "button", onclick: action });
}

/** Each choice is a value and its label. A list that has not changed is left alone, since it may be open. */
export function setChoices(select: HTMLSelectElement, choices: [string, string][], chosen: string): void {
  const key = JSON.stringify(choices);
  if (select.dataset.choices !== key)
    select.replaceChildren(...choices.map(([value, label]) => new Option(label, value)));
  select.dataset.choices = key;
  select.value = chosen;
}

export const plural = (count: number, noun: string) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

let toastTimer: ReturnType<typeof setTimeout> | undefined;

export function toast(message: string): void {
  const box = byId("toast");
  box.textContent = message.charAt(0).toUpperCase() + message.slice(1);
  box.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => Object.assign(box, { hidden: true }), 3000 + 45 * message.length);
}

export function download(name: string, contents: BlobPart): void {
  const href = URL.createObjectURL(new Blob([contents]));
  Object.assign(make("a", ""), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Runs one job at a time. Calls that come meanwhile are answered by a single further run. */
export function coalesced(job: () => Promise<void>): () => void {
  let state: "idle" | "busy" | "due" = "idle";
  const start = (): void => {
    if (state !== "idle") {
      state = "due";
      return;
    }
    state = "busy";
    void job().finally(() => {
      const isDue = state === "due";
      state = "idle";
      if (isDue) start();
    });
  };
  return start;
}
