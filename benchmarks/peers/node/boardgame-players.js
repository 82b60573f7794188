import { Client, LobbyClient } from "boardgame.io/dist/cjs/client.js";
import { SocketIO } from "boardgame.io/dist/cjs/multiplayer.js";
import { battleship } from "./boardgame-rules.js";
import { drive } from "./drive.js";

// No long polling first, and a socket for each player.
const SOCKET = { transports: ["websocket"], forceNew: true, reconnection: false };

async function takeSeat(server, lobby, matchID, playerID) {
  const joined = await lobby.joinMatch(battleship.name, matchID, { playerID, playerName: playerID });
  const client = Client({
    game: battleship,
    multiplayer: SocketIO({ server, socketOpts: SOCKET }),
    matchID,
    playerID,
    credentials: joined.playerCredentials,
    debug: false,
  });
  client.start();
  await afterMoves(client, 0);
  return client;
}

function afterMoves(client, count) {
  const reached = (state) => state?._stateID >= count;
  if (reached(client.getState())) return client.getState();
  return new Promise((resolve) => {
    const unsubscribe = client.subscribe((state) => {
      if (!reached(state)) return;
      unsubscribe();
      resolve(state);
    });
  });
}

function openTable(server) {
  const lobby = new LobbyClient({ server });
  let clients = [];
  let moves = 0;

  async function move(seat, name, argument) {
    await afterMoves(clients[seat], moves);
    clients[seat].moves[name](argument);
    moves += 1;
    return (await afterMoves(clients[seat], moves)).G;
  }

  // When both have left, the server forgets the match, so its heap does not grow from game to game.
  async function close() {
    for (const client of clients.splice(0)) {
      const { matchID, playerID, credentials } = client;
      await lobby.leaveMatch(battleship.name, matchID, { playerID, credentials });
      client.stop();
    }
  }

  return {
    async begin({ fleets }) {
      await close();
      const { matchID } = await lobby.createMatch(battleship.name, { numPlayers: 2, unlisted: true });
      clients = [await takeSeat(server, lobby, matchID, "0"), await takeSeat(server, lobby, matchID, "1")];
      moves = 0;
      await move(0, "place", fleets[0]);
      await move(1, "place", fleets[1]);
      if (clients[0].getState().G.seas) throw new Error("A player can see both fleets.");
    },
    fire: async (seat, cell) => (await move(seat, "fire", cell)).last,
    close,
  };
}

await drive(openTable);
