"""The library that draws a live figure."""

import subprocess
import sys
from pathlib import Path

from driftbandits.edition.chapter import Chapter
from driftbandits.edition.records import Figure

_BUNDLE = "import sys, vl_convert; sys.stdout.buffer.write(vl_convert.javascript_bundle().encode())"


def write_vega(chapters: list[Chapter], static: Path) -> None:
    """If a live figure or a playground needs it."""
    live = (isinstance(each, Figure) and each.live for c in chapters for each in c.exhibits)
    if any(live) or any(chapter.playgrounds for chapter in chapters):
        # In another process, since bundling holds the GIL for seconds.
        made = subprocess.run(
            [sys.executable, "-P", "-c", _BUNDLE], capture_output=True, check=True
        )
        # Inside a function, or its names would clash with the theme's.
        (static / "vega.js").write_bytes(b"(() => {\n%b\n})();\n" % made.stdout)
