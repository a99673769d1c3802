// The page's end of a worker. A busy worker hears nothing, so it is stopped by replacing it.

import moduleUrl from "../../target/playground/wasm32-unknown-unknown/release/scene_wasm.wasm?url";
import type { Files, FromWorker, Requests, ToWorker } from "./protocol";

/** The worker was replaced before it had answered. */
export class Cancelled extends Error {}

export interface Reply<T> {
  value: T;
  bytes: Uint8Array<ArrayBuffer>;
}

const CRASH =
  "This scene needs more memory than the browser gives it, or has met a fault in scene. " +
  "Try a smaller board, or run it with the scene program.";

/** Both workers share one compiled module. Not every host gives it the content type that streaming needs. */
const compiled = fetch(moduleUrl).then(async (response) =>
  response.headers.get("content-type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer()),
);

/** Does nothing about a cancelled request, and passes the message of any other error on. */
export const unlessCancelled = (tell: (message: string) => void) => (error: unknown) => {
  if (!(error instanceof Cancelled)) tell(error instanceof Error ? error.message : String(error));
};

export class Engine {
  private worker: Promise<Worker>;
  private files: Files = new Map();
  private waiting: { resolve(reply: Reply<never>): void; reject(error: Error): void }[] = [];
  /** Grows each time that the worker is replaced, and so has forgotten everything. */
  generation = 0;

  constructor() {
    this.worker = this.start();
  }

  private async start(): Promise<Worker> {
    const generation = this.generation;
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      if (generation !== this.generation) return;
      const asker = this.waiting.shift();
      if ("crash" in data) {
        asker?.reject(new Error(CRASH));
        this.restart();
      } else if ("error" in data) {
        asker?.reject(new Error(data.error));
      } else {
        asker?.resolve(data as Reply<never>);
      }
    };
    worker.postMessage({ module: await compiled } satisfies ToWorker);
    return worker;
  }

  private post(message: ToWorker): void {
    const failed = () =>
      this.waiting.shift()?.reject(new Error("The interpreter could not be loaded. Reload the page."));
    this.worker.then((worker) => worker.postMessage(message), failed);
  }

  ask<T extends keyof Requests>(type: T, fields: Requests[T][0]): Promise<Reply<Requests[T][1]>> {
    this.post({ request: { type, ...fields } });
    return new Promise((resolve, reject) => this.waiting.push({ resolve, reject }));
  }

  setFiles(files: Files): void {
    this.files = files;
    this.post({ files });
    // If this is cancelled, `restart` gives the files to the next worker.
    this.ask("files", { paths: [...files.keys()] }).catch(() => {});
  }

  restart(): void {
    this.generation++;
    void this.worker.then((worker) => worker.terminate());
    for (const asker of this.waiting.splice(0)) asker.reject(new Cancelled());
    this.worker = this.start();
    if (this.files.size > 0) this.setFiles(this.files);
  }
}
