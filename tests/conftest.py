import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def no_cached_results():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DRIFTBANDITS_CACHE", "off")
        patch.delenv("DRIFTBANDITS_SCHEDULER", raising=False)
        yield
