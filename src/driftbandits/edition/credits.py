"""Whose work a build is: this report, or a reader's study that may include our chapters."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from driftbandits.book.contents import is_ours
from driftbandits.book.study import TO_FILL, Study, read_study

TITLE = "Bandits that change over time"


@dataclass(frozen=True)
class Credits:
    study: Study | None
    """None for this report."""
    ours: list[str]
    """The chapters of this report that the build has."""

    @property
    def title(self) -> str:
        return self.study.heading if self.study else TITLE

    @property
    def alone(self) -> bool:
        """Whether it is a study with nothing of ours."""
        return bool(self.study) and not self.ours


def credits_for(chapters: Iterable[str]) -> Credits:
    """By the study.yaml of the folder that the command runs in."""
    names, study = list(chapters), read_study(Path.cwd())
    ours = [name for name in names if is_ours(name)]
    is_study = ours != names or len(study.blanks()) < len(TO_FILL)
    return Credits(study if is_study else None, ours)
