// The editor for the text of the scene, which is the one truth: a stroke on the board only changes this.

import { indentWithTab, isolateHistory, redo, redoDepth, undo, undoDepth } from "@codemirror/commands";
import type { Diagnostic } from "@codemirror/lint";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { byId } from "../dom";
import { toast } from "../notices";
import { fixLabel } from "../panels/listing";
import type { Fix, Message, Range } from "../protocol";
import type { Workspace } from "../state/workspace";
import { colouring } from "./colours";
import { basics, mark, offsetsOf, setMarks, setText } from "./common";
import { completion, hover } from "./help";
import { indentation } from "./indentation";
import type { Language } from "./language";

export class Editor {
  private readonly view = new EditorView({ parent: byId("editor") });

  constructor(
    workspace: Workspace,
    private readonly language: Language,
  ) {
    const format = () => {
      void this.format();
      return true;
    };
    const extensions: Extension = [
      completion(language),
      hover(language),
      colouring(language),
      indentation,
      // Tab leaves the editor if Escape is pressed first.
      keymap.of([{ key: "Shift-Alt-f", run: format }, indentWithTab]),
      basics("The text of the scene", (text) => workspace.edit({ text })),
    ];
    workspace.on("opened", () => this.view.setState(EditorState.create({ doc: workspace.scene.text, extensions })));
    workspace.on("changed", () => {
      setText(this.view, workspace.scene.text);
      byId<HTMLButtonElement>("undo").disabled = undoDepth(this.view.state) === 0;
      byId<HTMLButtonElement>("redo").disabled = redoDepth(this.view.state) === 0;
    });
    byId("format").onclick = format;
    byId("undo").onclick = () => undo(this.view);
    byId("redo").onclick = () => redo(this.view);
    byId("board").addEventListener("keydown", (event) => this.undoFromBoard(event));
  }

  private undoFromBoard(event: KeyboardEvent): void {
    const key = event.key.toLowerCase();
    const isInField = event.target instanceof HTMLInputElement && event.target.type === "text";
    if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key) || isInField) return;
    event.preventDefault();
    (event.shiftKey || key === "y" ? redo : undo)(this.view);
  }

  reveal(range: Range): void {
    const { from, to } = offsetsOf(this.view.state.doc, range);
    this.view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
    this.view.focus();
  }

  replace(range: Range, insert: string): void {
    const changes = { ...offsetsOf(this.view.state.doc, range), insert };
    this.view.dispatch({ changes, annotations: isolateHistory.of("full") });
  }

  showMessages(messages: Message[]): void {
    const { doc } = this.view.state;
    // A fix holds only for the text that it was made for.
    const action = (fix: Fix) => ({
      name: fixLabel(fix),
      apply: () => this.view.state.doc === doc && this.replace(fix.range, fix.text),
    });
    const marks = messages.flatMap((message): Diagnostic[] => {
      const { range, fix } = message;
      return range ? [{ ...mark(doc, range, message), actions: fix ? [action(fix)] : [] }] : [];
    });
    setMarks(this.view, marks);
  }

  private async format(): Promise<void> {
    const { doc } = this.view.state;
    const formatted = await this.language.formatted(doc);
    if (formatted === null) toast("Mend the syntax errors first.");
    else if (this.view.state.doc === doc) setText(this.view, formatted);
  }
}
