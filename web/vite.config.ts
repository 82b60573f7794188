import { defineConfig, type Plugin } from "vitest/config";

const server = process.env.FLEETFIRE_SERVER ?? "http://127.0.0.1:8080";

/** The service worker keeps every file that the page names. A browser fetches no link of this kind by itself. */
const nameLaterFiles: Plugin = {
  name: "name-later-files",
  transformIndexHtml: (_, { bundle = {} }) =>
    Object.keys(bundle)
      .filter((file) => file.startsWith("assets/") && !file.startsWith("assets/index-"))
      .map((file) => ({ tag: "link", attrs: { rel: "later", href: `./${file}` }, injectTo: "head" })),
};

export default defineConfig({
  // Relative, so that the gateway can move the app under a sub-path by rewriting <base>.
  base: "./",
  plugins: [nameLaterFiles],
  build: {
    outDir: "../services/gateway/fleetfire_gateway/static",
    emptyOutDir: true,
    modulePreload: { polyfill: false },
    rollupOptions: {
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
