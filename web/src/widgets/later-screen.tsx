import { type LaterProps, useScript } from "./later";
import { ErrorPage, Page, RELOAD } from "./page";

/** Shows a whole screen from a script, once that has come. */
export function LaterScreen<Exports>({ from, show }: LaterProps<Exports>) {
  const { exports, hasFailed } = useScript(from);
  if (exports) return <>{show(exports)}</>;
  if (!hasFailed) return <Page title="Loading…" />;
  return (
    <ErrorPage title="Not loaded" remedy={RELOAD}>
      This part of the app could not be fetched. Check your connection. Your games are safe.
    </ErrorPage>
  );
}
