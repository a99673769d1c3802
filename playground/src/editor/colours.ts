// Colours the text by the language server's tokens.

import { type Extension, RangeSetBuilder, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin } from "@codemirror/view";
import { coalesced } from "../dom";
import { offsetOf } from "./common";
import type { Language } from "./language";

/** A longer text gets no colours, which would take the page too long to lay out. */
const MAX_COLOURED = 200_000;

const setColours = StateEffect.define<DecorationSet>();
const colours = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, change) => change.effects.find((effect) => effect.is(setColours))?.value ?? old.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** Each token is five numbers, and its place counts from the token before it. */
function decorations(text: Text, data: number[], types: string[]): DecorationSet {
  const marks = types.map((type) => Decoration.mark({ class: `token-${type}` }));
  const builder = new RangeSetBuilder<Decoration>();
  const position = { line: 0, character: 0 };
  for (let at = 0; at < data.length; at += 5) {
    const [down = 0, across = 0, length = 0, type = 0] = data.slice(at, at + 4);
    position.line += down;
    position.character = down > 0 ? across : position.character + across;
    const from = offsetOf(text, position);
    const mark = marks[type];
    if (mark) builder.add(from, Math.min(from + length, text.length), mark);
  }
  return builder.finish();
}

async function colour(view: EditorView, language: Language): Promise<void> {
  const text = view.state.doc;
  const isColoured = text.length <= MAX_COLOURED;
  const tokens = isColoured ? await language.request<{ data: number[] }>("semanticTokens/full", text) : null;
  const set = decorations(text, tokens?.data ?? [], await language.tokenTypes());
  if (view.state.doc === text) view.dispatch({ effects: setColours.of(set) });
}

export function colouring(language: Language): Extension {
  const plugin = ViewPlugin.define((view) => {
    const recolour = coalesced(() => colour(view, language));
    queueMicrotask(recolour);
    return { update: (update) => update.docChanged && queueMicrotask(recolour) };
  });
  return [colours, plugin];
}
