"""Checks the page as it stands with axe-core, and by going round it with the Tab key."""

from functools import cache

from bittable.app.npm import read_package
from tests import needs

_PIN = {
    "version": "4.14.1",
    "integrity": "sha512-FHfa+lmNjQZfJz1q8wKqIDwC6DExcHt/pkjNQb09a3NPjCKg2rhu5qb2S4r76ASyFNNtuFooJpZe37OgudVGtQ==",  # noqa: E501
}
_RUN_AXE = """async () => {
    const rules = { "page-has-heading-one": { enabled: !document.querySelector("main iframe") } };
    const { violations } = await axe.run({ iframes: false, preload: false, resultTypes: ["violations"], rules });
    return violations.map(({ id, nodes }) => `${id}: ${nodes.length} like ${nodes[0].html.slice(0, 120)}`);
}"""  # noqa: E501
_MARK_CONTROLS = """() => {
    const dialogs = [...document.querySelectorAll("dialog:modal")];  // one may be over another
    const inside = dialogs.find((each) => each.matches(":focus-within")) ?? dialogs[0] ?? document;
    const all = inside.querySelectorAll("a[href], button, input, select, textarea, summary");
    const usable = (each) => each.checkVisibility({ visibilityProperty: true }) && !each.disabled;
    const isSkipped = (each) => each.type === "radio" && !each.checked;  // arrows reach those
    window.unreached = new Set([...all].filter((each) => usable(each) && !isSkipped(each)));
    window.unmarked = [];
    const hasRing = (each) => each && getComputedStyle(each).outlineStyle !== "none";
    window.onkeyup = () => {
        const focused = document.activeElement;
        const ringed = [focused, focused.parentElement, focused.nextElementSibling].some(hasRing);
        if (unreached.delete(focused) && !ringed) unmarked.push(focused);
    };
    return unreached.size;
}"""
_KEYBOARD_FAULTS = """() => [
    ...[...unreached].filter((each) => each.isConnected && each.checkVisibility() && !each.disabled)
        .map((each) => `Tab misses ${each.outerHTML.slice(0, 120)}`),
    ...unmarked.map((each) => `no sign of focus on ${each.outerHTML.slice(0, 120)}`),
]"""
_FOCUSED = """async () => {
    await new Promise(requestAnimationFrame);  // when a hidden or disabled control gives it up
    await new Promise(requestAnimationFrame);
    const { activeElement: held, body } = document;
    return held === body ? "nothing" : held.ariaLabel ?? (held.labels?.[0] ?? held).textContent;
}"""
_SPARE_STOPS = 12  # lists that scroll take the focus too


@cache
def _axe():
    needs.program("npm")
    return read_package("axe-core", print, {"axe-core": _PIN})["axe.min.js"].decode()


def faults(page):
    """axe-core takes each frame as a page, so the heading of the app's stage is its frame's."""
    found = []
    for frame in page.frames:
        if not frame.evaluate("'axe' in window"):
            frame.evaluate(f"() => {{ {_axe()} }}")
        found += frame.evaluate(_RUN_AXE)
    stops = page.evaluate(_MARK_CONTROLS) + _SPARE_STOPS
    # With no toolbar to go to, the focus cannot leave a last frame forwards.
    backwards = stops if page.main_frame.child_frames else 0
    for key in ["Tab"] * 2 * stops + ["Shift+Tab"] * backwards:
        if not page.evaluate("unreached.size"):
            break
        page.keyboard.press(key)
    return found + page.evaluate(_KEYBOARD_FAULTS)


def focused(page):
    """The name of the control that has the focus."""
    return page.evaluate(_FOCUSED).strip()


def press(page, name, key="Enter"):
    tab_to(page, page.get_by_role("button", name=name, exact=name == "Start").first)
    page.keyboard.press(key)


def tab_to(page, control):
    for _ in range(80):
        if control.evaluate("control => control === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {control}")
