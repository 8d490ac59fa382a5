import os
import signal
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Kernels run with bounds checks here. They get their own cache, which does not record that flag.
os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
os.environ.setdefault("NUMBA_CACHE_DIR", str(Path(tempfile.gettempdir()) / "wordkin-test-kernels"))

# A shell's background job ignores Ctrl-C, and so would the servers that these tests stop with it.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=50,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_unconfigure(config):
    """End the run with the way to un-skip its tests."""
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    skipped = reporter.stats.get("skipped", []) if reporter else []
    if any("WORDKIN_DATA" not in str(report.longrepr) for report in skipped):
        reporter.write_line("To install what the skipped tests need, run: make test-tools")


@pytest.fixture(scope="session")
def corpora(tmp_path_factory):
    from affinity.affinity_support import small_corpora

    return small_corpora(tmp_path_factory.mktemp("corpora"))
