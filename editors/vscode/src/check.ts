// Runs `scene check --format json`, and reads its report.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import type { Program } from "./program";

export interface Diagnostic {
  type: "diagnostic";
  severity: "error" | "failure" | "warning";
  message: string;
  notes: string[];
  help?: string | null;
  labels: { file: string; line: number; column: number; text: string }[];
}

export interface Case {
  type: "case";
  file: string;
  line?: number;
  kind: "scenario" | "top_level" | "sample";
  name: string;
  /** The level of `import each` that the case is about. */
  turn?: string;
  status: "passed" | "failed" | "error" | "skipped";
  seconds: number;
}

export interface Result extends Case {
  diagnostics: Diagnostic[];
}

export interface Report {
  results: Result[];
  /** What went wrong outside any case. */
  errors: string[];
}

export async function check(program: Program, folder: string, args: string[], signal?: AbortSignal): Promise<Report> {
  const child = spawn(program.path, ["check", "--format=json", ...program.flags, ...args], {
    cwd: folder,
    stdio: ["ignore", "pipe", "pipe"],
    signal,
  });
  const results: Result[] = [];
  let diagnostics: Diagnostic[] = [];
  let complaint = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    complaint += text;
  });
  const lines: string[] = [];
  createInterface(child.stdout).on("line", (line) => lines.push(line));
  await once(child, "close");
  for (const line of lines) {
    const record: Diagnostic | Case | { type: "summary" } = JSON.parse(line);
    if (record.type === "diagnostic") {
      diagnostics.push(record);
    } else if (record.type === "case") {
      results.push({ ...record, diagnostics });
      diagnostics = [];
    }
  }
  return { results, errors: [...diagnostics.map(textOf), complaint].filter(Boolean) };
}

export function textOf({ message, labels, notes, help }: Diagnostic): string {
  const lines = [message, ...labels.map((label) => label.text), ...notes, help && `help: ${help}`];
  return lines.filter(Boolean).join("\n");
}
