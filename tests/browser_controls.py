"""Work a page's controls with real keys, as `browser.py` does on each page. Each yields faults."""

import csv
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import partial

DRAWN = "!document.querySelector('.live:not([data-live=drawn])')"
READINGS = """figure => {
    const seen = [];
    for (const input of figure.querySelectorAll('input')) {
        const first = input.value;
        for (const place of [...Array(Number(input.max)).keys(), first - 1]) {
            input.value = place + 1;
            input.dispatchEvent(new Event('input'));
            for (const reading of figure.querySelectorAll('.live-key small'))
                seen.push([reading.previousSibling.textContent, reading.textContent]);
        }
    }
    return seen;
}"""


def has_focus(control):
    return control.evaluate("node => node === document.activeElement")


def drawers(page):
    """Each way of closing each drawer."""
    for side, outside in ("primary", page.viewport_size["width"] - 5), ("secondary", 5):
        drawer = f"#pst-{side}-sidebar-modal"
        ways = {
            "Escape": partial(page.keyboard.press, "Escape"),
            "a tap outside": partial(page.mouse.click, outside, 400),
            "a link": partial(page.dispatch_event, f"{drawer} a[href^='#']", "click"),
        }
        if not page.locator(f"#pst-{side}-sidebar a[href^='#']").count():
            del ways["a link"]
        toggle = page.locator(f"main .{side}-toggle")
        for way, close in ways.items() if toggle.is_visible() else ():
            toggle.dispatch_event("click")
            if not page.locator(f"{drawer}[open]").count():
                yield f"the {side} drawer does not open"
                break
            close()
            if page.locator(f"{drawer}[open]").count():
                yield f"the {side} drawer stays open after {way}"
                page.eval_on_selector(drawer, "drawer => drawer.close()")
            page.evaluate("rules.settle()")


def traps(page):
    """Tab and Shift+Tab must leave every control in the article."""
    page.wait_for_function(DRAWN)
    for control in page.locator("article :is(input, select, textarea):visible").all():
        for key in "Tab", "Shift+Tab":
            control.press(key)
            if has_focus(control):
                yield f"{key} cannot leave a {control.get_attribute('type')} control"


def copying(page):
    for button in page.locator("article .copybtn:visible").all()[:1]:
        button.press("Enter")
        if not has_focus(button):
            yield "copying by keyboard loses the focus"


def enlarged(page):
    """On a phone, where the figure is wider than the screen."""
    for link in page.locator("a.enlarge:visible").all()[:1]:
        link.press("Enter")
        figure, before = page.locator("dialog.enlarged"), page.evaluate("scrollY")
        figure.locator("img").evaluate("image => image.decode()")
        for key in "ArrowRight", "ArrowDown", "PageUp":
            page.keyboard.press(key)
        page.wait_for_timeout(300)  # the keys scroll smoothly
        if page.evaluate("scrollY") != before:
            yield "the keys scroll the page behind an enlarged figure"
        if figure.evaluate("box => box.scrollWidth > box.clientWidth && !box.scrollLeft"):
            yield "the keys do not scroll an enlarged figure"
        page.keyboard.press("Escape")


def readings(page, folder):
    """Every number in a live figure's key is one of its CSV's, rounded once."""
    rounded = Context(prec=3, rounding=ROUND_HALF_UP).create_decimal
    powers = {"k": "e3", "M": "e6", "B": "e9", "T": "e12", ",": ""}
    page.wait_for_function(DRAWN)
    for figure in page.locator(".live:has(.live-key small)").all():
        link = figure.locator("xpath=following::a[starts-with(@href, 'data/')][1]")
        with (folder / link.get_attribute("href")).open(encoding="utf-8") as file:
            rows = list(csv.DictReader(file))
        known = {tuple(rounded(r[k]) for k in ("y", "low", "high") if r.get(k)) for r in rows}
        for name, text in figure.evaluate(READINGS):
            found = re.findall(r"-?[\d.]+(?:e\d+)?", text.translate(str.maketrans(powers)))
            if found and tuple(map(Decimal, found)) not in known:
                yield f"a key differs from its CSV: {name} reads {text}"
                break


def going_back(page):
    """Whether Back restores a thumb hangs on the browser and on timing, so restore one as it would."""
    for slider in page.locator(".live input:visible").all()[:1]:
        said = slider.get_attribute("aria-valuetext")
        slider.evaluate("input => { input.value = input.value === '1' ? 2 : 1 }")
        page.evaluate("dispatchEvent(new Event('pageshow')), rules.settle()")
        if slider.get_attribute("aria-valuetext") == said:
            yield "after Back, a slider and its curves disagree"
