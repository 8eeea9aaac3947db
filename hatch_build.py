"""Stamp a wheel with the commit that it is built from, for the report's last page."""

import runpy
import sys
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CommitStamp(BuildHookInterface):
    def initialize(self, version, build_data):
        sys.path.insert(0, f"{self.root}/src")
        provenance = runpy.run_path(f"{self.root}/src/driftbandits/records/provenance.py")
        commit = provenance["checkout_commit"](Path(self.root))
        if commit and version != "editable":
            self.folder = tempfile.TemporaryDirectory()
            stamp = Path(self.folder.name) / provenance["STAMP"]
            stamp.write_text(commit, encoding="utf-8")
            build_data["force_include"][str(stamp)] = f"driftbandits/records/{stamp.name}"
