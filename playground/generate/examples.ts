// Reads the scenes of scenarios/, with their sample inputs and their files.

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Example } from "./types.ts";

/** Each audience, in the order of the menu, with what tells a scene for it. The last takes the rest. */
const AUDIENCES: [string, RegExp][] = [
  ["Examples for level designers", /\b(zone spawn|use levels)\b|^import each|^# .*\b(maps?|towers?)\b/im],
  ["Examples for players", /^(use (minecraft|factorio|stardew)|lawn \d)/m],
  ["Examples for students and problem setters", /^/],
];

/** Whether the text has an `import`, a `use` or a `map from` that names a file. */
export const namesFiles = (text: string) => /^[^#\n]*\b(import( each)?|use|map from) "/m.test(text);

/** The files and folders beside a scene that a string in it starts with. */
function filesOf(text: string, folder: string): Record<string, string> {
  if (!namesFiles(text)) return {};
  const all = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((path) => path.replaceAll("\\", "/"));
  const named = all.filter((path) => text.includes(`"${path.split("/")[0]}`) && statSync(join(folder, path)).isFile());
  return Object.fromEntries(named.map((path) => [path, readFileSync(join(folder, path), "base64")]));
}

function example(folder: string, file: string): Example {
  const name = file.slice(0, -".scene".length);
  const text = readFileSync(join(folder, file), "utf8");
  const sample = join(folder, name, "1.in");
  return {
    key: name,
    name,
    title: /^# (.*)/.exec(text)?.[1] ?? name,
    audience: AUDIENCES.find(([, sign]) => sign.test(text))?.[0] ?? "",
    text,
    input: existsSync(sample) ? readFileSync(sample, "utf8") : "",
    files: filesOf(text, folder),
  };
}

export function readExamples(root: string): Example[] {
  const folder = join(root, "scenarios");
  const files = readdirSync(folder).filter((file) => file.endsWith(".scene"));
  const examples = files.sort().map((file) => example(folder, file));
  return AUDIENCES.flatMap(([audience]) => examples.filter((one) => one.audience === audience));
}
