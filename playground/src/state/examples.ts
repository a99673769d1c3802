// The scenes of scenarios/, and those of the reference.

import scenarios from "virtual:examples";
import type { Example } from "../../generate/types";
import type { Files } from "../engine/messages";

const EXAMPLE = "example:";
const OF_REFERENCE = `${EXAMPLE}docs/`;

export const examples = scenarios;

export const idOf = (example: Example) => EXAMPLE + example.key;

export const isExample = (id: string) => id.startsWith(EXAMPLE);

/** The reference is loaded only when it is needed. */
export async function findExample(id: string): Promise<Example | undefined> {
  const among = id.startsWith(OF_REFERENCE) ? (await import("virtual:reference")).default.examples : examples;
  return among.find((example) => idOf(example) === id);
}

export function filesOf(example: Example): Files {
  const decoded = (base64: string) => Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return new Map(Object.entries(example.files).map(([path, base64]) => [path, new Blob([decoded(base64)])]));
}
