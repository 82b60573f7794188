// Generated from lib/fleetfire/protocol by `make types`. Do not edit.

export interface Protocol {
  clientFrame: Hello | Ping | Ready | Fire | Report | Draw | Reveal | Chat | Resign | Rematch | Leave;
  notice: Welcome | Pong | Outage | Error;
  event:
    | Opened
    | Joined
    | Started
    | Away
    | Back
    | Readied
    | Fired
    | Reported
    | Drew
    | Chatted
    | Resigned
    | RematchOffered
    | Left
    | Extended
    | Claimed
    | Revealed
    | Finished
    | Closed
    | Gust;
  request: CreateRoom | TakeSeat | FindMatch | CreateTournament;
  reply:
    | Ticket
    | RoomInfo
    | GameList
    | MatchQueues
    | Maintenance
    | AppConfig
    | Problem
    | TournamentInfo
    | TournamentTicket
    | EntrantTicket
    | Place;
}
export interface Hello {
  v?: 2;
  type: "HELLO";
  /**
   * None: watch.
   */
  token?: string | null;
  /**
   * The last `n` seen.
   */
  since?: number;
  /**
   * Random for each instance of a client.
   */
  client?: string | null;
  /**
   * Rises with each connection of that instance.
   */
  attempt?: number | null;
}
export interface Ping {
  v?: 2;
  type: "PING";
}
export interface Ready {
  v?: 2;
  id: number;
  commitment?: string | null;
  type: "READY";
}
export interface Fire {
  v?: 2;
  id: number;
  /**
   * @minItems 1
   */
  cells: string[];
  weapon?: ("gun" | "bomb" | "incendiary") | null;
  type: "FIRE";
}
export interface Report {
  v?: 2;
  id: number;
  /**
   * @minItems 1
   */
  results: Answer[];
  type: "REPORT";
}
export interface Answer {
  outcome: "MISS" | "HIT" | "SUNK";
  ship?: string | null;
}
export interface Draw {
  v?: 2;
  id: number;
  from: string;
  to: string;
  type: "DRAW";
}
export interface Reveal {
  v?: 2;
  id: number;
  salt: string;
  fleet: PlacedShip[];
  type: "REVEAL";
}
export interface PlacedShip {
  ship: string;
  cells: string[];
}
export interface Chat {
  v?: 2;
  id: number;
  type: "CHAT";
  text: string;
}
export interface Resign {
  v?: 2;
  id: number;
  type: "RESIGN";
}
export interface Rematch {
  v?: 2;
  id: number;
  type: "REMATCH";
}
export interface Leave {
  v?: 2;
  id: number;
  type: "LEAVE";
}
export interface Welcome {
  v?: 2;
  type: "WELCOME";
  seat: ("host" | "guest") | null;
  head: number;
  lastId: number;
  now: number;
  limits: Limits;
}
export interface Limits {
  messagesPerSecond: number;
  messageBurst: number;
}
export interface Pong {
  v?: 2;
  type: "PONG";
}
/**
 * The server cannot take moves for now. It keeps the game, and lets no clock run out.
 */
export interface Outage {
  v?: 2;
  type: "OUTAGE";
  over: boolean;
}
export interface Error {
  v?: 2;
  type: "ERROR";
  /**
   * The refused command's, if it had a readable one.
   */
  id: number | null;
  code: "VALIDATION" | "CONFLICT" | "VERSION_MISMATCH" | "RATE_LIMITED" | "FATAL";
  detail: string;
  retryAfterMs?: number | null;
}
export interface Opened extends EventFields {
  type: "OPENED";
  /**
   * Takes the place of the last one. With `next.deadline`, these are all the limits that can end a game.
   */
  expires?: Expiries | null;
  format: number;
  roomCode: string;
  game: string;
  rules: NavalRules | LineRules;
  turnSeconds: number | null;
  readSeconds: number;
  verified: boolean;
  watchable: boolean;
  quickMatch: boolean;
  pace?: "live" | "relaxed";
  /**
   * In a live room: how long a seat may be away.
   */
  awaySeconds?: number | null;
  /**
   * There is no rematch, as in a tournament's game.
   */
  singleRound?: boolean;
  /**
   * The features that a client needs to play by these rules.
   */
  requires?: string[] | null;
}
/**
 * When each limit on time that now applies will run out, in epoch milliseconds.
 */
export interface Expiries {
  /**
   * The room closes unless a guest has come.
   */
  join?: number | null;
  /**
   * The round's lifetime ends.
   */
  round?: number | null;
  /**
   * The host, who is away, forfeits.
   */
  host?: number | null;
  guest?: number | null;
  /**
   * The room closes: both seats are away, or its result has been kept for long enough.
   */
  room?: number | null;
}
export interface NavalRules {
  /**
   * The number of rows, and of columns unless that is given.
   */
  size: number;
  /**
   * @minItems 1
   * @maxItems 20
   */
  fleet: Ship[];
  /**
   * False: ships may not touch, not even at corners.
   */
  touching: boolean;
  first: "host" | "guest" | "random";
  salvo: number | ("enemy_ships" | "own_ships" | "desperation");
  again: "never" | "hit" | "sunk";
  announce: "ship" | "sunk" | "hit";
  ammo: number | null;
  /**
   * Present exactly when there is ammunition.
   */
  prices?: Prices | null;
  columns?: number | null;
  /**
   * No ship lies on one, and no shot is aimed at one.
   */
  islands?: string[] | null;
  /**
   * True joins opposite edges.
   */
  wrap?: boolean | null;
  wind?: Wind | null;
}
export interface Ship {
  ship: string;
  /**
   * @minItems 1
   * @maxItems 26
   */
  shape: string[];
}
/**
 * What the special weapons cost. The gun costs 1 for each cell.
 */
export interface Prices {
  bomb: number;
  incendiary: number;
}
export interface Wind {
  /**
   * The turns that each seat has between two gusts.
   */
  every: number;
  gusts: number;
}
export interface LineRules {
  /**
   * Dots along each side.
   */
  size: number;
  first: "host" | "guest" | "random";
}
export interface EventFields {
  v: 2;
  n: number;
  at: number;
  next: Next | null;
  /**
   * On the first event that a command caused: that command's.
   */
  id?: number | null;
}
/**
 * What is awaited, and from whom.
 */
export interface Next {
  action: "READY" | "FIRE" | "REPORT" | "DRAW" | "REVEAL";
  seats: ("host" | "guest")[];
  /**
   * Epoch milliseconds.
   */
  deadline?: number | null;
  /**
   * FIRE: the most cells allowed.
   */
  shots?: number | null;
  /**
   * FIRE, with ammunition: the weapons that the seat can pay for.
   */
  weapons?: ("gun" | "bomb" | "incendiary")[] | null;
  /**
   * REPORT: the cells to answer. DRAW: the path's ends from which a line can be drawn.
   */
  cells?: string[] | null;
}
export interface Joined extends EventFields {
  type: "JOINED";
  /**
   * Takes the place of the last one. With `next.deadline`, these are all the limits that can end a game.
   */
  expires?: Expiries | null;
  seat: "host" | "guest";
  name: string | null;
  bot: boolean;
}
export interface Started extends EventFields {
  type: "STARTED";
  /**
   * Takes the place of the last one. With `next.deadline`, these are all the limits that can end a game.
   */
  expires?: Expiries | null;
  round: number;
  first: "host" | "guest";
  /**
   * With wind: where the first gust will blow.
   */
  forecast?: ("north" | "east" | "south" | "west") | null;
}
export interface Away extends EventFields {
  type: "AWAY";
  /**
   * Takes the place of the last one. With `next.deadline`, these are all the limits that can end a game.
   */
  expires?: Expiries | null;
  seat: "host" | "guest";
}
export interface Back extends EventFields {
  type: "BACK";
  /**
   * Takes the place of the last one. With `next.deadline`, these are all the limits that can end a game.
   */
  expires?: Expiries | null;
  seat: "host" | "guest";
}
export interface Readied extends EventFields {
  type: "READIED";
  /**
   * Takes the place of the last one. With `next.deadline`, these are all the limits that can end a game.
   */
  expires?: Expiries | null;
  seat: "host" | "guest";
  commitment?: string | null;
}
export interface Fired extends EventFields {
  type: "FIRED";
  /**
   * Takes the place of the last one. With `next.deadline`, these are all the limits that can end a game.
   */
  expires?: Expiries | null;
  seat: "host" | "guest";
  /**
   * All that the defender must answer.
   */
  cells: string[];
  weapon?: ("gun" | "bomb" | "incendiary") | null;
  /**
   * Those of `cells` where a hit will burn.
   */
  aflame?: string[] | null;
  /**
   * What the seat has left.
   */
  ammo?: number | null;
}
export interface Reported extends EventFields {
  type: "REPORTED";
  /**
   * Takes the place of the last one. With `next.deadline`, these are all the limits that can end a game.
   */
  expires?: Expiries | null;
  /**
   * The defender.
   */
  seat: "host" | "guest";
  results: Result[];
}
export interface Result {
  cell: string;
  outcome: "MISS" | "HIT" | "SUNK";
  ship?: string | null;
}
export interface Drew extends EventFields {
  type: "DREW";
  /**
   * Takes the place of the last one. With `next.deadline`, these are all the limits that can end a game.
   */
  expires?: Expiries | null;
  seat: "host" | "guest";
  from: string;
  to: string;
}
export interface Chatted extends EventFields {
  type: "CHATTED";
  /**
   * Takes the place of the last one. With `next.deadline`, these are all the limits that can end a game.
   */
  expires?: Expiries | null;
  seat: "host" | "guest";
  /**
   * Withheld from spectators and replays.
   */
  text?: string | null;
}
export interface Resigned extends EventFields {
  type: "RESIGNED";
  /**
   * Takes the place of the last one. With `next.deadline`, these are all the limits that can end a game.
   */
  expires?: Expiries | null;
  seat: "host" | "guest";
}
export interface RematchOffered extends EventFields {
  type: "REMATCH_OFFERED";
  /**
   * Takes the place of the last one. With `next.deadline`, these are all the limits that can end a game.
   */
  expires?: Expiries | null;
  seat: "host" | "guest";
}
export interface Left extends EventFields {
  type: "LEFT";
  /**
   * Takes the place of the last one. With `next.deadline`, these are all the limits that can end a game.
   */
  expires?: Expiries | null;
  seat: "host" | "guest";
}
/**
 * The server was out of service, so `next.deadline` has started again.
 */
export interface Extended extends EventFields {
  type: "EXTENDED";
  /**
   * Takes the place of the last one. With `next.deadline`, these are all the limits that can end a game.
   */
  expires?: Expiries | null;
}
export interface Claimed extends EventFields {
  type: "CLAIMED";
  /**
   * Takes the place of the last one. With `next.deadline`, these are all the limits that can end a game.
   */
  expires?: Expiries | null;
  winner: ("host" | "guest") | null;
  reason: "sunk" | "last_line" | "out_of_ammo" | "resigned" | "timed_out" | "abandoned" | "cheated";
  limit?: ("away" | "answer" | "placing" | "turn" | "proof" | "lifetime" | "join") | null;
}
export interface Revealed extends EventFields {
  type: "REVEALED";
  /**
   * Takes the place of the last one. With `next.deadline`, these are all the limits that can end a game.
   */
  expires?: Expiries | null;
  seat: "host" | "guest";
  salt: string;
  fleet: PlacedShip[];
  honest: boolean;
}
export interface Finished extends EventFields {
  type: "FINISHED";
  /**
   * Takes the place of the last one. With `next.deadline`, these are all the limits that can end a game.
   */
  expires?: Expiries | null;
  winner: ("host" | "guest") | null;
  reason: "sunk" | "last_line" | "out_of_ammo" | "resigned" | "timed_out" | "abandoned" | "cheated";
  limit?: ("away" | "answer" | "placing" | "turn" | "proof" | "lifetime" | "join") | null;
}
export interface Closed extends EventFields {
  type: "CLOSED";
  /**
   * Takes the place of the last one. With `next.deadline`, these are all the limits that can end a game.
   */
  expires?: Expiries | null;
  reason: "left" | "expired" | "no_show" | "operator";
}
export interface Gust extends EventFields {
  type: "GUST";
  /**
   * Takes the place of the last one. With `next.deadline`, these are all the limits that can end a game.
   */
  expires?: Expiries | null;
  toward: "north" | "east" | "south" | "west";
  /**
   * Of the next gust. The last has none.
   */
  forecast?: ("north" | "east" | "south" | "west") | null;
}
export interface CreateRoom {
  game?: string;
  /**
   * Replaces fields of the game's rules.
   */
  rules?: {
    [k: string]: unknown;
  } | null;
  name?: string | null;
  /**
   * Seats the AI as guest.
   */
  ai?: ("easy" | "medium" | "hard" | "expert") | null;
  turnSeconds?: number | null;
  /**
   * How long a connected seat may take to REPORT or REVEAL.
   */
  readSeconds?: number | null;
  verified?: boolean;
  watchable?: boolean;
  /**
   * In a relaxed room being away never loses, and whoever is awaited has days.
   */
  pace?: "live" | "relaxed";
}
export interface TakeSeat {
  name?: string | null;
}
export interface FindMatch {
  game?: string;
  name?: string | null;
  /**
   * A random name for this browser or program. Two requests with the same one never meet.
   */
  client?: string | null;
  /**
   * Tells the stranger that this player is a bot.
   */
  bot?: boolean;
  /**
   * The code of a match that fell through. Whoever stayed in it goes to the front of the queue.
   */
  after?: string | null;
}
export interface CreateTournament {
  title?: string;
  game?: string;
  /**
   * Replaces fields of the game's rules, except `first`: the tournament shares out first moves.
   */
  rules?: {
    [k: string]: unknown;
  } | null;
  format?: "round_robin" | "knockout";
  /**
   * 60 unless given. There is always a clock, so that nobody can hold the others up.
   */
  turnSeconds?: number | null;
}
/**
 * The right to a seat. Whoever holds the token holds the seat.
 */
export interface Ticket {
  roomCode: string;
  seat: "host" | "guest";
  token: string;
}
export interface RoomInfo {
  roomCode: string;
  game: string;
  rules: NavalRules | LineRules;
  phase: "waiting" | "placing" | "playing" | "finished";
  names: Names;
  freeSeat: boolean;
  turnSeconds: number | null;
  verified: boolean;
  watchable: boolean;
  pace?: "live" | "relaxed";
  /**
   * The features that a client needs to play by these rules.
   */
  requires?: string[] | null;
  /**
   * With `next` and `result`, told only to one who gives a seat's token.
   */
  round?: number | null;
  next?: Next | null;
  result?: RoundResult | null;
}
export interface Names {
  host: string | null;
  guest: string | null;
}
export interface RoundResult {
  winner: ("host" | "guest") | null;
  reason: "sunk" | "last_line" | "out_of_ammo" | "resigned" | "timed_out" | "abandoned" | "cheated";
  limit?: ("away" | "answer" | "placing" | "turn" | "proof" | "lifetime" | "join") | null;
}
export interface GameList {
  games: GameInfo[];
}
export interface GameInfo {
  game: string;
  rules: NavalRules | LineRules;
  levels: string[];
  /**
   * Ready-made fleets, legal under the rules as they stand.
   */
  layouts: Layout[];
}
export interface Layout {
  name: string;
  fleet: PlacedShip[];
}
export interface MatchQueues {
  /**
   * For each game, how many are waiting for a stranger.
   */
  waiting: {
    [k: string]: number;
  };
}
export interface Maintenance {
  /**
   * The operator's words for players, while no new room can open. Null at other times.
   */
  message: string | null;
}
/**
 * The settings that the web app takes from its gateway.
 */
export interface AppConfig {
  version: string;
  publicUrl: string | null;
  /**
   * Where others on the server's network can reach it. Told only to a browser on the server itself.
   */
  lanUrl: string | null;
  httpTimeoutSeconds: number;
  handshakeTimeoutSeconds: number;
  keepAliveSeconds: number;
  joinRetryCount: number;
  joinRetryDelayMs: number;
  roomIdleTimeoutSeconds: number;
  aiMoveDelayMs: number;
  aiDecisionBudgetMs: number;
  aiSeed: number | null;
}
export interface Problem {
  type: string;
  title: string;
  status: number;
  detail: string;
}
export interface TournamentInfo {
  code: string;
  title: string;
  game: string;
  rules: NavalRules | LineRules;
  /**
   * The features that a client needs to play by these rules.
   */
  requires?: string[] | null;
  format: "round_robin" | "knockout";
  turnSeconds: number;
  noShowSeconds: number;
  phase: "open" | "playing" | "finished";
  endedEarly: boolean;
  /**
   * When it is removed, with its replays. While it is being played, when it is ended.
   */
  expiresAt: number;
  /**
   * As a bearer token, it frees further look-ups from the limit on requests.
   */
  watchToken: string;
  standings: Standing[];
  matches: MatchInfo[];
  /**
   * The server's time, while a match has a `deadline`.
   */
  now?: number | null;
}
export interface Standing {
  rank: number;
  id: number;
  name: string;
  kind: "person" | "bot" | "ai";
  status: "waiting" | "wanted" | "ready" | "playing" | "done" | "withdrawn";
  /**
   * Decided matches, with those won or lost without a game. A bye is none.
   */
  played: number;
  won: number;
  drawn: number;
  lost: number;
  points: number;
}
export interface MatchInfo {
  id: number;
  /**
   * In a knockout, from 1.
   */
  round?: number | null;
  /**
   * The id of the entrant who moves first.
   */
  host?: number | null;
  guest?: number | null;
  underWay?: boolean;
  /**
   * Of the game under way, once its room is open.
   */
  roomCode?: string | null;
  /**
   * The rooms of all its games so far, oldest first. Each has a replay.
   */
  games?: string[];
  /**
   * Whoever is not ready by then loses it. Epoch milliseconds.
   */
  deadline?: number | null;
  decision?: ("played" | "draw" | "void" | "no_show" | "withdrawn" | "settled" | "bye") | null;
  winner?: number | null;
}
export interface TournamentTicket {
  code: string;
  /**
   * The organiser's.
   */
  token: string;
}
export interface EntrantTicket {
  id: number;
  /**
   * It is also the token of the entrant's seat in each of its games.
   */
  token: string;
}
/**
 * Where one entrant stands.
 */
export interface Place {
  id: number;
  phase: "open" | "playing" | "finished";
  status: "waiting" | "wanted" | "ready" | "playing" | "done" | "withdrawn";
  roomCode?: string | null;
  seat?: ("host" | "guest") | null;
}
