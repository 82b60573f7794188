/** Sounds made from oscillators, so there is nothing to download. Off until the player asks. */

import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import * as storage from "../storage";
import type { Room } from "../table/room";
import type { Table } from "../table/table";
import { type SoundName, soundFor } from "./sound-choice";

type Note = [startSeconds: number, seconds: number, fromHertz: number, toHertz: number, wave: OscillatorType];

function tune(...pitches: number[]): Note[] {
  return pitches.map((hertz, index) => [index * 0.12, 0.3, hertz, hertz, "triangle"]);
}

const BLAST: Note[] = [
  [0, 0.3, 220, 45, "sawtooth"],
  [0, 0.2, 157, 60, "square"],
];

const NOTES: Record<SoundName, Note[]> = {
  arrival: tune(523, 784),
  chat: tune(988),
  turn: tune(659),
  line: [[0, 0.08, 520, 420, "triangle"]],
  miss: [[0, 0.16, 280, 760, "sine"]],
  hit: BLAST,
  sunk: [...BLAST, [0.2, 0.8, 300, 60, "triangle"]],
  won: tune(523, 659, 784, 1047),
  over: tune(392, 330, 262),
};

const VOLUME = 0.12;

export const isSoundOn = signal(storage.read("sound") === true);
let audio: AudioContext | undefined;

export function setSound(isOn: boolean): void {
  isSoundOn.value = isOn;
  storage.write("sound", isOn);
  play("turn");
}

/** Safari lets sound start only inside a touch or a key press. */
function wake(): AudioContext | undefined {
  if (!isSoundOn.peek()) return;
  audio ??= new AudioContext();
  if (audio.state !== "running") void audio.resume();
  return audio;
}

function play(sound: SoundName): void {
  // Before the first touch the browser would hold the sounds back, and then play them all at once.
  const context = navigator.userActivation?.hasBeenActive === false ? undefined : wake();
  if (!context) return;
  for (const [offset, seconds, fromHertz, toHertz, type] of NOTES[sound]) {
    const start = context.currentTime + offset;
    const oscillator = new OscillatorNode(context, { type });
    const envelope = new GainNode(context);
    oscillator.frequency
      .setValueAtTime(fromHertz, start)
      .exponentialRampToValueAtTime(toHertz, start + seconds);
    envelope.gain.setValueAtTime(VOLUME, start).exponentialRampToValueAtTime(0.001, start + seconds);
    oscillator.connect(envelope).connect(context.destination);
    oscillator.start(start);
    oscillator.stop(start + seconds);
  }
}

export function useSounds(table: Table, room: Room | null): void {
  const heard = useRef(room);
  useLayoutEffect(() => {
    const sound = heard.current && room && soundFor(heard.current, room, table.viewer);
    heard.current = room;
    if (sound) play(sound);
  }, [room]);
  useLayoutEffect(() => {
    document.addEventListener("click", wake);
    return () => document.removeEventListener("click", wake);
  }, []);
}
