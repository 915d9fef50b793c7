"""The parts that every view is made of. All text from a user goes through `literal`."""

import html
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import cycle
from numbers import Integral, Real
from typing import Any

from tokenlab._support.input_checks import checked_text
from tokenlab._support.legible import one_line, token_text

GREY = "#808080"  # readable on both the light and the dark theme
# Pale tints of the Okabe-Ito colours, which colour-blind readers can tell apart.
TINTS = ("#bfe0f5", "#fbdca0", "#b5e6d5", "#f0cde1", "#f7f2a8")
STILL_PICTURE = "a still picture. To use it, run the first code cell, and then this one."
_NUMERIC = re.compile(r"[-+<$]?[\d,.]+ ?[%×]?")
_STRING = r"""(?:'(?:\\.|[^'\\])*+'?|"(?:\\.|[^"\\])*+"?)"""  # a long one lacks its end
_STRING_OR_CODE = re.compile(rf"""(?<!\w)b?{_STRING}|`((?:{_STRING}|[^`'"])++)`""")


@dataclass(frozen=True, repr=False)
class View:
    """Something to show: HTML for a notebook, and the same facts as plain text."""

    html: str
    plain: str

    def _repr_html_(self) -> str:
        # The class keeps MathJax away from any $ inside.
        return f'<div class="tex2jax_ignore mathjax_ignore">{self.html}</div>'

    def __repr__(self) -> str:
        return self.plain


def literal(text: str) -> str:
    """HTML that shows `text` as it is, apart from the direction of what surrounds it."""
    return f"<bdi>{html.escape(one_line(text))}</bdi>"


def with_code(message: str) -> str:
    """As `literal`, with code in place of `backticks`. A quoted value keeps its own backticks."""
    text, parts, done = one_line(message), [], 0
    for found in _STRING_OR_CODE.finditer(text):
        if found[1]:
            parts += [html.escape(text[done : found.start()]), f"<code>{literal(found[1])}</code>"]
            done = found.end()
    return f"<bdi>{''.join(parts)}{html.escape(text[done:])}</bdi>"


def chip(label: str, colour: str, below: str = "", title: str = "") -> str:
    """One token. With every style stripped, <code> and <sub> still show where it ends."""
    style = f"background-color:{colour};color:#111;padding:0.1em 0.25em;border-radius:0.25em"
    return (
        '<span style="display:inline-block;text-align:center;vertical-align:top;'
        f'margin:0 0 0.25em;line-height:1.45" title="{title}">'
        f'<code style="{style};display:block;font-size:1.1em;white-space:pre-wrap">'
        f"<bdi>{html.escape(label)}</bdi></code>{below}</span> "
    )


def note(text: str) -> str:
    return f'<div style="color:{GREY};margin:0.25em 0;line-height:1.4">{literal(text)}</div>'


def banner(content: str, colour: str) -> str:
    """`content` is HTML."""
    style = f"border-left:0.35em solid {colour};padding:0.35em 0.8em;margin:0.3em 0"
    return f'<div style="{style};line-height:1.5">{content}</div>'


def problem(message: str) -> str:
    return banner("<br>".join(map(literal, message.split("\n"))), "#d55e00")


def table(rows: Iterable[Mapping[str, Any]]) -> View:
    """Show dicts as a table. Floats get two decimals, and a list of str or bytes becomes tokens."""
    listed = list(rows)
    if not all(isinstance(row, Mapping) for row in listed):
        raise TypeError("table needs a list of dicts: one for each row, with columns as keys.")
    columns = list(dict.fromkeys(key for row in listed for key in row))
    head = [_cell(str(column)) for column in columns]
    body = [[_cell(row.get(column, "")) for column in columns] for row in listed]
    numeric = [all(_NUMERIC.fullmatch(c.plain or "0") for c in cells) for cells in zip(*body)]
    widths = [max(len(cell.plain) for cell in cells) for cells in zip(head, *body)]

    def html_row(cells: list[View], tag: str) -> str:
        style = "padding:0.2em 0.8em;vertical-align:middle;white-space:pre-wrap;text-align:"
        sides = ("right" if right else "left" for right in numeric)
        joined = "".join(
            f'<{tag} style="{style}{s}">{c.html}</{tag}>' for c, s in zip(cells, sides)
        )
        return f"<tr>{joined}</tr>"

    def plain_row(cells: list[View]) -> str:
        aligns = (str.rjust if right else str.ljust for right in numeric)
        return "  ".join(f(c.plain, width) for c, width, f in zip(cells, widths, aligns)).rstrip()

    markup = (
        '<table style="border-collapse:collapse;font-size:1em;margin:0.3em 0;table-layout:auto">'
        f"<thead>{html_row(head, 'th')}</thead>"
        f"<tbody>{''.join(html_row(cells, 'td') for cells in body)}</tbody></table>"
    )
    return View(markup, "\n".join(map(plain_row, [head, *body])))


def _cell(value: Any) -> View:
    if isinstance(value, bytes):
        text = token_text(value)
        return View(f'<code style="background-color:transparent">{literal(text)}</code>', text)
    if isinstance(value, list) and value and all(isinstance(v, str | bytes) for v in value):
        labels = [token_text(checked_text(v).encode() if isinstance(v, str) else v) for v in value]
        chips = "".join(map(chip, labels, cycle(TINTS)))
        return View(chips, " ".join(f"[{label}]" for label in labels))
    if isinstance(value, Real) and not isinstance(value, bool):
        value = f"{int(value):,}" if isinstance(value, Integral) else f"{float(value):,.2f}"
    return View(literal(str(value)), one_line(str(value)))
