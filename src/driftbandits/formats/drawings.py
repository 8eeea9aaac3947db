"""Each figure as SVG and PDF, for a paper."""

import re
import zlib
from pathlib import Path

from vl_convert import svg_to_pdf

from driftbandits.edition.chapter import Chapter
from driftbandits.edition.records import Figure
from driftbandits.errors import InputError
from driftbandits.records.outputs import unpacked


def write_drawings(chapters: list[Chapter], folder: Path) -> None:
    """The PDF is made from the SVG, which costs less than having Matplotlib draw it again."""
    for figure in (each for chapter in chapters for each in chapter.exhibits):
        if isinstance(figure, Figure) and figure.packed_svg:
            try:
                svg = unpacked(figure.packed_svg)
                # The converter makes a point of each pixel, so the size goes without its unit.
                sized = re.sub(r'((?:width|height)="[\d.]+)pt"', r'\1"', svg, count=2)
                forms = {"SVG": svg.encode(), "PDF": svg_to_pdf(sized)}
            except (ValueError, zlib.error):
                raise InputError(f"{figure.id}: its drawing is damaged; run it again") from None
            (folder / "data" / figure.chapter).mkdir(parents=True, exist_ok=True)
            for form, path in figure.for_papers.items():
                (folder / path).write_bytes(forms[form])
