"""Settings for the unit tests and the notebooks alike."""

import os

import pytest

# Kernels inherit this. A progress bar would differ from the saved output on every run.
os.environ["TOKENLAB_PROGRESS"] = "0"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"


def pytest_sessionstart():
    # Its first import may announce that it is building a font cache, which no lesson should see.
    import matplotlib.font_manager  # noqa: F401


def pytest_runtest_setup(item):
    chosen = os.environ.get("TOKENLAB_OPT_IN", "").split(",")
    for marker in item.iter_markers("opt_in"):
        if marker.args[0] not in chosen:
            pytest.skip(f"opt-in: set TOKENLAB_OPT_IN={marker.args[0]}")
