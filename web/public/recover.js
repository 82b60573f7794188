// While a release rolls out, the page may come from one gateway and the request for its script or styles
// reach another that lacks them. This file has the same name in every release, so it always arrives. It
// runs after the app should have, and asks again for whatever is missing. Pages of other releases run it,
// so it may rely on nothing more of them than it does now.

// Half a minute in all. By then the page's release has probably gone, and a reload fetches the new one.
const ATTEMPTS = 20;
const PAUSE_STEP_MS = 150;

function askAgain(element, attribute, attempt = 1) {
  if (attempt > ATTEMPTS) return location.reload();
  const copy = document.createElement(element.tagName);
  for (const { name, value } of element.attributes) copy.setAttribute(name, value);
  // A browser never fetches a module again from an address that has failed.
  copy[attribute] = `${element[attribute]}?attempt=${attempt}`;
  copy.onerror = () => {
    copy.remove();
    setTimeout(() => askAgain(element, attribute, attempt + 1), attempt * PAUSE_STEP_MS);
  };
  element.after(copy);
}

const root = document.documentElement;
const script = document.querySelector("script[src*='assets/']");
const styles = document.querySelector("link[rel=stylesheet]");
if (script && !root.hasAttribute("data-started")) askAgain(script, "src");
if (styles && !getComputedStyle(root).getPropertyValue("--page")) askAgain(styles, "href");
