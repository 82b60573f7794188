// Usage: [DATABASE_URL=postgres://...] node boardgame-server.js PORT

import { PostgresStore } from "bgio-postgres";
import { Server } from "boardgame.io/dist/cjs/server.js";
import { battleship, tally } from "./boardgame-rules.js";

const url = process.env.DATABASE_URL;
const db = url ? new PostgresStore(url, { logging: false }) : undefined;
const server = Server({ games: [battleship], origins: false, db });
server.router.get("/answered", (context) => {
  context.body = String(tally.answered);
});
// It has no option for the host, but hands `port` to Node's `listen` as it is.
await server.run({ port: { port: Number(process.argv[2]), host: "127.0.0.1" } });
process.on("SIGTERM", () => process.exit());
