// Plays at the bidding of node_legs.py: one line of JSON in, one out. Usage: node NAME-players.js URL

import { createInterface } from "node:readline";

const OPENING_AT_ONCE = 20;

class Room {
  constructor(table, games, index) {
    Object.assign(this, { table, games, index });
  }

  async nextGame() {
    this.index += 1;
    this.game = this.games[this.index % this.games.length];
    this.turn = 0;
    await this.table.begin(this.game);
  }

  async play(until, latencies) {
    while (performance.now() < until) {
      if (this.turn === this.game.shots.length) await this.nextGame();
      const seat = this.turn % 2;
      const cell = this.game.shots[this.turn];
      const sent = performance.now();
      const { outcome, ship } = await this.table.fire(seat, cell);
      latencies.push((performance.now() - sent) / 1000);
      const truth = this.game.answers[1 - seat][cell];
      if (outcome !== truth.outcome || ship !== truth.ship) throw new Error(`A wrong answer at ${cell}.`);
      this.turn += 1;
    }
  }
}

async function severalAtOnce(items, act) {
  const queue = items.values();
  const work = async () => {
    for (const item of queue) await act(item);
  };
  await Promise.all(Array.from({ length: OPENING_AT_ONCE }, work));
}

/** `openTable(url)` gives `{ begin(game), fire(seat, cell), close() }`. */
export async function drive(openTable) {
  const rooms = [];
  const orders = {
    seat: ({ count, games }) =>
      severalAtOnce(Array.from({ length: count }), async () => {
        const room = new Room(await openTable(process.argv[2]), games, rooms.length);
        rooms.push(room);
        await room.nextGame();
      }),
    async play({ seconds }) {
      const latencies = [];
      const until = performance.now() + seconds * 1000;
      await Promise.all(rooms.map((room) => room.play(until, latencies)));
      return latencies;
    },
    leave: () => severalAtOnce(rooms.splice(0), (room) => room.table.close()),
  };
  for await (const line of createInterface({ input: process.stdin })) {
    const { order, ...details } = JSON.parse(line);
    console.log(JSON.stringify((await orders[order](details)) ?? null));
  }
  process.exit();
}
