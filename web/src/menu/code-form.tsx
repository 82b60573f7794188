import { useSignal } from "@preact/signals";
import { useLocation } from "wouter-preact";
import { findRoomCode } from "../protocol/room-code";

/** Joins or watches somebody else's room. */
export function CodeForm() {
  const [, navigate] = useLocation();
  const typed = useSignal("");
  const isWrong = useSignal(false);

  const go = (route: "join" | "watch") => (event: Event) => {
    event.preventDefault();
    const roomCode = findRoomCode(typed.value);
    isWrong.value = !roomCode;
    if (roomCode)
      navigate(`/${typed.value.toUpperCase().includes(`/T/${roomCode}`) ? "t" : route}/${roomCode}`);
  };

  return (
    <form class="form-row code-form" onSubmit={go("join")}>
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
      <div class="actions">
        <button type="submit">Join</button>
        <button type="button" onClick={go("watch")}>
          Watch
        </button>
      </div>
      {isWrong.value && (
        <p class="notice" role="alert">
          A room code is six letters and digits, without I, O, 0 or 1. You can also paste the whole link.
        </p>
      )}
    </form>
  );
}
