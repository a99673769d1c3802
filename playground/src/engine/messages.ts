// What passes between the page and a worker.

import type { Reply, Request } from "../protocol";

/** The files that a scene may read, by their paths. */
export type Files = Map<string, Blob>;

export type Bytes = Uint8Array<ArrayBuffer>;

export type ToWorker = { module: WebAssembly.Module } | { files: Files } | { request: Request };

export type FromWorker = { reply: Reply; bytes: Bytes } | { crash: string } | { notLoaded: string };
