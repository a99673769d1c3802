// Completion and hover, from the language server.

import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  completionStatus,
  moveCompletionSelection,
} from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { type Command, hoverTooltip, keymap } from "@codemirror/view";
import { make } from "../dom";
import type { Range } from "../protocol";
import { offsetOf, offsetsOf, positionOf } from "./common";
import type { Language, TextEdit } from "./language";

interface Markdown {
  value: string;
}

interface Item {
  detail?: string;
  documentation?: Markdown;
  textEdit: TextEdit;
}

const WORD_SO_FAR = /[$\p{L}][\p{L}\p{N}_-]*/u;
const LETTERS = /^[\p{L}\p{N}\p{M}_]*$/u;
const REST_OF_NAME = /^[\p{L}\p{N}\p{M}_-]*/u;
/** A variable ends at a `-`. */
const REST_OF_VARIABLE = /^[\p{L}\p{N}\p{M}_]*/u;

/** The server's Markdown is only paragraphs, fenced blocks and code. Each takes turns with the text round it. */
function rendered({ value }: Markdown): HTMLElement {
  const paragraph = (text: string) =>
    make("p", "", ...text.split("`").map((part, at) => (at % 2 ? make("code", "", part) : part)));
  const parts = value.split(/^```\w*$/m).map((part) => part.replace(/^\n+|\n+$/g, ""));
  const blocks = parts.flatMap((part, at): HTMLElement[] =>
    at % 2 ? [make("pre", "", part)] : part.split("\n\n").map(paragraph),
  );
  return make("div", "hover", ...blocks.filter((block) => block.textContent));
}

/** A choice replaces the whole word, also what follows the caret. */
function option({ detail, documentation, textEdit: { newText } }: Item): Completion {
  return {
    label: newText,
    detail,
    info: documentation && (() => rendered(documentation)),
    apply(view, _, from, caret) {
      const after = view.state.sliceDoc(caret, view.state.doc.lineAt(caret).to);
      const rest = (newText.startsWith("$") ? REST_OF_VARIABLE : REST_OF_NAME).exec(after)?.[0] ?? "";
      view.dispatch({
        changes: { from, to: caret + rest.length, insert: newText },
        selection: { anchor: from + newText.length },
        userEvent: "input.complete",
      });
    },
  };
}

async function complete(context: CompletionContext, language: Language): Promise<CompletionResult | null> {
  if (!context.explicit && !context.matchBefore(WORD_SO_FAR)) return null;
  const text = context.state.doc;
  const items = await language.request<Item[]>("completion", text, { position: positionOf(text, context.pos) });
  if (!items?.[0]) return null;
  const from = offsetOf(text, items[0].textEdit.range.start);
  const options = items.map(option);
  const typed = text.sliceString(from, context.pos);
  const isWhole = (word: string) => options.some(({ label }) => label === word);
  if (isWhole(typed) && !context.explicit) return null;
  // The list would be dead while the server is asked again, so it serves for as long as the same word grows.
  const validFor = (word: string) => word.startsWith(typed) && LETTERS.test(word.slice(typed.length)) && !isWhole(word);
  return { from, options, validFor };
}

/** Takes the chosen entry, or else the first. */
const acceptAny: Command = (view) =>
  completionStatus(view.state) === "active" &&
  (acceptCompletion(view) || (moveCompletionSelection(true)(view) && acceptCompletion(view)));

export function completion(language: Language): Extension {
  return [
    // No entry is chosen until the user picks one, so Enter after a word of the user's own only ends the line.
    autocompletion({
      icons: false,
      selectOnOpen: false,
      interactionDelay: 0,
      override: [(context) => complete(context, language)],
    }),
    keymap.of([{ key: "Tab", run: acceptAny }]),
  ];
}

export function hover(language: Language): Extension {
  return hoverTooltip(async ({ state: { doc } }, offset) => {
    const position = positionOf(doc, offset);
    const found = await language.request<{ contents: Markdown; range: Range }>("hover", doc, { position });
    if (!found) return null;
    const { from, to } = offsetsOf(doc, found.range);
    return { pos: from, end: to, create: () => ({ dom: rendered(found.contents) }) };
  });
}
