"""Plots, read as a learner reads them: by place on the page, and by the legend's colours."""

import warnings
from itertools import pairwise

import pytest
from matplotlib.colors import to_hex

from tokenlab import load, plots

# In no order of name or value, so that sorting or reversing either one shows.
VALUES = {"gpt2": 20, "t5": 30, "bert": 10}
GROUPED = {"gpt2": {"Thai": 5, "Greek": 7, "Zulu": 2}, "bert": {"Zulu": 3, "Thai": 4}}
LINES = {"gpt2": {1: 20, 2: 50, 4: 30}, "t5": {1: 70, 3: 60}, "bert": {2: 90, 5: 80}}


def texts(artists):
    return [artist.get_text() for artist in artists]


def rows(ax):
    """The name, length and note of each horizontal bar, from the top of the page."""
    names = dict(zip(ax.get_yticks(), texts(ax.get_yticklabels())))
    notes = {round(note.xy[1]): note.get_text() for note in ax.texts}
    lengths = {round(bar.get_center()[1]): bar.get_width() for bar in ax.patches}
    return [
        (names[y], lengths[y], notes[y]) for y in sorted(lengths, reverse=not ax.yaxis_inverted())
    ]


def names_by_colour(ax, colour_of):
    legend = ax.get_legend()
    return dict(zip(map(colour_of, legend.legend_handles), texts(legend.get_texts())))


def fill(bar):
    return to_hex(bar.get_facecolor())


def stroke(line):
    return to_hex(line.get_color())


@pytest.mark.parametrize(
    ("draw", "labels"),
    [
        (lambda: plots.axes("title", "across", "up"), ("across", "up")),
        (lambda: plots.lines(LINES, "title", "across", "up"), ("across", "up")),
        (lambda: plots.bars(VALUES, "title", "across"), ("across", "")),
        (lambda: plots.grouped_bars(GROUPED, "title", "up"), ("", "up")),
    ],
    ids=["axes", "lines", "bars", "grouped_bars"],
)
def test_each_label_is_on_its_own_axis(draw, labels):
    ax = draw()
    assert (ax.get_xlabel(), ax.get_ylabel()) == labels
    assert ax.figure.get_suptitle() == "title"


@pytest.mark.parametrize("log", [False, True])
def test_bars_run_down_the_page_in_order_with_their_own_names_and_values(log):
    ax = plots.bars(VALUES, "title", "x", log=log)
    assert rows(ax) == [("gpt2", 20, "20"), ("t5", 30, "30"), ("bert", 10, "10")]
    assert ax.get_xscale() == ("log" if log else "linear")


def test_each_given_note_is_on_its_own_bar():
    ax = plots.bars(VALUES, "title", "x", notes=["first", "second", "third"])
    assert rows(ax) == [("gpt2", 20, "first"), ("t5", 30, "second"), ("bert", 10, "third")]


def test_each_bar_has_the_colour_of_its_tokenizer():
    ax = plots.bars(VALUES, "title", "x")
    drawn = {bar.get_width(): fill(bar) for bar in ax.patches}
    assert drawn == {value: plots.colour(name) for name, value in VALUES.items()}


def test_grouped_bars_stand_over_their_group_in_the_colour_of_their_name():
    ax = plots.grouped_bars(GROUPED, "title", "y")
    groups = dict(zip(ax.get_xticks(), texts(ax.get_xticklabels())))
    names = names_by_colour(ax, fill)
    bars = sorted(ax.patches, key=lambda bar: bar.get_x())
    read = [(groups[round(b.get_center()[0])], names[fill(b)], b.get_height()) for b in bars]
    assert read == [
        ("Thai", "gpt2", 5),
        ("Thai", "bert", 4),
        ("Greek", "gpt2", 7),
        ("Zulu", "gpt2", 2),
        ("Zulu", "bert", 3),
    ]
    notes = sorted(ax.texts, key=lambda note: note.xy[0])
    assert texts(notes) == ["5.0", "4.0", "7.0", "2.0", "3.0"]


def test_grouped_bars_do_not_cover_each_other():
    bars = sorted(plots.grouped_bars(GROUPED, "title", "y").patches, key=lambda bar: bar.get_x())
    assert all(a.get_x() + a.get_width() <= b.get_x() + 1e-9 for a, b in pairwise(bars))


def test_lines_map_x_to_y_in_the_colour_of_their_name():
    ax = plots.lines(LINES, "title", "x", "y")
    names = names_by_colour(ax, stroke)
    assert {names[stroke(line)]: dict(line.get_xydata()) for line in ax.get_lines()} == LINES


def test_plots_draw_any_label_literally():
    text, drawn = "_id: $3 in, $15 out, $$ 猫", "_id: $3 in, $15 out, $$ ‹U+732B›"
    with warnings.catch_warnings(action="error"):
        bars = plots.bars({text: 1}, text, text)
        lines = plots.lines({text: {0: 0, 1: 1}, "other": {0: 1}}, text, text, text)
        grouped = plots.grouped_bars({text: {text: 1}}, text, text)
        assert all(plots.picture(ax, text).png[1:4] == b"PNG" for ax in (bars, lines, grouped))
    labels = [
        bars.get_yticklabels()[0],
        *(ax.get_legend().get_texts()[0] for ax in (lines, grouped)),
    ]
    assert [(label.get_text(), label.get_parse_math()) for label in labels] == [(drawn, False)] * 3


def test_tokens_with_the_same_label_stay_separate_bars():
    tokens = load("cl100k_base").tokenize("🦔🦔")
    ax = plots.bars([(token.bytes, token.id) for token in tokens], "title", "id")
    assert [bar.get_width() for bar in ax.patches] == [9468, 99, 242] * 2
