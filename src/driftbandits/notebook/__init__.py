"""What runs inside a chapter. `__all__` and `kinds` are public; docs/notebook.md is the manual."""

from driftbandits import stats
from driftbandits.notebook import plots
from driftbandits.notebook.chosen import parameters
from driftbandits.notebook.claims import claim
from driftbandits.notebook.comparing import ahead, by_side, leaders, times
from driftbandits.notebook.figures import show
from driftbandits.notebook.prose import finding, in_brief, say
from driftbandits.notebook.sliders.live import live
from driftbandits.notebook.tables import table
from driftbandits.notebook.twins import same_choices
from driftbandits.records.verdicts import above, at_least, at_most, below, within
from driftbandits.words import count, listed, power_of_ten, verbatim

__all__ = [
    "above", "ahead", "at_least", "at_most", "below", "by_side", "claim", "count", "finding",
    "in_brief", "leaders", "listed", "live", "parameters", "plots", "power_of_ten", "same_choices",
    "say", "show", "stats", "table", "times", "verbatim", "within",
]  # fmt: skip
