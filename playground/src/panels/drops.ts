// Files that come in: dropped, picked, or pasted as a blueprint.

import { byId } from "../dom";
import type { Files } from "../engine/messages";
import { reportError } from "../notices";
import { asFile, isBlueprint } from "../state/blueprints";
import { Intake } from "../state/intake";
import type { Workspace } from "../state/workspace";

/** Folders of tools, which can be vast and hold no level. */
const IGNORED = /(^|\/)(\.git|\.godot|\.import|node_modules)(\/|$)/;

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
    await Promise.all(batch.filter(({ name }) => !IGNORED.test(name)).map((inner) => collect(inner, files)));
  }
}

async function dropped(transfer: DataTransfer): Promise<Files> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  const files: Files = new Map(entries.length > 0 ? [] : [...transfer.files].map((file) => [file.name, file]));
  await Promise.all(entries.map((entry) => collect(entry, files)));
  return files;
}

function picked({ files }: HTMLInputElement): Files {
  const named = [...(files ?? [])].map((file) => [file.webkitRelativePath || file.name, file] as const);
  return new Map(named.filter(([path]) => !IGNORED.test(path)));
}

export function setUpDrops(workspace: Workspace): void {
  const intake = new Intake(workspace);
  const offer = async (files: Files | Promise<Files>) => {
    byId("reading").hidden = false;
    try {
      await intake.take(await files);
    } catch (error) {
      reportError(error);
    }
    byId("reading").hidden = true;
  };
  for (const sort of ["file", "folder"]) {
    const picker = byId<HTMLInputElement>(`${sort}-picker`);
    byId(`open-${sort}`).onclick = () => picker.click();
    picker.onchange = () => {
      void offer(picked(picker));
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
    if (!isBlueprint(text) || byId("input").contains(event.target as Node)) return;
    event.preventDefault();
    event.stopPropagation();
    void offer(asFile(text, workspace));
  };
  addEventListener("paste", onPaste, true);
}
