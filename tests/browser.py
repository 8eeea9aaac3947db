"""Open a built report in headless Chromium and list what a reader would find broken.

`python tests/browser.py DIR` checks a whole report.
"""

import re
import shutil
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote, urlparse

from playwright.sync_api import sync_playwright

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
PHONE = {"width": 390, "height": 800}
PROSE = """() => {
    const article = document.querySelector('main').cloneNode(true);
    article.querySelectorAll('pre, code, mjx-container').forEach(node => node.remove());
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


def _dead(link):
    address = urlparse(link)
    target = Path(unquote(address.path))
    if address.scheme != "file":
        return False
    if not target.is_file():
        return True
    return bool(address.fragment) and f'id="{unquote(address.fragment)}"' not in target.read_text()


def problems(folder):
    found = []

    def local_only(route):
        if route.request.url.startswith("file:"):
            return route.continue_()
        found.append(f"outside request: {route.request.url}")
        return route.abort()

    with phone() as page:
        page.route("**/*", local_only)
        page.on("pageerror", lambda error: found.append(f"script error: {error}"))
        page.on("requestfailed", lambda request: found.append(f"missing: {request.url}"))
        for path in sorted(folder.glob("*.html")):
            visit(page, path)
            faults = [
                f"raw maths: {raw}"
                for raw in re.findall(r"\\[a-zA-Z]+|\$|\?\?\?", page.evaluate(PROSE))
            ]
            selectors = {
                "TeX error": "mjx-merror, mjx-mtext[style*='red']",
                "unrendered maths": ".math:not(:has(mjx-container))",
                "no alt text": "article img:not([alt]), article img[alt$='.png']",
                "warning in an output": ".stderr",
            }
            faults += [name for name, css in selectors.items() if page.locator(css).count()]
            links = page.eval_on_selector_all("a[href]", "links => links.map(a => a.href)")
            faults += [f"dead link: {link}" for link in set(links) if _dead(link)]
            if page.evaluate("document.documentElement.scrollWidth") > PHONE["width"]:
                faults.append("wider than a phone")
            found += [f"{path.name}: {fault}" for fault in faults]
    return found


if __name__ == "__main__":
    sys.exit("\n".join(problems(Path(sys.argv[1]))) or 0)
