import { defineConfig } from "vitest/config";

const server = process.env.FLEETFIRE_SERVER ?? "http://127.0.0.1:8080";

export default defineConfig({
  // Relative, so that the gateway can move the app under a sub-path by rewriting <base>.
  base: "./",
  build: {
    outDir: "../services/gateway/fleetfire_gateway/static",
    emptyOutDir: true,
    modulePreload: { polyfill: false },
    rollupOptions: {
      // The app is one script, so an open page never needs a file that a later release has dropped.
      input: { index: "index.html", sw: "worker/sw.ts" },
      output: { entryFileNames: ({ name }) => (name === "sw" ? "sw.js" : "assets/[name]-[hash].js") },
    },
  },
  // No source names it, so Vite would find it late and break the first page load of a fresh clone.
  optimizeDeps: { include: ["preact/jsx-dev-runtime"] },
  server: {
    proxy: { "/api": server, "/ws": { target: server, ws: true } },
  },
  test: { include: ["tests/**/*.test.ts"], testTimeout: 60_000 },
});
