// Finds and starts the `scene` program.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import * as vscode from "vscode";

export interface Program {
  path: string;
  /** The flags that both `scene lsp` and `scene check` are given. */
  flags: string[];
}

/** Returns the program that the settings name. If it does not run, tells the user how to install it. */
export async function findProgram(): Promise<Program | undefined> {
  const settings = vscode.workspace.getConfiguration("scene");
  const path = settings.get<string>("path") || "scene";
  const flags = settings.get<string[]>("allowRead", []).map((place) => `--allow-read=${place}`);
  try {
    await promisify(execFile)(path, ["--version"]);
    return { path, flags };
  } catch {
    void offerHelp();
    return undefined;
  }
}

async function offerHelp(): Promise<void> {
  const choice = await vscode.window.showErrorMessage(
    "The scene program was not found. Install it with `cargo install --locked --path .` in a clone of its source, " +
      "or install its wheel with pip. If it is not on your PATH, name it in the setting scene.path.",
    "Open the Setting",
  );
  if (choice) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "scene.path");
  }
}
