import functools
import gc

import pytest
from hand_ins import lessons
from hypothesis import HealthCheck, settings

from tokenlab import BPE, corpora

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
gc.set_threshold(100_000)  # each full collection walks through every vocabulary that is loaded


def pytest_sessionfinish():
    gc.collect()  # pytest reports any error in freeing this
    gc.freeze()  # or it would walk through the vocabularies ten times more as it leaves


@pytest.fixture(autouse=True)
def one_thread(monkeypatch):
    """Tests run side by side, so a library's extra threads would only spin as they wait."""
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    monkeypatch.setenv("RAYON_NUM_THREADS", "1")


@pytest.fixture(scope="module")
def lessons_read_once():
    """For marking, which reads them all each time that it starts."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("tokenlab.teaching.marking.pile.published_lessons", lessons)
        yield


@pytest.fixture(scope="session")
def pretrained():
    return functools.cache(BPE.pretrained)


@pytest.fixture(scope="session")
def all_corpora():
    mixed = "\n".join(translation.text for translation in corpora.translations().values())
    return {"prose": corpora.prose(), "code": corpora.code(), "languages": mixed}
