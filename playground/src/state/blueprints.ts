// A pasted blueprint becomes a file. Its name comes from its contents, so that one blueprint never replaces another.

import type { Files } from "../engine/messages";
import type { Workspace } from "./workspace";

/** A version digit, and then zlib data in base64. */
const BLUEPRINT = /^0e[A-Za-z0-9+/\s]{20,}={0,2}$/;
const NAME = /^blueprint(-[0-9a-f]{8})?\.txt$/;

export const isBlueprint = (text: string) => BLUEPRINT.test(text);

export const isPasted = (path: string) => NAME.test(path);

/** The FNV-1a hash. */
function hash(text: string): string {
  let value = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) value = Math.imul(value ^ text.charCodeAt(at), 0x01000193);
  return (value >>> 0).toString(16).padStart(8, "0");
}

/** If the open scene lacks a blueprint that was once pasted, the file takes that one's name. */
export function asFile(blueprint: string, { scene, files }: Workspace): Files {
  const imported = /^import (?:each )?"([^"]+)"/m.exec(scene.text)?.[1] ?? "";
  const name = isPasted(imported) && !files.has(imported) ? imported : `blueprint-${hash(blueprint)}.txt`;
  return new Map([[name, new Blob([blueprint])]]);
}
