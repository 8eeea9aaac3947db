"""What runs inside a chapter. `__all__` is public; docs/notebook.md is the manual."""

from driftbandits import stats
from driftbandits.notebook import kinds, plots
from driftbandits.notebook.chosen import parameters
from driftbandits.notebook.claims import claim
from driftbandits.notebook.comparing import ahead, best, by_side, leaders, times, versus, with_best
from driftbandits.notebook.editing import playground
from driftbandits.notebook.figures import show
from driftbandits.notebook.prose import finding, in_brief, say
from driftbandits.notebook.samples import sample_size
from driftbandits.notebook.sliders.live import live
from driftbandits.notebook.tables import table
from driftbandits.notebook.twins import same_choices
from driftbandits.records.standings import record
from driftbandits.records.verdicts import above, at_least, at_most, below, within
from driftbandits.words import count, if_any, listed, power_of_ten, some, verbatim

__all__ = [
    "above", "ahead", "at_least", "at_most", "below", "best", "by_side", "claim", "count",
    "finding", "if_any", "in_brief", "kinds", "leaders", "listed", "live", "parameters",
    "playground", "plots", "power_of_ten", "record", "same_choices", "sample_size", "say", "show",
    "some", "stats", "table", "times", "verbatim", "versus", "with_best", "within",
]  # fmt: skip
