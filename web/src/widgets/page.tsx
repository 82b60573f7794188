import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { Link } from "wouter-preact";
import icon from "../icon.svg";

export function useTitle(title: string | null): void {
  useEffect(() => {
    document.title = title ? `${title} · Fleetfire` : "Fleetfire";
  }, [title]);
}

export function Bar({ children }: { children?: ComponentChildren }) {
  return (
    <header class="bar">
      <Link href="/" class="brand" aria-label="Fleetfire menu">
        <img src={icon} alt="" width="30" height="30" />
        <span>Fleetfire</span>
      </Link>
      {children}
    </header>
  );
}

/** A screen that is one card. */
export function Page({ title, children }: { title: string; children?: ComponentChildren }) {
  useTitle(title);
  return (
    <>
      <Bar />
      <main class="page">
        <div class="card">
          <h1>{title}</h1>
          {children}
        </div>
      </main>
    </>
  );
}

interface ErrorPageProps {
  title: string;
  children: ComponentChildren;
  /** A better way forward than the menu. */
  remedy?: { label: string; run(): void };
}

export function ErrorPage({ title, children, remedy }: ErrorPageProps) {
  return (
    <Page title={title}>
      <p role="alert">{children}</p>
      <div class="actions">
        {remedy && (
          <button type="button" class="primary" onClick={remedy.run}>
            {remedy.label}
          </button>
        )}
        <Link href="/" class={remedy ? "button" : "button primary"}>
          Back to the menu
        </Link>
      </div>
    </Page>
  );
}

export const RELOAD = { label: "Reload", run: () => location.reload() };

export function UnknownGame() {
  return (
    <ErrorPage title="A newer game" remedy={RELOAD}>
      This game has rules that this page does not know. Reload to get the newest version. If you have a seat,
      you keep it.
    </ErrorPage>
  );
}
