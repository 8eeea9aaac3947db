"""Where the package and the book's sources are, in a checkout or a wheel."""

from pathlib import Path

PACKAGE = Path(__file__).parent
BOOK = PACKAGE / "sources" if (PACKAGE / "sources").is_dir() else PACKAGE.parents[1]
PAGES, THEME, LECTURES, RESULTS = (
    BOOK / "report" / name for name in ("pages", "theme", "lectures", "results")
)
REAL_DATA = "Facebook_Palestine.csv"  # behind the real curves; a reader must download it
