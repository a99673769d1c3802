// The reference beside the editor. Its pages are made from docs/ when the site is built, and loaded on first use.

import type { Page } from "../../generate/types";
import { byId, setChoices } from "../dom";
import { reportError } from "../notices";
import type { Workspace } from "../state/workspace";

const FIRST_PAGE = "language";

/** Where the reference covers the editor, as styles/layout.css has it. */
const narrow = matchMedia("(max-width: 1000px), (max-height: 560px)");

export function setUpReference(workspace: Workspace): void {
  const panel = byId("reference");
  const toggle = byId("show-reference");
  const menu = byId<HTMLSelectElement>("pages");
  const article = byId("page");
  let pages: Page[] = [];

  const showPage = (name: string, anchor?: string) => {
    const page = pages.find((one) => one.name === name);
    if (!page) return;
    const choices = pages.map((one): [string, string] => [one.name, one.title]);
    setChoices(menu, choices, name);
    // This markup is the site's own, and holds no text of a user's.
    article.innerHTML = page.html;
    article.scrollTop = document.getElementById(`doc-${anchor}`)?.offsetTop ?? 0;
  };

  const setOpen = async (isOpen: boolean) => {
    panel.hidden = !isOpen;
    toggle.ariaExpanded = String(isOpen);
    if (!isOpen || pages.length > 0) return;
    pages = (await import("virtual:reference")).default.pages;
    showPage(FIRST_PAGE);
  };

  toggle.onclick = () => setOpen(Boolean(panel.hidden)).catch(reportError);
  byId("close-reference").onclick = () => setOpen(false);
  menu.onchange = () => showPage(menu.value);
  article.onclick = (event) => {
    const target = (event.target as HTMLElement).closest<HTMLElement>("[data-page], [data-example]");
    if (!target) return;
    event.preventDefault();
    const { page, anchor, example } = target.dataset;
    if (page) showPage(page, anchor);
    if (example) workspace.open(`example:${example}`).catch(reportError);
    if (example && narrow.matches) void setOpen(false);
  };
}
