"""The larger experiment that lesson 10 quotes, and is too slow to run itself."""

from pathlib import Path

import pytest

from tokenlab import BPE, corpora
from tokenlab.workbook.updating import read_lesson

LESSON = Path(__file__).parents[1] / "notebooks" / "10_vocabulary_size.ipynb"


@pytest.mark.opt_in("thorough")
def test_phrases_save_twelve_per_cent_on_all_the_plays():
    training, held_out = corpora.hold_out(corpora.prose())
    cells = read_lesson(LESSON).cells
    (cell,) = (cell for cell in cells if cell.source.startswith("def savings_by_pattern"))
    names = {"BPE": BPE, "held_out": held_out}
    exec(cell.source, names)
    _, phrases = names["savings_by_pattern"](training, 32_768)
    assert round(phrases, 2) == 0.12
