// The box for what a scene reads.

import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { byId, clamp } from "../dom";
import type { Message } from "../protocol";
import { findExample } from "../state/examples";
import type { Workspace } from "../state/workspace";
import { basics, mark, setMarks, setText } from "./common";

const MIN_HEIGHT = 44;
const KEY_STEPS: Record<string, number> = { ArrowUp: 24, ArrowDown: -24 };

/** Dragging the grip, or the arrow keys on it, make the box below it taller or shorter. */
function setUpGrip(grip: HTMLElement, box: HTMLElement): void {
  const resize = (height: number) => {
    box.style.height = `${clamp(height, MIN_HEIGHT, innerHeight * 0.6)}px`;
  };
  grip.onpointerdown = (down) => {
    const height = box.offsetHeight;
    grip.setPointerCapture(down.pointerId);
    grip.onpointermove = (move) => resize(height + down.clientY - move.clientY);
  };
  grip.onlostpointercapture = () => {
    grip.onpointermove = null;
  };
  grip.onkeydown = (event) => {
    const step = KEY_STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    resize(box.offsetHeight + step);
  };
}

export class InputBox {
  private readonly view = new EditorView({ parent: byId("input") });

  constructor(workspace: Workspace) {
    const extensions = basics("The input of the scene", (input) => workspace.edit({ input }));
    const reset = byId("reset-input");
    workspace.on("opened", () => this.view.setState(EditorState.create({ doc: workspace.scene.input, extensions })));
    workspace.on("changed", async () => {
      setText(this.view, workspace.scene.input);
      const example = await findExample(workspace.scene.id);
      reset.hidden = !example || example.input === workspace.scene.input;
      reset.onclick = () => workspace.edit({ input: example?.input ?? "" });
    });
    workspace.on("ran", () => {
      const report = workspace.run.result?.report;
      // A text that cannot run says nothing sure about its input.
      if (report) byId("input-box").hidden = !report.readsInput && (report.hasRun || !workspace.scene.input);
    });
    setUpGrip(byId("input-grip"), byId("input"));
  }

  showMessages(messages: Message[]): void {
    const { state } = this.view;
    const marks = messages.flatMap((one) => (one.inputRange ? [mark(state.doc, one.inputRange, one)] : []));
    setMarks(this.view, marks);
  }
}
