/** The app's names for the types generated from the server's models. */

import type { CreateRoom, Finished, Gust, Opened, Protocol, Ticket } from "./generated";

export type {
  Answer,
  AppConfig,
  CreateRoom,
  CreateTournament,
  EntrantTicket,
  Error as ErrorFrame,
  Expiries,
  FindMatch,
  Limits,
  Maintenance,
  MatchInfo,
  MatchQueues,
  NavalRules,
  Next,
  Place as EntrantPlace,
  PlacedShip,
  Result as Strike,
  RoomInfo,
  Standing as TournamentStanding,
  Ticket,
  TournamentInfo,
  TournamentTicket,
  Welcome,
} from "./generated";

export type Seat = Ticket["seat"];
export type Level = NonNullable<CreateRoom["ai"]>;
export type TimeLimit = NonNullable<Finished["limit"]>;
export type Direction = Gust["toward"];
export type Rules = Opened["rules"];

export type GameEvent = Protocol["event"];
export type EventOf<Type extends GameEvent["type"]> = Extract<GameEvent, { type: Type }>;
export type ServerFrame = GameEvent | Protocol["notice"];
export type ClientFrame = Protocol["clientFrame"];

type WithoutId<Frame> = Frame extends { id: number } ? Omit<Frame, "id"> : never;

/** A frame that changes a room, before the transport has numbered it. */
export type Command = WithoutId<ClientFrame>;
