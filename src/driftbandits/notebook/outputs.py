"""How a chapter's outputs reach the build: as ordinary output, with a role in its metadata."""

from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from driftbandits.records.outputs import FORMAT
from driftbandits.records.provenance import digest


def cells_run() -> list[str]:
    """The source of each cell that this kernel has run, in order."""
    shell: Any = get_ipython()
    return shell.history_manager.input_hist_raw if hasattr(shell, "kernel") else []


def publish(data: dict[str, str], role: str, details: Any) -> None:
    if hasattr(get_ipython(), "kernel"):
        note = {"format": FORMAT, "role": role, "details": details}
        if any(history := cells_run()):
            note["cells"] = digest(history)
        display(data, metadata={"driftbandits": note}, raw=True)
    elif text := data.get("text/markdown"):
        print(text, end="\n\n")


def emit(text: str, role: str = "text", details: Any = None) -> None:
    publish({"text/markdown": text}, role, details)
