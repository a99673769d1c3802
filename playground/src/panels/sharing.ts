// Copies a link to the open scene, and opens the scene in the page's address.

import { byId } from "../dom";
import { notice, reportError, toast } from "../notices";
import { isPasted } from "../state/blueprints";
import { examples, idOf } from "../state/examples";
import { fromFragment, toFragment } from "../state/link";
import * as storage from "../state/storage";
import type { Workspace } from "../state/workspace";

async function copyLink({ scene, files, run }: Workspace): Promise<void> {
  const blueprints: Record<string, string> = {};
  for (const [path, file] of files) if (isPasted(path)) blueprints[path] = await file.text();
  // A kept layout goes along as text, since the receiver's search would find another.
  const text = (run.phase === "kept" && run.result.report.textWithLayouts) || scene.text;
  const link = location.origin + location.pathname + (await toFragment({ text, input: scene.input, blueprints }));
  const lacksFiles = files.size > Object.keys(blueprints).length;
  const note = lacksFiles ? " It holds the scene, but not its files." : "";
  if (!navigator.clipboard) {
    prompt(`Copy this link.${note}`, link);
    return;
  }
  await navigator.clipboard.writeText(link);
  toast(`The link is copied.${note}`);
}

/** A scene that is known already, and has no files that could differ from the sender's. */
function twinOf(text: string, input: string): string | undefined {
  const stored = examples.map((example) => ({
    id: idOf(example),
    text: example.text,
    input: storage.loadFields(idOf(example))?.input ?? example.input,
    fileCount: 0,
  }));
  const known = [...stored, ...storage.ownScenes()];
  return known.find((scene) => scene.text === text && scene.input === input && scene.fileCount === 0)?.id;
}

/** Returns false if the address holds no scene. The fragment is then dropped, so that a reload keeps any edits. */
export async function openLink(workspace: Workspace): Promise<boolean> {
  const shared = await fromFragment(location.hash).catch((error: Error) => notice(error.message));
  history.replaceState(null, "", location.pathname + location.search);
  if (!shared) return false;
  const { text, input } = shared;
  const files = new Map(Object.entries(shared.blueprints).map(([path, blueprint]) => [path, new Blob([blueprint])]));
  const twin = files.size === 0 ? twinOf(text, input) : undefined;
  if (twin) await workspace.open(twin);
  else await workspace.openNew({ name: "From a link", text, input }, files);
  return true;
}

export function setUpSharing(workspace: Workspace): void {
  byId("share").onclick = () => copyLink(workspace).catch(reportError);
  addEventListener("hashchange", () => void openLink(workspace));
}
