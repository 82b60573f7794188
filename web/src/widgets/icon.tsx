const PATHS = {
  first: "M6 6v12M18 6l-8 6 8 6z",
  previous: "M15 6l-7 6 7 6",
  play: "M8 5v14l11-7z",
  pause: "M9 6v12M15 6v12",
  next: "M9 6l7 6-7 6",
  last: "M18 6v12M6 6l8 6-8 6z",
  more: "M4 7h16M4 12h16M4 17h16",
  chat: "M4 5h16v11h-9l-4 4v-4H4z",
  code: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14v2h3v4h3M20 14v2M14 20h0",
  shield: "M12 3l8 3v6c0 4-3 7.5-8 9-5-1.5-8-5-8-9V6zM8.5 12l2.5 2.5 4.5-5",
  warning: "M12 4l9 16H3zM12 10v4M12 17h0",
  clock: "M12 3a9 9 0 100 18 9 9 0 000-18zM12 7v5l3 2",
  eye: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0zM12 9.5a2.5 2.5 0 100 5 2.5 2.5 0 000-5z",
  flag: "M6 21V4M6 5h12l-3 4 3 4H6",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  file: "M6 3h8l5 5v13H6zM14 3v5h5M10.5 12v5l4-2.5z",
};

export type IconName = keyof typeof PATHS;

/** Decoration: whatever holds it carries the name. */
export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
