// The menu of scenes, with renaming and deleting.

import { byId } from "../dom";
import { reportError } from "../notices";
import { examples, idOf, isExample } from "../state/examples";
import * as storage from "../state/storage";
import type { Workspace } from "../state/workspace";

const FIRST_EXAMPLE = "example:stealth";
const EMPTY = "kind Lamp reaches diamond 2\ngrid 8x12\n\ncount uncovered\n";

/** Opens the first example if there is no such scene. */
export async function openOrFirst(workspace: Workspace, id?: string | null): Promise<void> {
  const isOpen = id ? await workspace.open(id).catch(reportError) : false;
  if (!isOpen) await workspace.open(FIRST_EXAMPLE);
}

function group(label: string, options: HTMLOptionElement[]): HTMLElement[] {
  const element = Object.assign(document.createElement("optgroup"), { label });
  element.append(...options);
  return options.length > 0 ? [element] : [];
}

function showMenu(menu: HTMLSelectElement, { scene }: Workspace): void {
  const isOwn = !isExample(scene.id);
  const others = storage.ownScenes().filter(({ id }) => id !== scene.id);
  const own = (isOwn ? [scene, ...others] : others).map(({ name, id }) => new Option(name, id));
  const isOfReference = !isOwn && examples.every((example) => idOf(example) !== scene.id);
  const audiences = [...new Set(examples.map((example) => example.audience))];
  const optionsFor = (audience: string) =>
    examples.filter((one) => one.audience === audience).map((one) => new Option(one.title, idOf(one)));
  menu.replaceChildren(
    ...group("Your scenes", own),
    ...group("From the reference", isOfReference ? [new Option(scene.name, scene.id)] : []),
    ...audiences.flatMap((audience) => group(audience, optionsFor(audience))),
  );
  menu.value = scene.id;
  byId("rename").hidden = !isOwn;
  byId("delete").hidden = !isOwn;
}

export function setUpScenes(workspace: Workspace): void {
  const menu = byId<HTMLSelectElement>("scenes");
  let shown = "";
  workspace.on("changed", () => {
    const { id, name } = workspace.scene;
    if (shown !== id + name) showMenu(menu, workspace);
    shown = id + name;
  });
  addEventListener("storage", ({ key }) => key && storage.isOwnKey(key) && showMenu(menu, workspace));
  menu.onchange = () => openOrFirst(workspace, menu.value);
  byId("open-empty").onclick = () => workspace.openNew({ name: "scene", text: EMPTY });
  byId("rename").onclick = () => {
    const name = prompt("Rename this scene", workspace.scene.name)?.trim();
    if (name) workspace.rename(name);
  };
  byId("delete").onclick = async () => {
    if (!confirm(`Delete “${workspace.scene.name}” from this browser?`)) return;
    await storage.remove(workspace.scene.id);
    await openOrFirst(workspace, storage.ownScenes()[0]?.id);
  };
}
