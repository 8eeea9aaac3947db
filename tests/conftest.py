import os

import browser
import pytest
from books import book, site  # noqa: F401 (fixtures)
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def no_cached_results(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DRIFTBANDITS_CACHE", "off")
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        patch.delenv("DRIFTBANDITS_SCHEDULER", raising=False)
        yield


@pytest.fixture
def chromium():
    if not browser.CHROMIUM:
        required = os.environ.get("DRIFTBANDITS_REQUIRE_BROWSER")
        (pytest.fail if required else pytest.skip)("Chromium is not installed")
