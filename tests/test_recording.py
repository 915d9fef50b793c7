"""The core lessons show SmolLM2's recorded answers. They must be the real model's."""

import numpy as np
import pytest

from record_model import real_result
from tokenlab import load, recording, smollm

FILES = sorted(recording.FOLDER.glob("*.jsonl"))


def assert_real(calls):
    for call in calls:
        asked = call["ids"], call["number"]
        recorded = getattr(smollm.recorded(), call["method"])(*asked)
        real = real_result(call["method"], *asked)
        if call["method"] == "generate":
            assert recorded == real, call
        else:
            np.testing.assert_allclose(np.array(recorded) % 1, np.array(real) % 1, rtol=1e-3)
            assert np.array_equal(np.floor(recorded), np.floor(real))  # the ids


@pytest.mark.parametrize("lesson", ["04", "06"])
def test_a_lessons_first_answer_of_each_kind_is_the_real_models(lesson):
    calls = recording.saved_calls(recording.FOLDER / f"{lesson}.jsonl")
    assert_real({call["method"]: call for call in reversed(calls)}.values())


@pytest.mark.opt_in("thorough")
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_every_answer_is_the_real_models(path):
    assert_real(recording.saved_calls(path))


def test_another_prompt_gets_the_way_to_the_real_model():
    with pytest.raises(ValueError, match=r"smollm\.load_model\(\)"):
        smollm.recorded().generate(load("SmolLM2").encode("Not in any lesson"), 5)
    with pytest.raises(TypeError, match="ids"):
        smollm.recorded().likeliest("The Wizard of")
