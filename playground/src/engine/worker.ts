// Holds one instance of the WebAssembly module, and answers requests in the order in which they come.

import type { Files, FromWorker, ToWorker } from "./messages";

interface Exports {
  memory: WebAssembly.Memory;
  reserve(length: number): number;
  answer(): void;
}

// Only a worker has this, so the types of the page lack it.
declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

const LARGEST_FILE = 2 ** 30;

let files: Files = new Map();
let wasm: Exports;

// Addresses arrive as signed numbers, which are negative above 2 GiB.
const bytesAt = (address: number, length: number) => new Uint8Array(wasm.memory.buffer, address >>> 0, length >>> 0);
const textAt = (address: number, length: number) => new TextDecoder().decode(bytesAt(address, length));

function hand(bytes: Uint8Array): void {
  bytesAt(wasm.reserve(bytes.length), bytes.length).set(bytes);
}

function send(message: FromWorker): void {
  postMessage(message, { transfer: "bytes" in message ? [message.bytes.buffer] : [] });
}

const host = {
  now: () => performance.now(),
  read_file(path: number, length: number): boolean {
    const file = files.get(textAt(path, length));
    if (!file || file.size > LARGEST_FILE) return false;
    let contents: ArrayBuffer;
    try {
      contents = new FileReaderSync().readAsArrayBuffer(file);
    } catch {
      // The file has changed or gone since it was picked.
      return false;
    }
    hand(new Uint8Array(contents));
    return true;
  },
  reply(json: number, jsonLength: number, bytes: number, bytesLength: number): void {
    send({ reply: JSON.parse(textAt(json, jsonLength)), bytes: bytesAt(bytes, bytesLength).slice() });
  },
};

async function take(message: ToWorker): Promise<void> {
  if ("module" in message) {
    wasm = (await WebAssembly.instantiate(message.module, { host })).exports as unknown as Exports;
  } else if ("files" in message) {
    files = message.files;
  } else {
    hand(new TextEncoder().encode(JSON.stringify(message.request)));
    wasm.answer();
  }
}

let queue = Promise.resolve();
self.onmessage = ({ data }: MessageEvent<ToWorker>) => {
  const fail = (error: unknown) => send("module" in data ? { notLoaded: String(error) } : { crash: String(error) });
  queue = queue.then(() => take(data)).catch(fail);
};
