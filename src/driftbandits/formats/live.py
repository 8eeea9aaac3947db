"""The library that draws a live figure."""

from pathlib import Path

from vl_convert import javascript_bundle

from driftbandits.edition.chapter import Chapter
from driftbandits.edition.records import Figure


def write_vega(chapters: list[Chapter], static: Path) -> None:
    """If a live figure or a playground needs it."""
    live = (isinstance(each, Figure) and each.live for c in chapters for each in c.exhibits)
    if any(live) or any(chapter.playgrounds for chapter in chapters):
        # Inside a function, or its names would clash with the theme's.
        script = f"(() => {{\n{javascript_bundle()}\n}})();\n"  # type: ignore[call-arg]
        (static / "vega.js").write_text(script, encoding="utf-8")
