/** A room's boards as the public sees them: the shots in each sea, or the one line. */

import { element } from "./dom.js";

// In cells.
const MARK_RADIUS = { miss: 0.14, hit: 0.3, sunk: 0.42, aimed: 0.34, dot: 0.2, island: 0.48 };

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const middleOf = (cell) => [Number(cell.slice(1)) - 0.5, cell.charCodeAt(0) - 64.5];
const upTo = (count) => Array.from({ length: count }, (_, index) => index);

export function drawBoards(holder, room) {
  const version = room ? `${room.roomCode} ${room.events.at(-1)?.n}` : "";
  if (holder.dataset.version === version) return;
  holder.dataset.version = version;
  holder.replaceChildren(...(room?.boards ?? []).map((board) => figure(board, room.events)));
}

function figure({ seat, rows, columns, marks }, events) {
  const title = seat ? `The ${seat}'s sea` : "The line";
  const described = Object.entries(marks).map(([cell, mark]) => `${cell} ${mark}`);
  const grid = [
    ...upTo(rows + 1).map((y) => `M0 ${y}H${columns}`),
    ...upTo(columns + 1).map((x) => `M${x} 0V${rows}`),
  ];
  const picture = shape(
    "svg",
    {
      viewBox: `-1 -1 ${columns + 1.1} ${rows + 1.1}`,
      role: "img",
      "aria-label": `${title}: ${described.join(", ")}`,
    },
    shape("rect", { class: "water", width: columns, height: rows }),
    shape("path", { class: "grid", d: grid.join("") }),
    ...upTo(columns).map((x) => shape("text", { x: x + 0.5, y: -0.3 }, x + 1)),
    ...upTo(rows).map((y) => shape("text", { x: -0.5, y: y + 0.7 }, String.fromCharCode(65 + y))),
    shape("path", { class: "strokes", d: strokes(events) }),
    ...Object.entries(marks).map(([cell, mark]) => {
      const [cx, cy] = middleOf(cell);
      return shape(
        "circle",
        { class: mark, cx, cy, r: MARK_RADIUS[mark] },
        shape("title", {}, `${cell} ${mark}`),
      );
    }),
  );
  return element("figure", {}, element("figcaption", {}, title), picture);
}

function strokes(events) {
  const round = events.slice(events.findLastIndex(({ type }) => type === "STARTED") + 1);
  const drawn = round.filter(({ type }) => type === "DREW");
  return drawn.map(({ from, to }) => `M${middleOf(from)}L${middleOf(to)}`).join("");
}
