"""The course's plot theme. Make axes, draw on them, then end the cell with `picture`."""

from __future__ import annotations

import base64
import io
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from tokenlab._support.legible import one_line, token_text
from tokenlab._support.titles import NAME_OF

if TYPE_CHECKING:  # Matplotlib takes a second to load, so that waits for the first figure
    from matplotlib.axes import Axes

__all__ = [
    "axes",
    "bars",
    "colour",
    "grouped_bars",
    "label",
    "lines",
    "panels",
    "picture",
]

# Okabe-Ito, safe for colour-blind readers, then two of Paul Tol's muted colours.
_PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#882255", "#999933")
_COLOURS = dict(
    zip(
        ("cl100k_base", "gpt2", "o200k_base", "p50k_base", "smollm2", "xlm-r", "bert", "t5"),
        _PALETTE,
    )
) | {"bytes": "#333333", "characters": "#777777", "words": "#8c6d46"}
_COLOURS |= {"qwen": "#6f4bb8", "tekken": "#a63603"}
# For series that are not a named tokenizer, so that those keep their colours to themselves.
_OTHERS = ("#332288", "#cc6677", "#44aa99", "#ddcc77", "#777777")
_DASHES = ("-", "--", "-.", ":")
WIDTH_INCHES, DOTS_PER_INCH, SHOWN_WIDTH = 9.0, 130, 720


@dataclass(frozen=True, repr=False)
class Picture:
    png: bytes
    alt: str

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        data = {"image/png": base64.b64encode(self.png).decode(), "text/plain": self.alt}
        return data, {"image/png": {"width": SHOWN_WIDTH, "alt": self.alt}}

    def __repr__(self) -> str:
        return self.alt


def colour(name: str, place: int = 0) -> str:
    """A named tokenizer has one colour for the whole course. Others get one by `place`."""
    return _COLOURS.get(NAME_OF.get(name, name), _OTHERS[place % len(_OTHERS)])


def label(text: str | bytes) -> str:
    """Text or a token, with an escape for each character that the plot font lacks."""
    shown = token_text(text) if isinstance(text, bytes) else one_line(str(text))
    # Matplotlib does not promise to order right-to-left text, so that is escaped too.
    drawable = (c if ord(c) in _glyphs() and not "\u0590" <= c <= "\u08ff" else None for c in shown)
    return "".join(glyph or f"‹U+{ord(c):04X}›" for glyph, c in zip(drawable, shown))


def panels(title: str, count: int, height: float = 4.0) -> list[Axes]:
    """Axes side by side under one title, which should state the finding."""
    import matplotlib
    import seaborn
    from matplotlib.figure import Figure

    seaborn.set_theme(style="whitegrid", palette=list(_OTHERS), font="DejaVu Sans", font_scale=1.15)
    matplotlib.rcParams.update(
        {
            "text.parse_math": False,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "grid.color": "#e6e6e6",
            "lines.linewidth": 2.5,
            "legend.frameon": False,
        }
    )
    figure = Figure(figsize=(WIDTH_INCHES, height))
    figure.set_layout_engine("constrained", w_pad=0.1, h_pad=0.06)
    can_wrap = "$" not in str(title)  # as it wraps, Matplotlib reads $...$ as maths
    heading = label(title) if can_wrap else textwrap.fill(label(title), 60)
    figure.suptitle(heading, x=0.01, ha="left", fontweight="bold", fontsize=15, wrap=can_wrap)
    return list(figure.subplots(1, count, squeeze=False)[0])


def axes(title: str, x: str = "", y: str = "", height: float = 4.0) -> Axes:
    (ax,) = panels(title, 1, height)
    ax.set(xlabel=label(x), ylabel=textwrap.fill(label(y), 24))
    return ax


def bars(
    values: Mapping[Any, float] | Iterable[tuple[Any, float]],
    title: str,
    x: str,
    notes: str | Sequence[str] = "{:,.0f}",
    log: bool = False,
) -> Axes:
    """One bar for each (name, value), even if names repeat. `notes` is a format, or the labels."""
    items = list(values.items() if isinstance(values, Mapping) else values)
    ax = axes(title, x, height=min(1.5 + 0.4 * len(items), 5.0))
    colours = [colour(name) for name, _ in items]
    drawn = ax.barh(range(len(items)), [value for _, value in items], color=colours, log=log)
    texts = [notes.format(value) for _, value in items] if isinstance(notes, str) else notes
    ax.bar_label(drawn, [label(text) for text in texts], padding=4)
    ax.set_yticks(range(len(items)), [label(name) for name, _ in items])
    ax.invert_yaxis()
    ax.yaxis.grid(False)
    ax.margins(x=0.18)
    if isinstance(notes, str) and "%" in notes:
        ax.xaxis.set_major_formatter("{x:.0%}")
    return ax


def grouped_bars(
    series: Mapping[str, Mapping[Any, float]], title: str, y: str, notes: str = "{:.1f}"
) -> Axes:
    """`series[name][group]` is one bar. Each name has a colour, and each group a place."""
    ax = axes(title, y=y)
    groups = list(dict.fromkeys(group for values in series.values() for group in values))
    width = 0.84 / max(len(series), 1)
    for place, (name, values) in enumerate(series.items()):
        at = [groups.index(group) + (place + 0.5) * width - 0.42 for group in values]
        drawn = ax.bar(at, list(values.values()), width, color=colour(name, place))
        ax.bar_label(drawn, fmt=notes, padding=2, fontsize=11)
    ax.set_xticks(range(len(groups)), [label(group) for group in groups])
    ax.xaxis.grid(False)
    ax.margins(y=0.1)
    if "%" in notes:
        ax.yaxis.set_major_formatter("{x:.0%}")
    _legend(ax, ax.containers, series)
    return ax


def lines(series: Mapping[str, Mapping[Any, float]], title: str, x: str, y: str) -> Axes:
    """`series[name]` maps x to y. Lines differ in dashes as well as in colour."""
    ax = axes(title, x, y)
    for place, (name, points) in enumerate(series.items()):
        dashes, marker = _DASHES[place % len(_DASHES)], "o" if len(points) <= 12 else ""
        ax.plot(list(points), list(points.values()), dashes + marker, color=colour(name, place))
    if len(series) > 1:
        _legend(ax, ax.get_lines(), series)
    return ax


def picture(ax: Axes, alt: str) -> Picture:
    """Finish a figure. `alt` describes it to someone who cannot see it."""
    from matplotlib.ticker import FuncFormatter, NullFormatter

    figure = ax.get_figure(root=True)
    assert figure is not None
    for axis in (axis for panel in figure.axes for axis in (panel.xaxis, panel.yaxis)):
        # The default formats use maths markup, which the theme turns off to keep $ as text.
        if type(axis.get_major_formatter()).__name__.startswith(("Log", "Scalar")):
            axis.set_major_formatter(FuncFormatter(_tick))
            axis.set_minor_formatter(NullFormatter())
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=DOTS_PER_INCH, metadata={"Software": None})
    return Picture(png.getvalue(), one_line(alt))


def _legend(ax: Axes, handles: Iterable[Any], names: Iterable[str]) -> None:
    place: dict[str, Any] = {"loc": "lower left", "bbox_to_anchor": (0, 1), "borderaxespad": 0.1}
    texts = [label(name) for name in names]
    # Matplotlib may hide a name that starts with "_", so the names go in afterwards.
    legend = ax.legend(list(handles), [" "] * len(texts), ncols=4, **place)
    for entry, text in zip(legend.get_texts(), texts):
        entry.set_text(text)


def _tick(value: float, _: int) -> str:
    for size, suffix in ((1e12, " trillion"), (1e9, " billion"), (1e6, " million")):
        if abs(value) >= size:
            return f"{value / size:g}{suffix}"
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:g}"


@cache
def _glyphs() -> frozenset[int]:
    from matplotlib import font_manager

    return frozenset(font_manager.get_font(font_manager.findfont("DejaVu Sans")).get_charmap())
