// A Colyseus room that passes each message to the other seat. Usage: node colyseus-server.js PORT

import { createServer } from "node:http";
import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";

let answered = 0;

// Leaner than the library's RelayRoom, which also keeps a synchronised list of players.
class Relay extends Room {
  maxClients = 2;

  onCreate() {
    // There is no state to patch, so spare each room a timer that fires 20 times a second.
    this.patchRate = null;
    this.onMessage("FIRE", (client, message) => this.broadcast("FIRE", message, { except: client }));
    this.onMessage("REPORT", (client, message) => {
      answered += 1;
      this.broadcast("REPORT", message, { except: client });
    });
  }
}

// Colyseus takes its own routes before this handler sees them.
const http = createServer((_request, response) => response.end(String(answered)));
const server = new Server({ greet: false, transport: new WebSocketTransport({ server: http }) });
server.define("relay", Relay);
await server.listen(Number(process.argv[2]), "127.0.0.1");
