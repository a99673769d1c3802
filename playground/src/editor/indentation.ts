// Indents by the blocks of a scene, and tells the editor how a comment starts.

import { type IndentContext, indentOnInput, indentService } from "@codemirror/language";
import { EditorState } from "@codemirror/state";

/** A line that ends in `{`, or in the `"""` that starts a block, with perhaps a comment after it. */
const OPENS = /^[^#"]*("[^"]*"[^#"]*)*\{\s*(#.*)?$|^\s*[^\s#"].*"""\s*$/;
const CLOSES = /^\s*(\}|""")/;

function indentAt(context: IndentContext, offset: number): number {
  const line = context.lineAt(offset, 1);
  // The editor asks about a line that Enter is about to make, whose break is not in the text yet.
  let above = context.lineAt(context.simulatedBreak === line.from ? line.from : Math.max(0, line.from - 1), -1);
  while (above.from > 0 && !above.text.trim()) above = context.lineAt(above.from - 1, -1);
  const steps = Number(OPENS.test(above.text)) - Number(CLOSES.test(context.textAfterPos(line.from)));
  return Math.max(0, context.lineIndent(above.from, -1) + steps * context.unit);
}

export const indentation = [
  indentService.of(indentAt),
  indentOnInput(),
  EditorState.languageData.of(() => [{ commentTokens: { line: "#" }, indentOnInput: /^\s*(\}|""")$/ }]),
];
