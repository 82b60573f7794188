import { defineConfig } from "vitest/config";

const server = process.env.FLEETFIRE_SERVER ?? "http://127.0.0.1:8080";

export default defineConfig({
  // Relative, so that the gateway can move the app under a sub-path by rewriting <base>.
  base: "./",
  build: {
    outDir: "../services/gateway/fleetfire_gateway/static",
    emptyOutDir: true,
    modulePreload: { polyfill: false },
  },
  server: {
    proxy: { "/api": server, "/ws": { target: server, ws: true } },
  },
  test: { include: ["tests/**/*.test.ts"], testTimeout: 60_000 },
});
