"""The book's playgrounds as they were stored, and their controls in a page."""

import json
import os

import nbformat
import pytest
from browser import visit

from driftbandits.book.contents import Book
from driftbandits.edition.chapter import read

CHAPTERS = "evolving_model", "decaying_model", "own_policy"
TWINS = dict(zip(CHAPTERS, ["RBAE", "Decaying-UCB", "Recent"], strict=True))
PATIENCE = 300_000  # ms, for a machine that is busy with other tests


def stored(chapter):
    """The playground, and its entries."""
    notebook = nbformat.read(Book().source(chapter).with_suffix(".ipynb"), as_version=4)
    (playground,) = read(chapter, notebook).playgrounds
    return playground, json.loads(playground.entries)


def built_regrets(chapter, entry=0):
    """Those of the rival that the chapter's cell defines."""
    return json.loads(stored(chapter)[1][entry]["heat"])["rivals"][TWINS[chapter]]["regret"]


def require(present, what):
    if not present:
        (pytest.fail if os.environ.get("DRIFTBANDITS_REQUIRE_BROWSER") else pytest.skip)(what)


class Controls:
    def __init__(self, page, path):
        visit(page, path)
        page.set_default_timeout(PATIENCE)
        self.page, self.root = page, page.locator(".playground")
        self.editor = self.root.get_by_role("textbox")

    def press(self, name):
        self.root.get_by_role("button", name=name).click()

    def part(self, name):
        return self.root.locator(f".playground-{name}")

    def choose(self, setting, value):
        self.root.get_by_label(setting).select_option(value)

    def run(self, source=None):
        """To its end, or its error."""
        if source is not None:
            self.editor.fill(source)
        self.press("Run")
        self.wait_for_end()
        return self.regrets()

    def wait_for_end(self):
        self.root.locator("[name=stop]:disabled").wait_for()

    def regrets(self):
        return json.loads(self.root.get_attribute("data-regrets"))

    def first_curve(self):
        drawn = "document.querySelector('.playground-chart:not([hidden]) .mark-line')"
        self.page.wait_for_function(drawn)
