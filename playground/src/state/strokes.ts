// Turns strokes on the board into edits of the text, one after another. A stroke made during a run waits for that run.

import { Cancelled } from "../engine/engine";
import { toast } from "../notices";
import type { Sight, Stroke } from "../protocol";
import type { Workspace } from "./workspace";

export class Strokes {
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly workspace: Workspace) {}

  /** Tells whether the text has changed, or fails with the reason why it could not. */
  add(sight: Sight, stroke: Stroke): Promise<boolean> {
    const { visit } = this.workspace;
    const applied = this.queue.then(() => this.apply(sight, stroke, visit));
    this.queue = applied.catch(() => {});
    return applied;
  }

  private async apply(sight: Sight, stroke: Stroke, visit: number): Promise<boolean> {
    const { workspace } = this;
    for (;;) {
      const result = await workspace.result();
      if (workspace.visit !== visit) return false;
      if (!result?.report.hasBoard) throw new Error("The text as it stands leaves no board to draw on.");
      const reply = await workspace.viewer.ask({ type: "edit", sight, stroke }).catch((error: unknown) => {
        if (!(error instanceof Cancelled)) throw error;
      });
      // The reply is a whole text, so it must not replace one that was typed meanwhile.
      if (!reply || workspace.run.result?.job.text !== result.job.text) continue;
      const { text, remark } = reply.value;
      if (text === result.job.text) return false;
      // The edit would start the search afresh, and so lose the layout.
      if (workspace.run.phase === "kept" && workspace.writeLayout()) {
        toast("The kept layout is now written into the text.");
        continue;
      }
      if (remark) toast(remark);
      workspace.edit({ text });
      return true;
    }
  }
}
