// Classic Battleship for boardgame.io. The whole view goes out with every move, so the state is kept small:
// a sea is one string, with a character for each cell.

import { INVALID_MOVE } from "boardgame.io/dist/cjs/core.js";

const SIZE = 10;
const SHIPS = ["CARRIER", "BATTLESHIP", "CRUISER", "SUBMARINE", "PATROL_BOAT"];
const WATER = ".";
const STRUCK = "x";

export const tally = { answered: 0 };

const indexOf = (cell) => (cell.charCodeAt(0) - "A".charCodeAt(0)) * SIZE + Number(cell.slice(1)) - 1;
const mark = (sea, index, sign) => sea.slice(0, index) + sign + sea.slice(index + 1);

function place({ G, playerID }, fleet) {
  if (G.seas[playerID]) return INVALID_MOVE;
  let sea = WATER.repeat(SIZE * SIZE);
  for (const { ship, cells } of fleet) {
    for (const cell of cells) sea = mark(sea, indexOf(cell), SHIPS.indexOf(ship));
  }
  G.seas[playerID] = sea;
}

function fire({ G, playerID }, cell) {
  const defender = 1 - playerID;
  const index = indexOf(cell);
  const found = G.seas[defender]?.[index];
  if (found === undefined || found === STRUCK) return INVALID_MOVE;
  const sea = mark(G.seas[defender], index, STRUCK);
  G.seas[defender] = sea;
  G.charts[playerID] = mark(G.charts[playerID], index, found === WATER ? "o" : STRUCK);
  if (found === WATER) G.last = { outcome: "MISS" };
  else G.last = sea.includes(found) ? { outcome: "HIT" } : { outcome: "SUNK", ship: SHIPS[found] };
  if (!/\d/.test(sea)) G.winner = playerID;
  tally.answered += 1;
}

export const battleship = {
  name: "battleship",
  minPlayers: 2,
  maxPlayers: 2,
  disableUndo: true,
  // `deltaState` stays off: with so small a state it saves no CPU.
  setup: () => ({ seas: [null, null], charts: Array(2).fill(WATER.repeat(SIZE * SIZE)) }),
  playerView: ({ G, playerID }) => ({ ...G, seas: undefined, sea: G.seas[playerID] }),
  turn: { minMoves: 1, maxMoves: 1 },
  moves: {
    place: { move: place, client: false, redact: true },
    fire: { move: fire, client: false },
  },
  endIf: ({ G }) => G.winner && { winner: G.winner },
};
