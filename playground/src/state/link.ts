// A scene in a link. It lies in the fragment, which a browser sends to no server.

export interface Shared {
  text: string;
  input: string;
  /** The pasted blueprints that the scene imports, by their names. */
  blueprints: Record<string, string>;
}

const PREFIX = "#scene=";
/** A few bytes can unpack to gigabytes, so unpacking stops here. */
const MOST_BYTES = 2 ** 20;

async function pipe(bytes: BlobPart, through: CompressionStream | DecompressionStream): Promise<Blob> {
  const reader = new Blob([bytes]).stream().pipeThrough(through).getReader();
  const parts: BlobPart[] = [];
  for (let size = 0, next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > MOST_BYTES) throw new Error("too large");
    parts.push(next.value);
  }
  return new Blob(parts);
}

export async function toFragment(shared: Shared): Promise<string> {
  const json = new Blob([JSON.stringify(shared)]);
  if (json.size > MOST_BYTES) throw new Error("This scene is too large for a link. Download it instead.");
  const packed = new Uint8Array(await (await pipe(json, new CompressionStream("deflate-raw"))).arrayBuffer());
  const base64 = btoa(Array.from(packed, (byte) => String.fromCharCode(byte)).join(""));
  return PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** `null` if the fragment is not meant to hold a scene. */
export async function fromFragment(fragment: string): Promise<Shared | null> {
  if (!fragment.startsWith(PREFIX)) return null;
  try {
    const binary = atob(fragment.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/"));
    const packed = Uint8Array.from(binary, (character) => character.charCodeAt(0));
    const json = await pipe(packed, new DecompressionStream("deflate-raw"));
    const { text, input, blueprints = {} } = JSON.parse(await json.text());
    const isText = (value: unknown) => typeof value === "string";
    if ([text, input, ...Object.values(blueprints)].every(isText)) return { text, input, blueprints };
  } catch {
    // Every way in which it can be wrong gets the same message.
  }
  throw new Error("The scene in this link is cut off, damaged or larger than 1 MiB.");
}
