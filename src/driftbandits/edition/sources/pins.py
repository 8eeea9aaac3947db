"""The installed versions of what driftbandits and a reader's code depend on, as pip reads them."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, distribution, packages_distributions

from driftbandits.records.provenance import LIBRARIES


def _name(requirement: str) -> str:
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement)[0]).lower()


def _walk(requirement: str, pins: dict[str, tuple[str, str]], marker: str = "") -> None:
    """Add each package's version, and its marker if only some systems need it."""
    name, marker = _name(requirement), requirement.partition(";")[2].strip() or marker
    if "extra" in marker or (name in pins and (marker or not pins[name][1])):
        return
    with suppress(PackageNotFoundError):
        metadata = distribution(name).metadata
        pins[name] = metadata["Version"], marker
        for each in metadata.get_all("Requires-Dist") or []:
            _walk(each, pins, marker)


def requirements(modules: Collection[str], ran: Mapping[str, str | None]) -> str:
    """Where the versions that `ran` are known, they stand in place of those installed here."""
    pins: dict[str, tuple[str, str]] = {}
    _walk("driftbandits", pins)
    if others := [module for module in modules if _name(module) not in pins]:
        providers = packages_distributions()  # slow, so only for a reader's own choices
        for name in (name for module in others for name in providers.get(module, [])):
            _walk(name, pins)
    pins |= {name: (str(ran[name]), "") for name in LIBRARIES if ran.get(name)}
    pins.pop("driftbandits", None)  # pip could not find it by name
    lines = [
        f"# {name} {ran[name]}" for name in ("driftbandits", "commit", "python") if ran.get(name)
    ]
    lines += [
        f"{k}=={v}" + f" ; {marker}" * bool(marker) for k, (v, marker) in sorted(pins.items())
    ]
    return "\n".join([*lines, ""])
