// Files that come in: dropped, picked, or pasted as a blueprint.

import { byId, toast } from "./dom";
import type { Files } from "./protocol";

/** What can be imported, the likeliest first. A tileset, a template or an image only goes with one of these. */
const ENDINGS = ["litematic", "schem", "schematic", "ldtk", "tmx", "tmj", "mca", "bp", "csv", "tsv", "txt", "json"];
/** A version digit, and then zlib data in base64. */
const BLUEPRINT = /^0e[A-Za-z0-9+/\s]{20,}={0,2}$/;

/** The paths that a scene could start from: the one folder that holds everything, and then the likeliest file. */
export function candidates(files: Files): string[] {
  const paths = [...files.keys()].sort();
  const folder = paths[0]?.split("/")[0] ?? "";
  const file = ENDINGS.flatMap((ending) => paths.filter((path) => path.toLowerCase().endsWith(`.${ending}`)))[0];
  const isFolder = paths.every((path) => path.startsWith(`${folder}/`));
  return [isFolder ? folder : [], file ?? (isFolder ? [] : paths.slice(0, 1))].flat();
}

async function collect(entry: FileSystemEntry, files: Files): Promise<void> {
  if (entry.isFile) {
    files.set(
      entry.fullPath.slice(1),
      await new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends)),
    );
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const next = () => new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
  for (let batch = await next(); batch.length > 0; batch = await next()) {
    await Promise.all(batch.filter(({ name }) => name !== ".git").map((inner) => collect(inner, files)));
  }
}

async function dropped(transfer: DataTransfer): Promise<Files> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  const files: Files = new Map(entries.length > 0 ? [] : [...transfer.files].map((file) => [file.name, file]));
  await Promise.all(entries.map((entry) => collect(entry, files)));
  return files;
}

export function listenForFiles(take: (files: Files) => Promise<void>): void {
  const offer = (files: Files | Promise<Files>) =>
    Promise.resolve(files)
      .then(take)
      .catch((error: Error) => toast(error.message));
  for (const [opener, id] of [
    ["open-files", "file-picker"],
    ["open-folder", "folder-picker"],
  ] as const) {
    const picker = byId<HTMLInputElement>(id);
    byId(opener).onclick = () => picker.click();
    picker.onchange = () => {
      void offer(new Map([...(picker.files ?? [])].map((file) => [file.webkitRelativePath || file.name, file])));
      picker.value = "";
    };
  }
  // These listen on the way down, so that the editor does not take a file or a blueprint for text.
  const onDrag = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    byId("drop").hidden = event.type !== "dragover";
    if (event.type === "drop") void offer(dropped(event.dataTransfer));
  };
  for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, onDrag, true);
  const onPaste = (event: ClipboardEvent) => {
    const text = event.clipboardData?.getData("text/plain").trim() ?? "";
    if (!BLUEPRINT.test(text) || event.target === byId("input")) return;
    event.preventDefault();
    event.stopPropagation();
    void offer(new Map([["blueprint.txt", new Blob([text])]]));
  };
  addEventListener("paste", onPaste, true);
}
