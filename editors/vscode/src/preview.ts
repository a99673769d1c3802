// Shows the board beside the text: that of the scenario under the cursor, or else of the file.

import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";

/** The language server's answer to `scene/picture`. */
interface Picture {
  svg?: string;
  /** Why there is no picture. */
  message?: string;
  /** The levels of the scene's `import each`, and the one that is drawn. */
  turns: string[];
  turn?: string;
}

const PAUSE_MILLISECONDS = 250;

export class Preview implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  private editor?: vscode.TextEditor;
  private turn?: string;
  private timer?: NodeJS.Timeout;
  private requests = 0;
  private readonly listeners = [
    vscode.window.onDidChangeActiveTextEditor((editor) => this.follow(editor)),
    vscode.window.onDidChangeTextEditorSelection((change) => this.follow(change.textEditor)),
    vscode.workspace.onDidChangeTextDocument((change) => {
      if (change.document.languageId === "scene") this.refresh();
    }),
    // A level may have been saved, here or in the game's own editor.
    vscode.workspace.onDidSaveTextDocument(() => this.refresh()),
    vscode.window.onDidChangeWindowState(() => this.refresh()),
  ];

  constructor(private readonly client: () => LanguageClient | undefined) {}

  dispose(): void {
    clearTimeout(this.timer);
    this.panel?.dispose();
    for (const listener of this.listeners) listener.dispose();
  }

  show(): void {
    this.follow(vscode.window.activeTextEditor);
    const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    if (this.panel) {
      this.panel.reveal(place.viewColumn, true);
      return;
    }
    const options = { enableScripts: true, localResourceRoots: [] };
    this.panel = vscode.window.createWebviewPanel("scene.preview", "Board", place, options);
    this.panel.webview.html = page();
    this.panel.onDidDispose(() => {
      this.panel = undefined;
    });
    // The page speaks when it has loaded, and when a level is picked.
    this.panel.webview.onDidReceiveMessage(({ turn }: { turn?: string }) => {
      this.turn = turn ?? this.turn;
      this.refresh();
    });
  }

  refresh(): void {
    clearTimeout(this.timer);
    if (this.panel) this.timer = setTimeout(() => this.draw(), PAUSE_MILLISECONDS);
  }

  private follow(editor: vscode.TextEditor | undefined): void {
    if (editor?.document.languageId !== "scene") return;
    this.editor = editor;
    this.refresh();
  }

  private async draw(): Promise<void> {
    const request = ++this.requests;
    const picture = await this.picture().catch((error) => ({ message: String(error), turns: [] }));
    if (request === this.requests) await this.panel?.webview.postMessage(picture);
  }

  private async picture(): Promise<Picture> {
    const client = this.client();
    if (!client) return { message: "The board needs the scene program, and a trusted workspace.", turns: [] };
    const closed = { message: "Open a scene to see its board.", turns: [] };
    if (!this.editor) return closed;
    const place = client.code2ProtocolConverter.asTextDocumentPositionParams(
      this.editor.document,
      this.editor.selection.active,
    );
    return (await client.sendRequest<Picture | null>("scene/picture", { ...place, turn: this.turn })) ?? closed;
  }
}

/** The picture is shown as an image, and all else as text, so nothing in a scene can become markup. */
function page(): string {
  const nonce = randomUUID();
  return `<!doctype html>
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'">
<style nonce="${nonce}">
  select { margin-top: 1em; max-width: 100%; color: var(--vscode-dropdown-foreground);
    background: var(--vscode-dropdown-background); border: 1px solid var(--vscode-dropdown-border); }
  p { white-space: pre-wrap; }
  img { max-width: 100%; }
</style>
<select aria-label="Level" hidden></select>
<p role="status"></p>
<img alt="The board" hidden>
<script nonce="${nonce}">
  const editor = acquireVsCodeApi();
  const [select, note, image] = ["select", "p", "img"].map((tag) => document.querySelector(tag));
  select.onchange = () => editor.postMessage({ turn: select.value });
  window.onmessage = ({ data }) => {
    select.replaceChildren(...data.turns.map((turn) => new Option(turn, turn, false, turn === data.turn)));
    select.hidden = data.turns.length === 0;
    note.textContent = data.message ?? "";
    image.hidden = !data.svg;
    if (data.svg) image.src = "data:image/svg+xml," + encodeURIComponent(data.svg);
  };
  editor.postMessage({});
</script>`;
}
