// What goes out: the scene, its picture, and the pieces that it adds in each format of `scene export`.

import type { Board } from "../board/board";
import { button, byId, download, fileName, make } from "../dom";
import { type Answered, Engine } from "../engine/engine";
import { clearNotices, notice, reportError } from "../notices";
import type { ExportFormat } from "../protocol";
import type { Workspace } from "../state/workspace";

/** The ending of the one export that is pasted into its game, and not saved. */
const BLUEPRINT = "txt";

const item = (label: string, action: () => Promise<void>) => button("", () => void action().catch(reportError), label);

/** A download must never take the name of a file that the scene was made from, which it would then replace. */
function freeName({ scene, files }: Workspace, suffix: string, ending: string): string {
  const taken = new Set([...files.keys()].map((path) => fileName(path).toLowerCase()));
  let name = `${scene.name}-${suffix}.${ending}`;
  for (let number = 2; taken.has(name.toLowerCase()); number++) name = `${scene.name}-${suffix}-${number}.${ending}`;
  return name;
}

async function exported(workspace: Workspace, name: string): Promise<Answered<"export">> {
  clearNotices();
  const result = await workspace.result();
  if (!result) throw new Error("Run the scene first.");
  return Engine.once(workspace.files, (engine) => engine.ask({ type: "export", job: result.job, name }));
}

function exportItems(workspace: Workspace, { purpose, endings }: ExportFormat): HTMLElement[] {
  const items = endings.map((ending) =>
    item(`.${ending}`, async () => {
      const name = freeName(workspace, "added", ending);
      const { value: sentence, bytes } = await exported(workspace, name);
      download(name, bytes);
      notice(sentence, "passed");
    }),
  );
  if (endings.includes(BLUEPRINT)) {
    const copy = async () => {
      const { bytes } = await exported(workspace, `blueprint.${BLUEPRINT}`);
      await navigator.clipboard.writeText(new TextDecoder().decode(bytes).trim());
      notice("The blueprint is copied. Paste it in the game.", "passed");
    };
    items.push(item("Copy the blueprint", copy));
  }
  return [make("p", "", `The added pieces, for ${purpose}`), make("div", "row", ...items)];
}

function pictureItems(workspace: Workspace, board: Board): HTMLElement[] {
  const sight = async () => {
    const result = await workspace.result();
    if (!result?.report.hasBoard) throw new Error("There is no board to draw.");
    return board.sight();
  };
  const svg = async () => {
    const request = { type: "draw", sight: await sight(), theme: "light" } as const;
    download(freeName(workspace, "board", "svg"), (await workspace.viewer.ask(request)).bytes);
  };
  const png = async () => {
    const request = { type: "png", sight: await sight() } as const;
    const { value: lacksNames, bytes } = await workspace.viewer.ask(request);
    download(freeName(workspace, "board", "png"), bytes);
    if (lacksNames) notice("Some names are left out, since a PNG's font lacks them. An SVG keeps them.", "warning");
  };
  return [make("p", "", "A picture of the board"), make("div", "row", item(".svg", svg), item(".png", png))];
}

/** `engine` is asked once for the formats, when the menu is first opened. */
export function setUpDownloads(workspace: Workspace, board: Board, engine: Engine): void {
  const exports = make("div", "");
  byId("download-list").append(
    make("p", "", "The scene"),
    make(
      "div",
      "row",
      item(".scene", async () => download(`${workspace.scene.name}.scene`, workspace.scene.text)),
    ),
    ...pictureItems(workspace, board),
    exports,
  );
  const listExports = async () => {
    const { value: formats } = await engine.ask({ type: "exports" });
    if (!exports.firstChild) exports.append(...formats.flatMap((format) => exportItems(workspace, format)));
  };
  byId("downloads").ontoggle = () => exports.firstChild ?? listExports().catch(reportError);
}
