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

export const fileName = (path: string) => path.slice(path.lastIndexOf("/") + 1);

export const clamp = (value: number, low: number, high: number) => Math.max(low, Math.min(high, value));

/** Closes each menu on Escape, and on a click anywhere but on its own title. */
export function setUpMenus(): void {
  for (const menu of document.querySelectorAll<HTMLDetailsElement>("details.menu")) {
    addEventListener("click", ({ target }) => menu.firstElementChild !== target && menu.removeAttribute("open"));
    addEventListener("keydown", ({ key }) => key === "Escape" && menu.removeAttribute("open"));
  }
}
