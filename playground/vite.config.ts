import { fileURLToPath } from "node:url";
import { defineConfig, type Plugin } from "vite";
import { readExamples } from "./generate/examples.ts";
import { readReference } from "./generate/reference.ts";

const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** Gives the page some data as the module `virtual:NAME`. */
function generated(name: string, read: (root: string) => unknown): Plugin {
  const id = `\0virtual:${name}`;
  return {
    name,
    resolveId: (wanted) => (wanted === `virtual:${name}` ? id : undefined),
    load: (wanted) => (wanted === id ? `export default ${JSON.stringify(read(ROOT))};` : undefined),
  };
}

export default defineConfig({
  // Relative paths let the site work in any folder of a host.
  base: "./",
  plugins: [generated("examples", readExamples), generated("reference", readReference)],
  build: { target: "es2022", modulePreload: false, chunkSizeWarningLimit: 700 },
  worker: { format: "es" },
  server: { fs: { allow: [".."] } },
});
