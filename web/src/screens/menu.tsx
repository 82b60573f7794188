import { useSignal } from "@preact/signals";
import { Link, useLocation } from "wouter-preact";
import { openRoom } from "../net/api";
import { findRoomCode } from "../protocol/room-code";
import { keepTicket, savedSeats, seatPath } from "../table/saved-seat";
import { chosenName, NameField } from "../widgets/name-field";
import { useTitle } from "../widgets/page";
import { Seascape } from "../widgets/seascape";
import { useRequest } from "../widgets/use-request";
import { Levels } from "./single";

// A room's default lifetime.
const RESUMABLE_MS = 3600 * 1000;

export function MenuScreen() {
  useTitle(null);
  return (
    <main class="menu">
      <header class="hero">
        <div>
          <h1>Fleetfire</h1>
          <p>Hide your fleet. Find theirs.</p>
        </div>
        <Seascape />
      </header>
      <OpenGames />
      <section class="card">
        <h2>Play a friend</h2>
        <HostForm />
        <JoinForm />
      </section>
      <section class="card">
        <h2>Play the computer</h2>
        <Levels />
      </section>
    </main>
  );
}

function OpenGames() {
  const seats = savedSeats().filter((saved) => !saved.closed && Date.now() - saved.savedAt < RESUMABLE_MS);
  if (seats.length === 0) return null;
  return (
    <nav class="open-games" aria-label="Your games">
      {seats.slice(0, 3).map((saved) => (
        <Link key={seatPath(saved)} href={seatPath(saved)} class="button">
          Return to {saved.roomCode} as {saved.seat}
        </Link>
      ))}
    </nav>
  );
}

function HostForm() {
  const [, navigate] = useLocation();
  const { run, isBusy, problem } = useRequest();

  function host(event: Event) {
    event.preventDefault();
    void run(
      () => openRoom({ name: chosenName() }),
      (ticket) => navigate(keepTicket(ticket)),
    );
  }

  return (
    <form class="form-row" onSubmit={host}>
      <NameField />
      <button type="submit" class="primary" aria-busy={isBusy}>
        Host a game
      </button>
      {problem && (
        <p class="notice" role="alert">
          {problem.message}
        </p>
      )}
    </form>
  );
}

function JoinForm() {
  const [, navigate] = useLocation();
  const typed = useSignal("");
  const isWrong = useSignal(false);

  function join(event: Event) {
    event.preventDefault();
    const roomCode = findRoomCode(typed.value);
    isWrong.value = !roomCode;
    if (roomCode) navigate(`/join/${roomCode}`);
  }

  return (
    <form class="form-row" onSubmit={join}>
      <label class="field">
        Room code or link
        <input
          autocomplete="off"
          autocapitalize="characters"
          spellcheck={false}
          aria-invalid={isWrong.value}
          value={typed.value}
          onInput={(event) => {
            typed.value = event.currentTarget.value;
          }}
        />
      </label>
      <button type="submit">Join</button>
      {isWrong.value && (
        <p class="notice" role="alert">
          A room code is six letters and digits, without I, O, 0 or 1. You can also paste the whole link.
        </p>
      )}
    </form>
  );
}
