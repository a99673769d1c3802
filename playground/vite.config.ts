import { defineConfig } from "vite";

export default defineConfig({
  // Relative paths let the site work in any folder of a host.
  base: "./",
  build: { target: "es2022", modulePreload: false, chunkSizeWarningLimit: 700 },
  worker: { format: "es" },
  server: { fs: { allow: [".."] } },
});
