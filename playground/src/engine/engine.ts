// The page's end of a worker. A busy worker hears nothing, so it is stopped by replacing it.

import moduleUrl from "../../../target/playground/wasm32-unknown-unknown/release/scene_wasm.wasm?url";
import type { Reply, Request } from "../protocol";
import type { Bytes, Files, FromWorker, ToWorker } from "./messages";

/** The worker was replaced before it had answered. */
export class Cancelled extends Error {}

export interface Answered<T extends Request["type"]> {
  value: Extract<Reply, { type: T }>["value"];
  bytes: Bytes;
}

interface Asker {
  resolve(answered: { value: unknown; bytes: Bytes }): void;
  reject(error: Error): void;
}

const CRASH =
  "This scene needs more memory than the browser gives it, or has met a fault in scene. " +
  "Try a smaller board, or run it with the scene program.";
const NOT_LOADED = "The interpreter could not be loaded. Check the connection, and run again or reload the page.";

/** Not every host gives the module the content type that streaming needs. */
async function compile(): Promise<WebAssembly.Module> {
  const response = await fetch(moduleUrl);
  return response.headers.get("content-type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}

let compiled: Promise<WebAssembly.Module> | null = null;

/** All workers share one module. After a failure, the next worker fetches it again. */
function sharedModule(): Promise<WebAssembly.Module> {
  compiled ??= compile().catch((error: unknown) => {
    compiled = null;
    throw error;
  });
  return compiled;
}

// The module loads while the page is being set up. The first worker reports a failure.
sharedModule().catch(() => {});

export class Engine {
  private worker: Worker | null = null;
  private loaded: Promise<unknown> = Promise.resolve();
  private files: Files = new Map();
  private waiting: Asker[] = [];
  private lastAnswer: Promise<unknown> = Promise.resolve();
  private busySince = 0;
  /** Grows each time that the worker is ended, and so has forgotten everything. */
  generation = 0;

  /** Asks a worker of its own, which nothing else can hold up or end. */
  static async once<T>(files: Files, ask: (engine: Engine) => Promise<T>): Promise<T> {
    const engine = new Engine();
    engine.setFiles(files);
    try {
      return await ask(engine);
    } finally {
      engine.end();
    }
  }

  private start(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    const notLoaded = () => this.worker === worker && this.end(new Error(NOT_LOADED));
    worker.onerror = notLoaded;
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => this.worker === worker && this.receive(data);
    this.worker = worker;
    this.loaded = sharedModule()
      .then((module) => worker.postMessage({ module } satisfies ToWorker))
      .catch(notLoaded);
    this.sendFiles();
    return worker;
  }

  private receive(message: FromWorker): void {
    if ("notLoaded" in message) {
      this.end(new Error(NOT_LOADED));
      return;
    }
    const asker = this.waiting.shift();
    if ("crash" in message) {
      asker?.reject(new Error(CRASH));
      this.end();
    } else if (message.reply.type === "error") {
      asker?.reject(new Error(message.reply.value));
    } else {
      asker?.resolve({ value: message.reply.value, bytes: message.bytes });
    }
  }

  private post(message: ToWorker): void {
    const worker = this.worker ?? this.start();
    void this.loaded.then(() => worker.postMessage(message));
  }

  ask<R extends Request>(request: R): Promise<Answered<R["type"]>> {
    if (this.waiting.length === 0) this.busySince = performance.now();
    this.post({ request });
    const answer = new Promise((resolve, reject) => this.waiting.push({ resolve, reject }));
    this.lastAnswer = answer.catch(() => {});
    return answer as Promise<Answered<R["type"]>>;
  }

  private sendFiles(): void {
    this.post({ files: this.files });
    // If this is cancelled, `start` gives the files to the next worker.
    this.ask({ type: "files", paths: [...this.files.keys()] }).catch(() => {});
  }

  setFiles(files: Files): void {
    this.files = files;
    if (this.worker) this.sendFiles();
  }

  /** Waits for all answers, but ends a worker that has been busy for `patience` milliseconds. */
  async free(patience: number): Promise<void> {
    if (this.waiting.length === 0) return;
    const timer = setTimeout(() => this.end(), this.busySince + patience - performance.now());
    await this.lastAnswer;
    clearTimeout(timer);
  }

  interrupt(): void {
    if (this.waiting.length > 0) this.end();
  }

  /** The next request starts a new worker. */
  private end(reason: Error = new Cancelled()): void {
    this.generation++;
    this.worker?.terminate();
    this.worker = null;
    for (const asker of this.waiting.splice(0)) asker.reject(reason);
  }
}
