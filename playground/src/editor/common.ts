// What the scene's editor and the input's have in common.

import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { type Diagnostic, diagnosticCount, lintGutter, setDiagnostics } from "@codemirror/lint";
import { diff } from "@codemirror/merge";
import type { Extension, Text } from "@codemirror/state";
import { drawSelection, EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import type { Message, Position, Range } from "../protocol";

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
    border: "1px solid var(--line)",
    borderRadius: "8px",
    background: "var(--raised)",
    boxShadow: "0 6px 20px #0003",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--mono)", borderRadius: "8px" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { color: "var(--ink)", background: "var(--selection)" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "3px 10px" },
  ".cm-tooltip.cm-completionInfo": { padding: "0", whiteSpace: "normal" },
  ".cm-completionDetail": { color: "var(--faint)" },
  ".cm-diagnostic": { maxWidth: "560px" },
});

/**
 * Types at the editor's own caret. When colours or marks change round the caret, Chromium may keep its caret in a piece
 * of text that has moved, and would type there.
 */
const typingAtTheCaret = EditorView.domEventHandlers({
  beforeinput(event, view) {
    if (event.inputType !== "insertText" || !event.data || event.isComposing || !event.cancelable) return false;
    view.dispatch(view.state.replaceSelection(event.data), { userEvent: "input.type", scrollIntoView: true });
    return true;
  },
});

export function basics(label: string, changed: (text: string) => void): Extension {
  return [
    lineNumbers(),
    lintGutter(),
    history(),
    drawSelection(),
    highlightSpecialChars(),
    typingAtTheCaret,
    keymap.of([...defaultKeymap, ...historyKeymap]),
    EditorView.contentAttributes.of({ "aria-label": label }),
    EditorView.updateListener.of((update) => update.docChanged && changed(update.state.doc.toString())),
    theme,
  ];
}

export function offsetOf(text: Text, { line, character }: Position): number {
  if (line >= text.lines) return text.length;
  const { from, to } = text.line(line + 1);
  return Math.min(from + character, to);
}

export function positionOf(text: Text, offset: number): Position {
  const line = text.lineAt(offset);
  return { line: line.number - 1, character: offset - line.from };
}

export const offsetsOf = (text: Text, { start, end }: Range) => ({
  from: offsetOf(text, start),
  to: offsetOf(text, end),
});

/** Changes only what differs, so that the caret and the scrolling stay where they are. It is one step for Undo. */
export function setText(view: EditorView, text: string): void {
  const old = view.state.doc.toString();
  if (old === text) return;
  const changes = diff(old, text, { scanLimit: 2000 }).map(({ fromA, toA, fromB, toB }) => ({
    from: fromA,
    to: toA,
    insert: text.slice(fromB, toB),
  }));
  view.dispatch({ changes, annotations: isolateHistory.of("full") });
}

/** Most runs have no marks before or after, and then the editor is not laid out again. */
export function setMarks(view: EditorView, marks: Diagnostic[]): void {
  if (marks.length > 0 || diagnosticCount(view.state) > 0) view.dispatch(setDiagnostics(view.state, marks));
}

export function mark(text: Text, range: Range, { severity, title, help }: Message): Diagnostic {
  return {
    ...offsetsOf(text, range),
    severity: severity === "warning" ? "warning" : "error",
    message: help ? `${title}\n${help}` : title,
  };
}
