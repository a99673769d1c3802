// Starts the language server, the Test Explorer and the preview, once the workspace is trusted.

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { TestExplorer } from "./explorer";
import { Preview } from "./preview";
import { findProgram } from "./program";

let client: LanguageClient | undefined;
let explorer: TestExplorer | undefined;
/** Restarts wait for each other. */
let restarted = Promise.resolve();

export function activate(context: vscode.ExtensionContext): void {
  const preview = new Preview(() => client);
  const restart = (): void => {
    restarted = restarted
      .then(deactivate)
      .then(start)
      .catch((error) => void vscode.window.showErrorMessage(`scene could not start: ${error}`))
      .then(() => preview.refresh());
  };
  context.subscriptions.push(
    preview,
    vscode.commands.registerCommand("scene.preview", () => preview.show()),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("scene")) restart();
    }),
  );
  restart();
}

async function start(): Promise<void> {
  if (!vscode.workspace.isTrusted) return;
  const program = await findProgram();
  if (!program) return;
  explorer = new TestExplorer(program);
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "scene" }));
  const server = { command: program.path, args: ["lsp", ...program.flags] };
  client = new LanguageClient("scene", "Scene", server, { documentSelector });
  await client.start();
}

export async function deactivate(): Promise<void> {
  explorer?.dispose();
  explorer = undefined;
  const stopping = client;
  client = undefined;
  if (stopping?.isRunning()) await stopping.dispose();
}
