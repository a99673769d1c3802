// The client of the language server. It has a worker of its own, so a long run does not hold it up.
//
// CodeMirror's own client is not used, since it has no semantic tokens, and all of the colours come from those.

import type { Text } from "@codemirror/state";
import { Engine } from "../engine/engine";
import type { Files } from "../engine/messages";
import type { Range } from "../protocol";
import type { Workspace } from "../state/workspace";
import { offsetsOf } from "./common";

export interface TextEdit {
  range: Range;
  newText: string;
}

interface Started {
  capabilities: { semanticTokensProvider: { legend: { tokenTypes: string[] } } };
}

const textDocument = { uri: "untitled:scene" };

export class Language {
  readonly engine = new Engine();
  private generation = -1;
  private sent: Text | null = null;
  private started: Promise<Started | null> = Promise.resolve(null);

  constructor(workspace: Workspace) {
    let files: Files | undefined;
    workspace.on("changed", () => {
      if (files !== workspace.files) this.engine.setFiles(workspace.files);
      files = workspace.files;
    });
  }

  /** Gives `null` if the server has no answer, or has been replaced meanwhile. */
  private async send<T>(message: { id?: 1; method: string; params: object }): Promise<T | null> {
    const reply = await this.engine.ask({ type: "lsp", message }).catch(() => null);
    return (reply?.value.find((answer) => answer.id === 1)?.result ?? null) as T | null;
  }

  request<T>(method: string, text: Text, params: object = {}): Promise<T | null> {
    if (this.generation !== this.engine.generation) {
      this.generation = this.engine.generation;
      this.sent = null;
      this.started = this.send({ id: 1, method: "initialize", params: { capabilities: {} } });
    }
    if (this.sent !== text) {
      this.sent = text;
      const opened = { ...textDocument, languageId: "scene", version: 1, text: text.toString() };
      void this.send({ method: "textDocument/didOpen", params: { textDocument: opened } });
    }
    return this.send({ id: 1, method: `textDocument/${method}`, params: { textDocument, ...params } });
  }

  /** The server's names for the sorts of token, by their numbers. */
  async tokenTypes(): Promise<string[]> {
    return (await this.started)?.capabilities.semanticTokensProvider.legend.tokenTypes ?? [];
  }

  /** Gives `null` if the text has a syntax error. */
  async formatted(text: Text): Promise<string | null> {
    const edits = await this.request<TextEdit[]>("formatting", text, { options: { tabSize: 2, insertSpaces: true } });
    if (!edits) return null;
    let result = text.toString();
    for (const { range, newText } of edits.toReversed()) {
      const { from, to } = offsetsOf(text, range);
      result = result.slice(0, from) + newText + result.slice(to);
    }
    return result;
  }
}
