import { type Signal, useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { GameProps } from "../games/game";
import { cleanText, MAX_CHAT_UNITS } from "../protocol/text";
import { loadSeat, updateSeat } from "../table/saved-seat";
import { isVisible } from "../visibility";
import { Icon } from "../widgets/icon";
import { playerName } from "./wording";

interface ChatProps extends GameProps {
  /** Matters on a narrow screen only: a wide one always shows the chat. */
  isOpen: Signal<boolean>;
}

// As in `room.css`.
const ALWAYS_OPEN = "(min-width: 1100px)";

function useUnread({ table: { seat }, room }: GameProps, isOpen: boolean): number {
  const { roomCode } = room.opened;
  const read = useRef(0);
  read.current ||= (seat && loadSeat(roomCode, seat)?.chatRead) || 0;
  const unread = room.chat.filter((line) => line.seat !== seat && line.n > read.current);
  const isSeen = isVisible.value && (isOpen || matchMedia(ALWAYS_OPEN).matches);
  useLayoutEffect(() => {
    const chatRead = unread.at(-1)?.n;
    if (!seat || !isSeen || !chatRead) return;
    read.current = chatRead;
    updateSeat({ roomCode, seat }, { chatRead });
  });
  return isSeen ? 0 : unread.length;
}

export function ChatButton({ table, room, isOpen }: ChatProps) {
  const unread = useUnread({ table, room }, isOpen.value);
  return (
    <button
      type="button"
      class="quiet square chat-button"
      aria-expanded={isOpen.value}
      onClick={() => {
        isOpen.value = !isOpen.value;
      }}
    >
      <Icon name="chat" />
      <span class="sr-only">Chat </span>
      <span class="badge" aria-live="polite" aria-atomic="true">
        {unread > 0 && (
          <>
            {unread}
            <span class="sr-only"> new</span>
          </>
        )}
      </span>
    </button>
  );
}

export function Chat({ table, room, isOpen }: ChatProps) {
  const typed = useSignal("");
  const log = useRef<HTMLDivElement>(null);
  const field = useRef<HTMLInputElement>(null);
  const unsent = table.pending.value.filter((command) => command.type === "CHAT");
  const text = cleanText(typed.value);
  const excess = text.length - MAX_CHAT_UNITS;

  useLayoutEffect(
    () => log.current?.scrollTo(0, log.current.scrollHeight),
    [room.chat.length, unsent.length, isOpen.value],
  );
  useLayoutEffect(() => {
    if (!isOpen.value) return;
    field.current?.focus({ preventScroll: true });
    field.current?.closest("aside")?.scrollIntoView({ block: "nearest" });
  }, [isOpen.value]);

  function close() {
    isOpen.value = false;
    document.querySelector<HTMLElement>(".bar .chat-button")?.focus();
  }

  async function send(event: Event) {
    event.preventDefault();
    if (!text || excess > 0) return;
    typed.value = "";
    field.current?.focus();
    const isAccepted = await table.send({ type: "CHAT", text });
    if (!isAccepted) typed.value = `${text} ${typed.value}`.trim();
  }

  return (
    <aside
      class={`chat card ${isOpen.value ? "is-open" : ""}`}
      aria-label="Chat"
      onKeyDown={(event) => event.key === "Escape" && close()}
    >
      <header>
        <h2>Chat</h2>
        <button type="button" class="quiet chat-button" onClick={close}>
          Close
        </button>
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so keys must reach it */}
      <div ref={log} role="log" aria-label="Messages" tabIndex={0}>
        {room.chat.map((line) => (
          <p key={line.n} class={line.seat === table.seat ? "is-own" : undefined} dir="auto">
            <bdi class="sr-only">{line.seat === table.seat ? "You" : playerName(room, line.seat)}: </bdi>
            {line.text ?? <em>Message not kept</em>}
          </p>
        ))}
        {unsent.map((line, index) => (
          <p key={`unsent ${index}`} class="is-own is-unsent" dir="auto">
            <span>{line.text}</span> <small>Sending…</small>
          </p>
        ))}
      </div>
      <form onSubmit={send}>
        <input
          ref={field}
          dir="auto"
          aria-label="Message"
          placeholder="Say something"
          autocomplete="off"
          enterKeyHint="send"
          disabled={Boolean(room.closed)}
          value={typed.value}
          onInput={(event) => {
            typed.value = event.currentTarget.value;
          }}
        />
        <button type="submit" disabled={!text || excess > 0 || Boolean(room.closed)}>
          Send
        </button>
      </form>
      {text.length > MAX_CHAT_UNITS * 0.8 && (
        <p class={excess > 0 ? "notice" : "muted"}>
          {text.length} / {MAX_CHAT_UNITS}
          {excess > 0 && ": too long to send"}
        </p>
      )}
    </aside>
  );
}
