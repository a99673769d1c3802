// The examples, and the user's own scenes. Each of those is stored under a key of its own, so opening one never
// replaces another.

import { del, get, set } from "idb-keyval";
import { toast } from "./dom";
import type { Files } from "./protocol";

export interface Scene {
  id: string;
  name: string;
  text: string;
  input: string;
  /** How many files go with it. They are stored apart. */
  fileCount: number;
}

const OWN = "scene:";
const EXAMPLE = "example:";
const CURRENT = "current-scene";
/** The files of a larger drop, such as a world, are not copied into the browser's storage. */
const MOST_STORED_BYTES = 200e6;

const texts = import.meta.glob<string>("../../scenarios/*.scene", { query: "?raw", import: "default", eager: true });
const inputs = import.meta.glob<string>("../../scenarios/*/1.in", { query: "?raw", import: "default", eager: true });

export const examples: Scene[] = Object.entries(texts).map(([path, text]) => {
  const name = path.slice(path.lastIndexOf("/") + 1, -".scene".length);
  return { id: EXAMPLE + name, name, text, input: inputs[`../../scenarios/${name}/1.in`] ?? "", fileCount: 0 };
});

export const isExample = (scene: Scene) => scene.id.startsWith(EXAMPLE);

/** The browser may refuse all storage, and what it holds may be damaged. */
function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function load(id: string): Scene | undefined {
  const scene = attempt((): Partial<Scene> | null => JSON.parse(localStorage.getItem(id) ?? "null"));
  return typeof scene?.text === "string"
    ? { name: "scene", input: "", fileCount: 0, ...scene, id, text: scene.text }
    : undefined;
}

/** The newest first. */
export function ownScenes(): Scene[] {
  const ids = (attempt(() => Object.keys(localStorage)) ?? []).filter((key) => key.startsWith(OWN));
  return ids
    .sort()
    .reverse()
    .flatMap((id) => load(id) ?? []);
}

export const find = (id: string) => examples.find((example) => example.id === id) ?? load(id);

/** A scene of the user's own, with a name that none of the others has. */
export function create(name: string, text: string, input = ""): Scene {
  const taken = new Set(ownScenes().map((scene) => scene.name));
  let free = name;
  for (let number = 2; taken.has(free); number++) free = `${name} ${number}`;
  return { id: `${OWN}${Date.now()}-${Math.random().toString(36).slice(2)}`, name: free, text, input, fileCount: 0 };
}

/** Another tab may have changed the scene since `before`. Then this tab's version becomes a scene of its own. */
export function isChangedElsewhere(before: Scene): boolean {
  const stored = load(before.id);
  return stored !== undefined && lastSaved.get(before.id) !== undefined && lastSaved.get(before.id) !== stored.text;
}

const lastSaved = new Map<string, string>();

export function save(scene: Scene): void {
  try {
    if (!isExample(scene)) localStorage.setItem(scene.id, JSON.stringify(scene));
    lastSaved.set(scene.id, scene.text);
    for (const storage of [sessionStorage, localStorage]) storage.setItem(CURRENT, scene.id);
  } catch {
    toast("The browser will not store this scene, so download it before you leave.");
  }
}

/** The scene that this tab, or else the last one, had open. */
export function current(): Scene | undefined {
  return find(attempt(() => sessionStorage.getItem(CURRENT) ?? localStorage.getItem(CURRENT)) ?? "");
}

export async function remove(scene: Scene): Promise<void> {
  attempt(() => localStorage.removeItem(scene.id));
  await del(scene.id).catch(() => {});
}

const filesInMemory = new Map<string, Files>();

export async function saveFiles(scene: Scene, files: Files): Promise<void> {
  filesInMemory.set(scene.id, files);
  const fits = [...files.values()].reduce((sum, file) => sum + file.size, 0) <= MOST_STORED_BYTES;
  const isStored =
    fits &&
    (await set(scene.id, files).then(
      () => true,
      () => false,
    ));
  if (!isStored) toast("These files are too large for the browser to keep, so drop them again after a reload.");
}

export async function loadFiles(scene: Scene): Promise<Files> {
  if (scene.fileCount === 0) return new Map();
  return filesInMemory.get(scene.id) ?? (await get<Files>(scene.id).catch(() => undefined)) ?? new Map();
}
