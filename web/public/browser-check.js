// Tells a browser that is too old for the app so. It runs first, in syntax that such a browser can read.
// docs/guides/browser.md names the same versions.

const isRecentEnough =
  window.AbortSignal &&
  AbortSignal.timeout &&
  [].toSorted &&
  CSS.supports("selector(:has(a))") &&
  CSS.supports("grid-template-rows", "subgrid") &&
  CSS.supports("color", "color-mix(in srgb, red, blue)");

if (!isRecentEnough) {
  document.getElementById("app").replaceWith(document.getElementById("too-old").content);
  // Or recover.js would ask for the app again.
  document.documentElement.setAttribute("data-started", "");
}
