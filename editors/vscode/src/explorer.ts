// Shows each scene in the Test Explorer, with its levels, scenarios and samples below it.

import { resolve } from "node:path";
import * as vscode from "vscode";
import { check, type Diagnostic, type Result, textOf } from "./check";
import type { Program } from "./program";

/** One call of `scene check`. */
interface Job {
  folder: vscode.WorkspaceFolder;
  /** The scene that it is limited to. */
  scene?: vscode.TestItem;
  args: string[];
  /** Whether it runs every case, so that items which it does not report are gone. */
  isWhole: boolean;
}

export class TestExplorer implements vscode.Disposable {
  private readonly controller = vscode.tests.createTestController("scene", "Scene");
  private readonly jobs = new WeakMap<vscode.TestItem, Job>();
  private readonly disposables: vscode.Disposable[] = [this.controller];

  constructor(private readonly program: Program) {
    // Names and levels can depend on what a scene works out, so they are found by running it.
    const discover = (): Promise<void> => this.run(new vscode.TestRunRequest());
    this.controller.resolveHandler = discover;
    this.controller.refreshHandler = discover;
    this.controller.createRunProfile("Check", vscode.TestRunProfileKind.Run, (request, token) =>
      this.run(request, token),
    );
    const watcher = vscode.workspace.createFileSystemWatcher("**/*.scene");
    this.disposables.push(
      watcher,
      watcher.onDidCreate((uri) => this.rediscover(uri)),
      watcher.onDidChange((uri) => this.rediscover(uri)),
      watcher.onDidDelete((uri) => this.controller.items.delete(uri.toString())),
    );
  }

  dispose(): void {
    for (const disposable of this.disposables) disposable.dispose();
  }

  private async rediscover(uri: vscode.Uri): Promise<void> {
    const folder = vscode.workspace.getWorkspaceFolder(uri);
    if (!folder || this.controller.items.size === 0) return;
    const known = this.controller.items.get(uri.toString());
    await this.run(new vscode.TestRunRequest(known && [known]));
  }

  private async run(request: vscode.TestRunRequest, token?: vscode.CancellationToken): Promise<void> {
    const run = this.controller.createTestRun(request);
    const stop = new AbortController();
    const listener = (token ?? run.token).onCancellationRequested(() => stop.abort());
    const everything = (vscode.workspace.workspaceFolders ?? []).map((folder) => ({ folder, args: [], isWhole: true }));
    const jobs = request.include?.flatMap((item) => this.jobs.get(item) ?? []) ?? everything;
    try {
      for (const job of jobs) await this.runJob(job, run, stop.signal);
    } catch (error) {
      if (!stop.signal.aborted) run.appendOutput(`${error}\r\n`);
    } finally {
      listener.dispose();
      run.end();
    }
  }

  private async runJob(job: Job, run: vscode.TestRun, signal: AbortSignal): Promise<void> {
    const { results, errors } = await check(this.program, job.folder.uri.fsPath, job.args, signal);
    const seen = new Set<vscode.TestItem>();
    for (const result of results) {
      report(run, this.itemFor(result, job.folder, seen), result, job.folder);
    }
    for (const error of errors) {
      run.appendOutput(`${error.replaceAll("\n", "\r\n")}\r\n`);
      if (job.scene) run.errored(job.scene, new vscode.TestMessage(error));
    }
    if (job.scene && job.isWhole) {
      prune(job.scene.children, (item) => seen.has(item));
    } else if (job.isWhole) {
      prune(this.controller.items, (item) => seen.has(item) || this.jobs.get(item)?.folder !== job.folder);
    }
  }

  /** Finds or makes the item of a case, and those of its scene and its level. */
  private itemFor(result: Result, folder: vscode.WorkspaceFolder, seen: Set<vscode.TestItem>): vscode.TestItem {
    const uri = uriIn(folder, result.file);
    const item = (siblings: vscode.TestItemCollection, id: string, label: string): vscode.TestItem => {
      const found = siblings.get(id) ?? this.controller.createTestItem(id, label, uri);
      siblings.add(found);
      seen.add(found);
      return found;
    };
    const scene = item(this.controller.items, uri.toString(), result.file);
    const job = (args: string[]): Job => ({ folder, scene, args, isWhole: false });
    this.jobs.set(scene, { ...job(["--", result.file]), isWhole: true });

    let parent = scene;
    let label = result.name;
    const only = result.turn === undefined ? [] : [`--only=${result.turn}`];
    if (result.turn !== undefined) {
      parent = item(scene.children, `level ${result.turn}`, result.turn);
      this.jobs.set(parent, job([...only, "--", result.file]));
      label = label.slice(result.turn.length).replace(/^:\s*/, "") || "top level";
    }
    const own = item(parent.children, `${result.line ?? ""} ${result.name}`, label);
    own.sortText = String(result.line ?? 0).padStart(9, "0");
    let target = result.kind === "sample" ? result.name : result.file;
    if (result.line !== undefined) {
      own.range = new vscode.Range(result.line - 1, 0, result.line - 1, 0);
      target = `${result.file}:${result.line}`;
    }
    this.jobs.set(own, job([...only, "--", target]));
    return own;
  }
}

function uriIn(folder: vscode.WorkspaceFolder, path: string): vscode.Uri {
  return vscode.Uri.file(resolve(folder.uri.fsPath, path));
}

function prune(items: vscode.TestItemCollection, isKept: (item: vscode.TestItem) => boolean): void {
  for (const [id, item] of [...items]) {
    if (isKept(item)) prune(item.children, isKept);
    else items.delete(id);
  }
}

function report(run: vscode.TestRun, item: vscode.TestItem, result: Result, folder: vscode.WorkspaceFolder): void {
  const faults = result.diagnostics.filter((diagnostic) => diagnostic.severity !== "warning");
  const messages = faults.map((fault) => testMessage(fault, folder));
  const milliseconds = result.seconds * 1000;
  switch (result.status) {
    case "passed":
      run.passed(item, milliseconds);
      break;
    case "skipped":
      run.skipped(item);
      break;
    case "failed":
      run.failed(item, messages, milliseconds);
      break;
    case "error":
      run.errored(item, messages, milliseconds);
      break;
  }
}

function testMessage(diagnostic: Diagnostic, folder: vscode.WorkspaceFolder): vscode.TestMessage {
  const message = new vscode.TestMessage(textOf(diagnostic));
  // A built-in pack is named in angle brackets, and is no file.
  const label = diagnostic.labels.find(({ file }) => !file.startsWith("<"));
  if (label) {
    const position = new vscode.Position(label.line - 1, label.column - 1);
    message.location = new vscode.Location(uriIn(folder, label.file), position);
  }
  return message;
}
