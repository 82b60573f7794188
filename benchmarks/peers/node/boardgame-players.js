// These send the messages of boardgame.io's client over plain socket.io. That client also runs a store for
// each player, and would take CPU from the server that is being measured.

import { LobbyClient } from "boardgame.io/dist/cjs/client.js";
import { io } from "socket.io-client";
import { battleship } from "./boardgame-rules.js";
import { drive } from "./drive.js";

// No long polling first, and a socket for each player.
const SOCKET = { transports: ["websocket"], forceNew: true, reconnection: false };

class Player {
  constructor(server, playerID) {
    this.playerID = playerID;
    this.lobby = new LobbyClient({ server });
    this.socket = io(`${server}/${battleship.name}`, SOCKET);
    this.socket.on("sync", (_matchID, { state }) => this.hear(state));
    this.socket.on("update", (_matchID, state) => this.hear(state));
  }

  hear(state) {
    if (state.G.seas) throw new Error("A player can see both fleets.");
    this.state = state;
    this.wake?.();
  }

  async afterMoves(count) {
    while (!(this.state?._stateID >= count)) {
      await new Promise((resolve) => {
        this.wake = resolve;
      });
    }
  }

  async join(matchID) {
    const { playerID } = this;
    const joined = await this.lobby.joinMatch(battleship.name, matchID, { playerID, playerName: playerID });
    Object.assign(this, { matchID, credentials: joined.playerCredentials, state: undefined });
  }

  async sync() {
    this.socket.emit("sync", this.matchID, this.playerID, this.credentials, 2);
    await this.afterMoves(0);
  }

  async move(moves, type, argument) {
    const { matchID, playerID, credentials } = this;
    await this.afterMoves(moves);
    const action = { type: "MAKE_MOVE", payload: { type, args: [argument], playerID, credentials } };
    this.socket.emit("update", action, moves, matchID, playerID);
    await this.afterMoves(moves + 1);
    return this.state.G;
  }

  // When both have left, the server forgets the match, so its heap does not grow from game to game.
  async leave() {
    const { matchID, playerID, credentials } = this;
    if (matchID) await this.lobby.leaveMatch(battleship.name, matchID, { playerID, credentials });
  }
}

function openTable(server) {
  const players = [new Player(server, "0"), new Player(server, "1")];
  let moves = 0;

  async function leave() {
    for (const player of players) await player.leave();
  }

  return {
    async begin({ fleets }) {
      await leave();
      const { lobby } = players[0];
      const { matchID } = await lobby.createMatch(battleship.name, { numPlayers: 2, unlisted: true });
      for (const player of players) await player.join(matchID);
      // Only now: on a database, a sync writes back the list of players, and would undo a join beside it.
      for (const player of players) await player.sync();
      for (moves = 0; moves < 2; moves += 1) await players[moves].move(moves, "place", fleets[moves]);
    },
    fire: async (seat, cell) => (await players[seat].move(moves++, "fire", cell)).last,
    async close() {
      await leave();
      for (const player of players) player.socket.close();
    },
  };
}

await drive(openTable);
