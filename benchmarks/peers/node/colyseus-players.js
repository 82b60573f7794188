import { Client } from "colyseus.js";
import { drive } from "./drive.js";

async function openTable(url) {
  const client = new Client(url);
  const host = await client.create("relay");
  const seats = [host, await client.joinById(host.roomId)];
  let game;
  let hear;
  seats.forEach((room, seat) => {
    room.onMessage("FIRE", ({ cells }) => {
      room.send("REPORT", { results: cells.map((cell) => game.answers[seat][cell]) });
    });
    room.onMessage("REPORT", ({ results }) => hear(results[0]));
  });
  return {
    begin(next) {
      game = next;
    },
    fire: (seat, cell) =>
      new Promise((resolve) => {
        hear = resolve;
        seats[seat].send("FIRE", { cells: [cell] });
      }),
    close: () => Promise.all(seats.map((room) => room.leave())),
  };
}

await drive(openTable);
