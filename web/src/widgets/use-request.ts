import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { asProblem, type Problem } from "../net/problem";

/** One request at a time. Its outcome is dropped if the player has moved on to another screen. */
export function useRequest() {
  const isBusy = useSignal(false);
  const problem = useSignal<Problem | null>(null);
  const isShown = useRef(true);
  useEffect(
    () => () => {
      isShown.current = false;
    },
    [],
  );

  async function run<T>(request: () => Promise<T>, onAnswer: (answer: T) => void): Promise<void> {
    if (isBusy.value) return;
    isBusy.value = true;
    problem.value = null;
    try {
      const answer = await request();
      if (isShown.current) onAnswer(answer);
    } catch (error) {
      problem.value = asProblem(error);
    } finally {
      isBusy.value = false;
    }
  }

  return { run, isBusy: isBusy.value, problem: problem.value };
}
