/** When the focused control goes or is disabled, a keyboard or a screen reader must not be left nowhere. */

/** Whether the focus is on nothing that the player chose, so that a screen may place it. */
export function isFocusFree(): boolean {
  return document.activeElement?.matches("body, h1") ?? true;
}

/** Lost focus goes to the screen's heading, which says what is happening. */
export function catchLostFocus(app: HTMLElement): void {
  let focused: Element | null = null;
  app.addEventListener("focusin", (event) => {
    focused = event.target as Element;
  });
  new MutationObserver(() => {
    if (!focused || (focused.isConnected && !focused.matches(":disabled"))) return;
    const heading = app.querySelector<HTMLElement>("dialog[open] h2") ?? app.querySelector("h1");
    if (!heading || !(isFocusFree() || document.activeElement === focused)) return;
    heading.tabIndex = -1;
    heading.focus({ preventScroll: true });
  }).observe(app, { subtree: true, childList: true, attributeFilter: ["disabled"] });
}
