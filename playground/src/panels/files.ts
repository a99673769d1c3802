// The list of the open scene's files.

import { button, byId, download, fileName, make, plural } from "../dom";
import type { Files } from "../engine/messages";
import { reportError } from "../notices";
import type { Workspace } from "../state/workspace";

const MAX_LISTED = 300;

function size({ size }: Blob): string {
  if (size < 1e3) return `${size} B`;
  return size < 1e6 ? `${Math.round(size / 1e3)} kB` : `${(size / 1e6).toFixed(1)} MB`;
}

function showFiles(workspace: Workspace): void {
  const { files } = workspace;
  const paths = [...files.keys()].sort();
  const remove = (gone: string[]) => () => void workspace.changeFiles(new Map(), gone).catch(reportError);
  const row = (path: string) => {
    const file = files.get(path) ?? new Blob();
    const name = button("link", () => download(fileName(path), file), path);
    name.title = "Download this file";
    const remover = button("", remove([path]), "Remove");
    remover.ariaLabel = `Remove ${path}`;
    return make("li", "", name, make("small", "", size(file)), remover);
  };
  const unlisted = paths.length - MAX_LISTED;
  byId("files").hidden = files.size === 0;
  byId("file-count").textContent = `Files (${files.size.toLocaleString("en")})`;
  byId("file-list").replaceChildren(
    make("ul", "", ...paths.slice(0, MAX_LISTED).map(row)),
    make("p", "", unlisted > 0 ? `${plural(unlisted, "more file")}. ` : "", "Drop a newer file to replace one."),
    ...(paths.length > 1 ? [button("", remove(paths), "Remove all")] : []),
  );
}

export function setUpFiles(workspace: Workspace): void {
  let shown: Files | undefined;
  workspace.on("changed", () => {
    if (shown !== workspace.files) showFiles(workspace);
    shown = workspace.files;
  });
}
