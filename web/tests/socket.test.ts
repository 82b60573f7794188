import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Socket } from "../src/net/socket";

vi.mock("../src/net/config", () => ({
  config: { value: { keepAliveSeconds: 30, handshakeTimeoutSeconds: 15 } },
}));

let dialled = [];

class FakeWebSocket {
  static OPEN = 1;
  readyState = 0;
  sent = [];

  constructor(url) {
    this.url = url;
    dialled.push(this);
  }
  open() {
    this.readyState = 1;
    this.onopen();
  }
  tell(frame) {
    this.onmessage({ data: JSON.stringify(frame) });
  }
  send(text) {
    this.sent.push(JSON.parse(text).type);
  }
  close() {
    this.readyState = 3;
  }
}

beforeEach(() => {
  dialled = [];
  vi.useFakeTimers();
  vi.stubGlobal("window", globalThis);
  vi.stubGlobal("WebSocket", FakeWebSocket);
});
afterEach(() => void vi.clearAllTimers());

function hostWhoAwaits(seat, handshakeMs = 20) {
  const ws = new FakeWebSocket("ws://games.example/");
  const listener = { frame() {}, closed: vi.fn(), overtaken: vi.fn() };
  const socket = new Socket(ws, { type: "HELLO" }, listener);
  vi.advanceTimersByTime(handshakeMs);
  ws.open();
  ws.tell({ type: "WELCOME", seat: "host", limits: { messagesPerSecond: 10, messageBurst: 20 } });
  ws.tell({ type: "REPORTED", n: 9, next: { action: "FIRE", seats: [seat] } });
  return { ws, socket, listener };
}

test("a hanging gateway is left within 8 s, though the balancer picks it ten more times", () => {
  const { listener } = hostWhoAwaits("guest");
  vi.advanceTimersByTime(7500);
  expect(dialled.slice(1).map((ws) => ws.readyState)).toEqual([...Array(10).fill(3), 0]);
  dialled.at(-1).open();
  expect(listener.overtaken).toHaveBeenCalledWith(dialled.at(-1));
  vi.advanceTimersByTime(1000);
  expect([dialled.length, dialled.at(-1).readyState]).toEqual([12, 1]);
});

test("a link that stalls keeps its socket for 14 s, whoever is to move", () => {
  for (const seat of ["host", "guest"]) {
    const { ws, listener } = hostWhoAwaits(seat);
    vi.advanceTimersByTime(13_900);
    expect([ws.sent, listener.closed.mock.calls]).toEqual([["HELLO", "PING"], []]);
    vi.advanceTimersByTime(200);
    expect(listener.closed).toHaveBeenCalledOnce();
  }
});

test("a slow link's PING is left to come back, with no other socket tried", () => {
  const { ws } = hostWhoAwaits("guest", 3000);
  for (let pings = 0; pings < 5; pings++) {
    vi.advanceTimersByTime(3000 + 1500);
    ws.tell({ type: "PONG" });
  }
  expect([dialled.length, ws.sent.length]).toEqual([1, 6]);
});

test("a quick answer shows that a slow spell is over", () => {
  const { ws, socket } = hostWhoAwaits("host", 3000);
  socket.ask({ type: "FIRE", id: 2, cells: ["A1"] });
  ws.tell({ type: "FIRED", n: 10, id: 2, seat: "host", next: { action: "REPORT", seats: ["guest"] } });
  vi.advanceTimersByTime(3500);
  expect(dialled.length).toBe(2);
});

test("an event that comes while a PING is out says nothing of the link's speed", () => {
  const { ws } = hostWhoAwaits("guest");
  vi.advanceTimersByTime(3300);
  ws.tell({ type: "CHATTED", n: 10, seat: "guest", next: { action: "FIRE", seats: ["guest"] } });
  vi.advanceTimersByTime(3500);
  expect(dialled.length).toBe(2);
});

test("a late answer ends the search", () => {
  const { ws } = hostWhoAwaits("guest");
  vi.advanceTimersByTime(3500);
  ws.tell({ type: "PONG" });
  vi.advanceTimersByTime(2000);
  expect(dialled.map((each) => each.readyState)).toEqual([1, 3]);
});

test("so does a handshake that fails", () => {
  hostWhoAwaits("guest");
  vi.advanceTimersByTime(3500);
  dialled[1].onclose();
  vi.advanceTimersByTime(5000);
  expect(dialled.length).toBe(2);
});
