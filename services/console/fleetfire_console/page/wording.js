/** Reports as short texts. */

export function duration(total) {
  const [hours, minutes, seconds] = [Math.floor(total / 3600), Math.floor(total / 60) % 60, total % 60];
  const padded = (number) => String(number).padStart(2, "0");
  if (hours) return `${hours}h${padded(minutes)}m`;
  return minutes ? `${minutes}m${padded(seconds)}s` : `${seconds}s`;
}

export function seat(player) {
  if (!player) return "-";
  return `${player.name || "(no name)"}${player.connected ? "" : " (away)"}`;
}

export function awaited(room) {
  if (!room.awaited) return room.phase === "waiting" ? "a player" : "-";
  const { action, seats } = room.awaited;
  return `${action} by ${seats.length === 1 ? seats[0] : "both"}`;
}

export const game = (room) => (room.pace === "relaxed" ? `${room.game}, relaxed` : room.game);

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function bytes(count) {
  const step = Math.min(Math.floor(Math.log2(Math.max(count, 1)) / 10), 4);
  return `${(count / 1024 ** step).toFixed(step ? 1 : 0)} ${["B", "KiB", "MiB", "GiB", "TiB"][step]}`;
}
