// What the browser keeps. A scene lies in localStorage under its id, and its files in IndexedDB under the same key.

import { del, get, update } from "idb-keyval";
import type { Files } from "../engine/messages";
import { notice } from "../notices";
import { BLANK, type Kept, type Scene, uniqueName } from "./scene";

const OWN = "scene:";
const KEPT = "kept:";
const CURRENT = "current-scene";
/** The files of a larger drop, such as a world, are not copied into the browser's storage. */
const MAX_STORED_BYTES = 200e6;

/** The files of each scene that the browser would not store. They last until the page is left. */
const unstoredFiles = new Map<string, Files>();

/** The browser may refuse all storage, and what it holds may be damaged. */
function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function read<T>(key: string): Partial<T> | undefined {
  return attempt(() => JSON.parse(localStorage.getItem(key) ?? "null") ?? undefined);
}

function write(key: string, value: object): boolean {
  try {
    localStorage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    notice("The browser will not store this scene, so download it before you leave.");
    return false;
  }
}

/** Of an example, only an input that the user has tried is stored. */
export const loadFields = (id: string) => read<Scene>(id);

export const saveFields = (id: string, fields: Partial<Scene>) => write(id, fields);

export function load(id: string): Scene | undefined {
  const fields = loadFields(id);
  return typeof fields?.text === "string" ? { ...BLANK, ...fields, id } : undefined;
}

export const isOwnKey = (key: string) => key.startsWith(OWN);

/** The newest first. */
export function ownScenes(): Scene[] {
  const ids = (attempt(() => Object.keys(localStorage)) ?? []).filter(isOwnKey);
  return ids
    .sort()
    .reverse()
    .flatMap((id) => load(id) ?? []);
}

/** A new scene of the user's own, with a name that none of the others has. */
export function create(fields: Pick<Scene, "name" | "text"> & Partial<Scene>): Scene {
  const taken = new Set(ownScenes().map((scene) => scene.name));
  let name = fields.name;
  for (let number = 2; taken.has(name); number++) name = `${fields.name} ${number}`;
  const scene = { ...BLANK, ...fields, id: OWN + uniqueName(), name };
  saveFields(scene.id, scene);
  return scene;
}

export async function remove(id: string): Promise<void> {
  attempt(() => localStorage.removeItem(id));
  saveKept(id, null);
  unstoredFiles.delete(id);
  await del(id).catch(() => {});
}

export function setCurrent(id: string): void {
  attempt(() => sessionStorage.setItem(CURRENT, id));
  attempt(() => localStorage.setItem(CURRENT, id));
}

/** The scene that this tab, or else the last one, had open. */
export const current = () => attempt(() => sessionStorage.getItem(CURRENT) ?? localStorage.getItem(CURRENT));

export function loadKept(id: string): Kept | null {
  const kept = read<Kept>(KEPT + id);
  return Array.isArray(kept?.layouts) ? (kept as Kept) : null;
}

export function saveKept(id: string, kept: Kept | null): void {
  if (kept) write(KEPT + id, kept);
  else attempt(() => localStorage.removeItem(KEPT + id));
}

export const fitsStorage = (files: Files) =>
  [...files.values()].reduce((sum, file) => sum + file.size, 0) <= MAX_STORED_BYTES;

export async function loadFiles({ id, fileCount }: Scene): Promise<Files> {
  const stored = fileCount > 0 ? await get<Files>(id).catch(() => undefined) : undefined;
  return new Map([...(stored ?? []), ...(unstoredFiles.get(id) ?? [])]);
}

/** Changes only these files, so that what another tab has added stays. */
export async function changeFiles(id: string, added: Files, removed: string[] = []): Promise<void> {
  const gone = new Set([...removed, ...added.keys()]);
  const others = (files?: Files) => [...(files ?? [])].filter(([path]) => !gone.has(path));
  const store = (more: Files) =>
    update<Files>(id, (stored) => new Map([...others(stored), ...more])).then(
      () => true,
      () => false,
    );
  unstoredFiles.set(id, new Map(others(unstoredFiles.get(id))));
  if (fitsStorage(added) && (await store(added))) return;
  unstoredFiles.set(id, new Map([...others(unstoredFiles.get(id)), ...added]));
  // An older copy must not stand in for the newer one after a reload.
  await store(new Map());
  if (added.size > 0) notice("The browser will not keep these files, so drop them again after a reload.", "warning");
}
