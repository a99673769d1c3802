// The text of the scene, which is the one truth: a click on the board only changes this.

import { defaultKeymap, history, historyKeymap, isolateHistory, redo, undo } from "@codemirror/commands";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension } from "@codemirror/state";
import { drawSelection, EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { toast } from "./dom";
import type { Language } from "./language";
import type { Change, Entry, Range } from "./protocol";

const theme = EditorView.theme({
  "&": { height: "100%", fontSize: "13.5px" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.55" },
  ".cm-content": { padding: "10px 0", outline: "none" },
  ".cm-gutters": { border: "none", color: "var(--faint)", background: "var(--panel)" },
  ".cm-cursor": { borderLeft: "2px solid var(--ink)" },
  ".cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": {
    background: "var(--selection)",
  },
  ".cm-tooltip": {
    overflow: "hidden",
    border: "1px solid var(--line)",
    borderRadius: "8px",
    background: "var(--raised)",
    boxShadow: "0 6px 20px #0003",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--mono)" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { color: "var(--ink)", background: "var(--selection)" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "3px 10px" },
  ".cm-completionDetail": { color: "var(--faint)" },
  ".cm-diagnostic": { maxWidth: "560px" },
});

export class Editor {
  private readonly view: EditorView;
  private readonly extensions: Extension;

  constructor(
    parent: HTMLElement,
    private readonly language: Language,
    changed: () => void,
  ) {
    const format = () => {
      void this.format();
      return true;
    };
    // Tab is left to the browser, so that the keyboard can leave the editor.
    this.extensions = [
      lineNumbers(),
      lintGutter(),
      history(),
      drawSelection(),
      highlightSpecialChars(),
      keymap.of([{ key: "Shift-Alt-f", run: format }, ...defaultKeymap, ...historyKeymap]),
      EditorView.contentAttributes.of({ "aria-label": "The text of the scene" }),
      EditorView.updateListener.of((update) => update.docChanged && changed()),
      language.extension(),
      theme,
    ];
    this.view = new EditorView({ parent });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Starts on another scene, with nothing to undo. */
  open(doc: string): void {
    this.view.setState(EditorState.create({ doc, extensions: this.extensions }));
  }

  private offsets(range: Range): { from: number; to: number } {
    const text = this.view.state.doc;
    const [from = 0, to = 0] = range.map(({ line, column }) =>
      line > text.lines ? text.length : Math.min(text.line(line).from + column, text.line(line).to),
    );
    return { from, to };
  }

  apply({ range, text }: Change): void {
    const { from, to } = this.offsets(range);
    this.view.dispatch({ changes: { from, to, insert: text }, annotations: isolateHistory.of("full") });
  }

  reveal(range: Range): void {
    const { from, to } = this.offsets(range);
    this.view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
    this.view.focus();
  }

  showDiagnostics(entries: Entry[]): void {
    const diagnostics = entries.flatMap((entry) => {
      if (entry.type !== "diagnostic" || !entry.range) return [];
      const severity = entry.severity === "warning" ? ("warning" as const) : ("error" as const);
      return { ...this.offsets(entry.range), severity, message: [entry.message, entry.help ?? []].flat().join("\n") };
    });
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  async format(): Promise<void> {
    if (!(await this.language.format(this.view))) toast("Mend the syntax errors first.");
  }

  undo(): void {
    undo(this.view);
  }

  redo(): void {
    redo(this.view);
  }
}
