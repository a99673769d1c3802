// Takes dropped files in. The library decides whether they join the open scene or start new ones.

import { plural } from "../dom";
import { Engine } from "../engine/engine";
import type { Files } from "../engine/messages";
import { clearNotices, notice, toast } from "../notices";
import type { Intake as Decision, Filing } from "../protocol";
import { fitsStorage } from "./storage";
import type { Workspace } from "./workspace";

/** A browser reads a picked file from the disk each time, and fails once that file has changed. */
async function copied(files: Files): Promise<Files> {
  if (!fitsStorage(files)) return files;
  const copies: Files = new Map();
  for (const [path, file] of files) copies.set(path, new Blob([await file.arrayBuffer()]));
  return copies;
}

function filed(filings: Filing[], dropped: Files): Files {
  return new Map(filings.map((filing) => [filing.path, dropped.get(filing.dropped) ?? new Blob()]));
}

export class Intake {
  /** The files of the last drop, if it was refused. The next may bring what they lacked, such as a tileset. */
  private refused: Files = new Map();

  constructor(private readonly workspace: Workspace) {}

  async take(picked: Files): Promise<void> {
    clearNotices();
    let dropped = await copied(picked);
    const { visit } = this.workspace;
    let decision: Decision;
    try {
      decision = await this.decide(dropped);
    } catch (error) {
      const together = new Map([...this.refused, ...dropped]);
      const second = together.size > dropped.size ? await this.decide(together).catch(() => null) : null;
      if (!second || !takesAll(second, dropped)) {
        this.refused = together;
        throw error;
      }
      [decision, dropped] = [second, together];
    }
    this.refused = new Map();
    if (decision.scenes.length === 0 && this.workspace.visit !== visit) return this.take(dropped);
    await this.carryOut(decision, dropped);
  }

  private async decide(dropped: Files): Promise<Decision> {
    const { scene, files: own } = this.workspace;
    const below = (folder: string, files: Files) => [...files].map(([path, file]) => [folder + path, file] as const);
    const { value } = await Engine.once(new Map([...below("own/", own), ...below("dropped/", dropped)]), (engine) =>
      engine.ask({
        type: "intake",
        text: scene.text,
        input: scene.input,
        own: [...own.keys()],
        dropped: [...dropped.keys()],
      }),
    );
    return value;
  }

  private async carryOut({ scenes: [first, ...others], joined, remarks }: Decision, dropped: Files): Promise<void> {
    const { workspace } = this;
    for (const { name, text, files } of others) await workspace.store({ name, text }, filed(files, dropped));
    if (first) {
      await workspace.openNew({ name: first.name, text: first.text }, filed(first.files, dropped));
    } else {
      const verb = joined.every(({ path }) => workspace.files.has(path)) ? "Replaced" : "Added";
      await workspace.changeFiles(filed(joined, dropped));
      toast(`${verb} ${joined.length === 1 ? joined[0]?.path : plural(joined.length, "file")}`);
    }
    for (const remark of remarks) notice(remark, "warning");
  }
}

/** Whether each of the files has a place in what was decided. */
function takesAll({ scenes, joined }: Decision, files: Files): boolean {
  const taken = new Set([...joined, ...scenes.flatMap((scene) => scene.files)].map((filing) => filing.dropped));
  return [...files.keys()].every((path) => taken.has(path));
}
