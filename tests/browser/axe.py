"""axe-core, run by the debugger: the page's Content Security Policy stays in force."""

from pathlib import Path

AXE = Path(__file__).parents[2] / "web/node_modules/axe-core/axe.min.js"

# Without `preload`, axe makes no requests of its own. Colours are judged once they have stopped changing.
RUN = """async () => {
  const finite = document.getAnimations().filter((a) => a.effect.getComputedTiming().endTime < Infinity);
  await Promise.allSettled(finite.map((animation) => animation.finished));
  const { violations } = await axe.run({ preload: false, resultTypes: ["violations"] });
  return violations.flatMap(({ id, nodes }) => nodes.map((n) => `${id}: ${n.html} ${n.failureSummary}`));
}"""


def assert_accessible(page):
    """Checks what is on screen now, in both themes."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text(encoding="utf-8"))
    for theme in ("dark", "light"):
        page.emulate_media(color_scheme=theme)
        violations = page.evaluate(RUN)
        assert not violations, f"In the {theme} theme:\n" + "\n".join(violations)
