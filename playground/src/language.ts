// Highlighting, completion, hover and formatting, all from the language server. It has a worker of its own, so a long
// run does not hold it up.

import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { type Extension, RangeSetBuilder, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, hoverTooltip, type Tooltip, ViewPlugin } from "@codemirror/view";
import { coalesced, make } from "./dom";
import { Engine } from "./engine";

interface Position {
  line: number;
  character: number;
}

interface TextEdit {
  range: { start: Position; end: Position };
  newText: string;
}

const textDocument = { uri: "untitled:scene" };
/** A longer text gets no colours, which would take the page too long to lay out. */
const LONGEST_COLOURED = 200_000;

function offsetOf(text: Text, { line, character }: Position): number {
  return line >= text.lines ? text.length : Math.min(text.line(line + 1).from + character, text.line(line + 1).to);
}

function positionOf(text: Text, offset: number): Position {
  const line = text.lineAt(offset);
  return { line: line.number - 1, character: offset - line.from };
}

const setColours = StateEffect.define<DecorationSet>();
const colours = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, change) => change.effects.find((effect) => effect.is(setColours))?.value ?? old.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

export class Language {
  readonly engine = new Engine();
  private generation = -1;
  private sent: Text | null = null;
  private marks: Promise<Decoration[]> = Promise.resolve([]);

  /** Gives `null` if the server has no answer, or has been replaced meanwhile. */
  private async send<T>(method: string, params: object, isRequest = true): Promise<T | null> {
    const message = isRequest ? { id: 1, method, params } : { method, params };
    const reply = await this.engine.ask("lsp", { message }).catch(() => null);
    return (reply?.value.find((answer) => answer.id === 1)?.result ?? null) as T | null;
  }

  private request<T>(method: string, text: Text, params: object = {}): Promise<T | null> {
    if (this.generation !== this.engine.generation) {
      [this.generation, this.sent] = [this.engine.generation, null];
      type Started = { capabilities: { semanticTokensProvider: { legend: { tokenTypes: string[] } } } };
      this.marks = this.send<Started>("initialize", { capabilities: {} }).then((started) =>
        (started?.capabilities.semanticTokensProvider.legend.tokenTypes ?? []).map((type) =>
          Decoration.mark({ class: `token-${type}` }),
        ),
      );
    }
    if (this.sent !== text) {
      this.sent = text;
      const opened = { ...textDocument, languageId: "scene", version: 1, text: text.toString() };
      void this.send("textDocument/didOpen", { textDocument: opened }, false);
    }
    return this.send(`textDocument/${method}`, { textDocument, ...params });
  }

  private async colour(view: EditorView): Promise<void> {
    const text = view.state.doc;
    const tokens =
      text.length > LONGEST_COLOURED ? null : await this.request<{ data: number[] }>("semanticTokens/full", text);
    const [marks, builder, data] = [await this.marks, new RangeSetBuilder<Decoration>(), tokens?.data ?? []];
    for (let at = 0, line = 0, character = 0; at < data.length; at += 5) {
      const [down = 0, across = 0, length = 0, type = 0] = data.slice(at, at + 4);
      [line, character] = [line + down, down > 0 ? across : character + across];
      const [from, mark] = [offsetOf(text, { line, character }), marks[type]];
      if (mark) builder.add(from, Math.min(from + length, text.length), mark);
    }
    if (view.state.doc === text) view.dispatch({ effects: setColours.of(builder.finish()) });
  }

  private async complete(context: CompletionContext): Promise<CompletionResult | null> {
    if (!context.explicit && !context.matchBefore(/[$\p{L}][\p{L}\p{N}_-]*/u)) return null;
    const text = context.state.doc;
    type Item = { label: string; detail: string; textEdit: TextEdit };
    const items = await this.request<Item[]>("completion", text, { position: positionOf(text, context.pos) });
    if (!items?.[0]) return null;
    const options = items.map(({ detail, textEdit }) => ({ label: textEdit.newText, detail }));
    // A word that is already whole needs no list, which would take the Enter that ends its line.
    const from = offsetOf(text, items[0].textEdit.range.start);
    const typed = text.sliceString(from, context.pos);
    return !context.explicit && options.some(({ label }) => label === typed) ? null : { from, options };
  }

  private async hover(view: EditorView, offset: number): Promise<Tooltip | null> {
    const text = view.state.doc;
    type Hover = { contents: { value: string }; range: TextEdit["range"] };
    const hover = await this.request<Hover>("hover", text, { position: positionOf(text, offset) });
    if (!hover) return null;
    // The server's Markdown is only paragraphs and fenced blocks, which take turns between the fences.
    const parts = hover.contents.value.split(/^```\w*$/m).map((part) => part.replace(/^\n+|\n+$/g, ""));
    const blocks = parts.map((part, at) =>
      at % 2 ? make("pre", "", part) : make("p", "faint", part.replaceAll("`", "")),
    );
    const dom = make("div", "hover", ...blocks.filter((block) => block.textContent));
    return { pos: offsetOf(text, hover.range.start), end: offsetOf(text, hover.range.end), create: () => ({ dom }) };
  }

  /** False if the text has a syntax error. */
  async format(view: EditorView): Promise<boolean> {
    const text = view.state.doc;
    const edits = await this.request<TextEdit[]>("formatting", text, { options: { tabSize: 2, insertSpaces: true } });
    const changes = (edits ?? []).map(({ range, newText }) => ({
      from: offsetOf(text, range.start),
      to: offsetOf(text, range.end),
      insert: newText,
    }));
    if (changes[0] && view.state.doc === text) {
      const anchor = Math.min(view.state.selection.main.head, changes[0].insert.length);
      view.dispatch({ changes, selection: { anchor }, userEvent: "format" });
    }
    return edits !== null;
  }

  extension(): Extension {
    const colouring = ViewPlugin.define((view) => {
      const colour = coalesced(() => this.colour(view));
      queueMicrotask(colour);
      return { update: (update) => update.docChanged && queueMicrotask(colour) };
    });
    return [
      colours,
      colouring,
      autocompletion({ icons: false, override: [(context) => this.complete(context)] }),
      hoverTooltip((view, offset) => this.hover(view, offset)),
    ];
  }
}
