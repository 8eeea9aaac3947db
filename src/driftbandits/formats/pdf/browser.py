"""Find an installed browser that can print the handout."""

import os
import shutil
from importlib.util import find_spec
from pathlib import Path

from driftbandits.errors import InputError

LIBRARIES = ("playwright", "pypdf")
VARIABLE = "DRIFTBANDITS_BROWSER"
COMMANDS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
COMMANDS_OF_EDGE = ("microsoft-edge", "msedge")
MAC_APPS = ("Chromium", "Google Chrome", "Microsoft Edge")
MAC_FOLDERS = ("/Applications", "~/Applications")
WINDOWS_PROGRAMS = (
    "Chromium/Application/chrome.exe",
    "Google/Chrome/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
)
WINDOWS_FOLDERS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")


def find_browser() -> str | None:
    if chosen := os.environ.get(VARIABLE):
        return shutil.which(os.path.expanduser(chosen))
    mac = [
        os.path.expanduser(f"{folder}/{app}.app/Contents/MacOS/{app}")
        for app in MAC_APPS
        for folder in MAC_FOLDERS
    ]
    windows = [
        str(Path(folder, program))
        for program in WINDOWS_PROGRAMS
        for folder in filter(None, map(os.environ.get, WINDOWS_FOLDERS))
    ]
    places = [*COMMANDS, *COMMANDS_OF_EDGE, *mac, *windows]
    return next(filter(None, map(shutil.which, places)), None)


def require_printer() -> str:
    """The browser's path, or else everything that is still to be installed."""
    browser, needs = find_browser(), []
    if missing := [name for name in LIBRARIES if not find_spec(name)]:
        needs.append(f"the `pdf` extra: run `pip install {' '.join(missing)}`")
    if not browser and (chosen := os.environ.get(VARIABLE)):
        needs.append(
            f"a browser, but {VARIABLE} is {chosen}, which is not a program: "
            "give the path of Chromium, Chrome or Edge, or unset it"
        )
    elif not browser:
        needs.append(
            "a browser to print with: install Chromium, Google Chrome or Microsoft Edge, "
            f"or set {VARIABLE} to the path of one"
        )
    if needs or not browser:
        raise InputError("a PDF needs " + "; it also needs ".join(needs))
    return browser
