"""A reader's own copy of the book."""

import os
from pathlib import Path

from driftbandits.book.contents import Book
from driftbandits.book.copies import STAMP, stamp
from driftbandits.book.study import STUDY
from driftbandits.files import write_atomically


def write_copy(folder: Path) -> tuple[list[Path], list[Path]]:
    """Return the files that were written, and those that were there already and are left alone."""
    book, here = Book(), Path(__file__).parent
    notebooks = [path for path in (book.root / "notebooks").iterdir() if path.is_file()]
    # The .py goes last, since it is the source and must not be the older of its pair.
    sources = {folder / "notebooks" / p.name: p for p in sorted(notebooks, key=lambda p: p.suffix)}
    starters = "my_policy.py", "my_world.py", "parameters.yaml", STUDY
    sources |= {folder / name: here / name for name in starters}
    (folder / "notebooks").mkdir(parents=True, exist_ok=True)
    if not (folder / "notebooks/contents.yaml").exists():
        write_atomically(folder / "notebooks" / STAMP, stamp())
    written, kept = [], []
    for target, source in sources.items():
        if target.suffix == ".ipynb" and target.with_suffix(".py").exists() and not target.exists():
            continue  # ours would not match the reader's source
        if os.path.lexists(target):
            kept.append(target)
        else:
            write_atomically(target, source.read_bytes())
            written.append(target)
    return written, kept
