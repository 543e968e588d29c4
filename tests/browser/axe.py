from app.paths import ROOT

_AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
_VIOLATIONS = """async (selector) => (await axe.run(selector, {resultTypes: ['violations']})).violations
    .map((each) => `${each.id}: ${each.nodes[0].html.slice(0, 200)}`)"""


def expect_accessible(page, within="html"):
    """axe-core finds nothing, and the page does not scroll sideways."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(_AXE.read_text("utf-8"))
    violations = page.evaluate(_VIOLATIONS, within)
    assert not violations, (page.url, violations)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url
