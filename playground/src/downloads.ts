// What goes out: the scene, its picture, and the pieces that it adds in each format of `scene export`.

import type { Board } from "./board";
import { button, byId, download, make, toast } from "./dom";
import { type Engine, unlessCancelled } from "./engine";
import type { Job } from "./protocol";

export interface Offer {
  engine: Engine;
  board: Board;
  /** What the files are called, without an ending. */
  name(): string;
  text(): string;
  /** What gives the result that is shown, once there is one. */
  job(): Job | null;
  endSearch(): Promise<void>;
}

const EXPORTS = [
  ["csv", "Sheet"],
  ["tsv", "Sheet"],
  ["litematic", "Litematica overlay"],
  ["schem", "WorldEdit schematic"],
  ["mcfunction", "Minecraft commands"],
  ["txt", "Factorio blueprint"],
] as const;

function needed<T>(value: T | null, message: string): T {
  if (value === null) throw new Error(message);
  return value;
}

export function offerDownloads(offer: Offer): void {
  const item = (label: string, action: () => Promise<void>) =>
    button("", () => void offer.endSearch().then(action).catch(unlessCancelled(toast)), label);
  const drawnBoard = () => needed(offer.board.hasPicture ? offer.board : null, "There is no board to draw.");
  const exported = (ending: string) =>
    offer.engine.ask("export", {
      job: needed(offer.job(), "Wait until the scene has run."),
      name: `${offer.name()}.${ending}`,
    });
  byId("downloads").append(
    item("Scene (.scene)", async () => download(`${offer.name()}.scene`, offer.text())),
    item("Picture (.svg)", async () => download(`${offer.name()}.svg`, (await drawnBoard().picture(false)).bytes)),
    item("Picture (.png)", async () => {
      drawnBoard();
      const { value: lacksNames, bytes } = await offer.engine.ask("png", {});
      download(`${offer.name()}.png`, bytes);
      if (lacksNames)
        toast("Some names are left out, since the font of a PNG lacks their characters. An SVG keeps them.");
    }),
    make("p", "", "The pieces that the scene adds"),
    ...EXPORTS.map(([ending, label]) =>
      item(`${label} (.${ending})`, async () => {
        const { value: sentence, bytes } = await exported(ending);
        download(`${offer.name()}.${ending}`, bytes);
        toast(`Wrote ${sentence}.`);
      }),
    ),
    item("Copy the blueprint", async () => {
      await navigator.clipboard.writeText(new TextDecoder().decode((await exported("txt")).bytes).trim());
      toast("The blueprint is copied. Paste it in the game.");
    }),
  );
}
