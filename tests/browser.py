"""Open a built report in headless Chromium and list what a reader would find broken.

`python tests/browser.py DIR` checks a whole report, and any slides in it, by every rule.
"""

import re
import sys
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlparse

import browser_controls as controls
import browser_slides
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

from driftbandits.formats.pdf.browser import find_browser
from driftbandits.formats.pdf.handout import A4
from driftbandits.notebook.plots import WIDTH
from driftbandits.notebook.style import _SMALL

CHROMIUM = find_browser()
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
PHONE = {"width": 390, "height": 800}
LAPTOP = {"width": 1280, "height": 800}
LABEL = _SMALL / 72 / WIDTH  # the size of a still figure's labels, as a share of its width
RULES = Path(__file__).with_name("browser_rules.js")
PROSE = """() => {
    const article = document.querySelector('main').cloneNode(true);
    article.querySelectorAll('pre, code, script, mjx-container').forEach(node => node.remove());
    return article.textContent;
}"""


@contextmanager
def phone():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
        yield browser.new_page(viewport=PHONE)
        browser.close()


def visit(page, path):
    page.goto(path.resolve().as_uri())
    page.evaluate("() => window.MathJax?.startup?.promise?.then(() => document.fonts.ready)")


def _dead(link, read):
    address = urlparse(link)
    target = Path(unquote(address.path))
    if address.scheme != "file":
        return False
    if not target.is_file():
        return True
    return bool(address.fragment) and f'id="{unquote(address.fragment)}"' not in read(target)


def _content(page):
    faults = [
        f"raw maths: {raw}" for raw in re.findall(r"\\[a-zA-Z]+|\$|\?\?\?", page.evaluate(PROSE))
    ]
    selectors = {
        "TeX error": "mjx-merror, mjx-mtext[style*='red']",
        "unrendered maths": ".math:not(:has(mjx-container))",
        "no alt text": "article img:not([alt]), article img[alt$='.png']",
        "warning in an output": ".stderr",
    }
    faults += [name for name, css in selectors.items() if page.locator(css).count()]
    links = page.eval_on_selector_all("a[href]", "links => links.map(a => a.href)")
    read = cache(Path.read_text)
    faults += [f"dead link: {link}" for link in set(links) if _dead(link, read)]
    if page.evaluate("document.documentElement.scrollWidth") > PHONE["width"]:
        faults.append("wider than a phone")
    return faults


def _formats(page, folder):
    for name in "slides/index.html", "report.pdf":
        if (folder / name).is_file() and not page.locator(f"a[href='{name}']").count():
            yield f"no link to {name}"


def _rules(page, where, *calls):
    page.evaluate("rules.settle()")
    return [f"{where}: {fault}" for call in calls for fault in page.evaluate(f"rules.{call}")]


def _device(page, scheme):
    page.emulate_media(color_scheme=scheme)
    if page.evaluate("rules.settle().then(rules.isDark)") != (scheme == "dark"):
        yield f"does not follow a {scheme} device"


def _printed(page):
    page.set_viewport_size(A4)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    yield from _rules(page, "print", "paper()", "clipping(false)", f"labels({LABEL}, 10, 14)")
    page.emulate_media(media="screen")
    page.evaluate("dispatchEvent(new Event('afterprint'))")


def _axe(page, where):
    options = {"resultTypes": ["violations"], "preload": False}  # it cannot fetch from file://
    for rule in Axe().run(page, options=options).response["violations"]:
        if rule["impact"] in ("serious", "critical"):
            yield f"{where}: axe: {rule['id']}: {rule['nodes'][0]['html'][:120]}"


def faults_now(page):
    """Of a page that has been worked, on a light phone and a dark laptop."""
    page.evaluate(RULES.read_text())
    found = [*_rules(page, "phone", "clipping(true)"), *_axe(page, "light phone")]
    page.set_viewport_size(LAPTOP)
    found += [*_device(page, "dark"), *_rules(page, "laptop", "clipping(false)", "focus()")]
    return [*found, *_axe(page, "dark laptop")]


def _reading(page, folder, thorough):
    """One loaded page on a light phone, on a dark laptop, and printed from that laptop."""
    page.evaluate(RULES.read_text())
    fold = "open => document.querySelectorAll('article details').forEach(d => d.open = open)"
    yield from _device(page, "light")
    page.evaluate(fold, True)
    yield from _rules(
        page, "phone", "clipping(true)", "formulaStops()", "figures()", "repeatedIds()"
    )
    yield from _rules(page, "phone", f"labels({LABEL}, 9, Infinity)", "touch()", "rawLinks()")
    yield from controls.readings(page, folder)
    if thorough:
        yield from controls.drawers(page)
        yield from controls.copying(page)
        yield from controls.enlarged(page)
        yield from controls.going_back(page)
        yield from _rules(page, "phone", "focus()")
        yield from _axe(page, "light phone")
    page.set_viewport_size(LAPTOP)
    yield from _device(page, "dark")
    yield from controls.traps(page)
    yield from _rules(page, "laptop", "clipping(false)", "codeWidth(100)", "focus()")
    yield from _rules(page, "laptop", f"labels({LABEL}, 12, 17)", "folds()")
    if thorough:
        yield from _axe(page, "dark laptop")
    page.evaluate(fold, False)
    yield from _printed(page)


def problems(folder, pages="*.html", thorough=False, lectures="slides/[0-9]*.html"):
    """`thorough` adds the slow rules: axe-core, and the controls, which all pages share."""
    found = []

    def local_only(route):
        found.append(f"outside request: {route.request.url}")
        route.abort()

    sizes = {path: path.stat().st_size for path in folder.rglob("*") if path.is_file()}
    if sizes.pop(folder / "_static/python.js", 0) > 20e6:  # which only Run loads
        found.append("the playgrounds' Python is over 20 MB")
    if sum(sizes.values()) > 30e6:
        found.append("the folder is over 30 MB")
    with phone() as page:
        page.route(re.compile("^(?!file:)"), local_only)
        page.on("pageerror", lambda error: found.append(f"script error: {error}"))
        page.on("requestfailed", lambda request: found.append(f"missing: {request.url}"))
        for path in sorted(folder.glob(pages)):
            page.set_viewport_size(PHONE)
            page.emulate_media(color_scheme="light", reduced_motion="reduce")
            visit(page, path)
            faults = _content(page)
            if page.locator("article").count():  # a sweep's page has no theme
                faults += _formats(page, folder)
                faults += _reading(page, folder, thorough)
            found += [f"{path.name}: {fault}" for fault in dict.fromkeys(faults)]
        for path in sorted(folder.glob(lectures)):
            page.set_viewport_size(browser_slides.ROOM)
            visit(page, path)
            found += [f"{path.name}: {fault}" for fault in browser_slides.lecture(page, LABEL)]
    return found


if __name__ == "__main__":
    sys.exit("\n".join(problems(Path(sys.argv[1]), thorough=True)) or 0)
