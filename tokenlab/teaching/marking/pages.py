"""A page of feedback for each student, and a summary of the class for the teacher."""

import html
import textwrap
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from statistics import median
from urllib.parse import quote

from tokenlab._support.legible import one_line
from tokenlab.checking.definition import Flag, Outcome
from tokenlab.checking.feedback import feedback
from tokenlab.teaching.marking.marks import Marks
from tokenlab.views.markup import View, literal, with_code

COMMONEST = 3  # mistakes shown for each exercise
OPENING = (
    '<!doctype html><html lang="en"><meta charset="utf-8">'
    '<meta name="viewport" content="width=device-width, initial-scale=1">'
)
_STYLE = """
:root { color-scheme: light dark }
body { font: 1rem/1.5 system-ui, sans-serif; max-width: 56rem; margin: 2rem auto; padding: 0 1rem }
h1, p, td, div { overflow-wrap: anywhere }
h1 { margin-bottom: 0 } h2 { margin-top: 2rem } body > div { margin: 0.8em 0 !important }
table { border-collapse: collapse; width: 100% }
th, td { text-align: left; vertical-align: top; padding: 0.4em 0.8em 0.4em 0 }
td { border-top: 1px solid #8884; }
td:first-child { width: 32% } td:nth-child(2) { width: 6em }
ul { margin: 0; padding: 0; list-style: none } li + li { margin-top: 0.3em }
meter { display: block; width: 100% } pre { overflow-x: auto; margin: 0.3em 0 }
"""


def feedback_page(marks: Marks) -> bytes:
    """It names no other student, so it can be sent as it is."""
    title = marks.assignment.title if marks.assignment and marks.run else "Not marked"
    return _page(title, *(part.html for part in _feedback(marks)))


def feedback_text(marks: Marks) -> str:
    return "\n\n".join(part.plain for part in _feedback(marks))


def _feedback(marks: Marks) -> Iterator[View]:
    yield _text("p", marks.hand_in.name)
    assignment, outcomes = marks.assignment, marks.outcomes
    if not (assignment and marks.run):
        yield _text("p", f"This file was not marked: {_why_not(marks)}")
        return
    yield _text("h2", f"You passed {marks.passed} of {marks.total} exercises.")
    yield _text("p", "Your notebook was run from the top, and check tried new inputs too.")
    yield from (feedback(name, outcomes[name]) for name in assignment.required)
    if tried := [n for n in outcomes if n in assignment.optional and _is_attempt(outcomes[n])]:
        yield _text("h2", "Optional exercises, which do not count")
        yield from (feedback(name, outcomes[name]) for name in tried)
    if marks.run.not_set:
        yield _text("p", f"Not part of this assignment: {', '.join(sorted(marks.run.not_set))}.")
    if marks.run.troubles:
        yield _text("h2", "Cells that did not finish")
    for number, trouble in sorted(marks.run.troubles.items()):
        lines = marks.hand_in.texts("code")[number - 1].split("\n")
        start = "\n".join(one_line(line[:200]) for line in lines[:4]) + "\n…" * (len(lines) > 4)
        yield _text("p", f"Code cell {number}. {trouble.message}")
        yield View(f"<pre>{html.escape(start)}</pre>", textwrap.indent(start, "    "))


def _why_not(marks: Marks) -> str:
    if marks.assignment:
        return f"the marking itself went wrong, so it must be done again ({marks.failure})."
    if marks.answers_to:
        return "it holds answers to several lessons. Hand in one notebook for each."
    reason = marks.hand_in.unreadable or "it is none of the course's lessons"
    return f"{reason}. Hand in your lesson's .ipynb file."


def _text(tag: str, text: str) -> View:
    return View(f"<{tag}>{literal(text)}</{tag}>", one_line(text))


def summary_page(pile: list[Marks], link_to: Callable[[Marks], str]) -> bytes:
    by_lesson = defaultdict(list)
    for marks in pile:
        if marks.assignment and marks.run:
            by_lesson[marks.assignment.title].append(marks)
    marked = sum(map(len, by_lesson.values()))
    parts = [f"<p>Files: {len(pile)}. Marked: {marked}.</p>"]
    for title, group in sorted(by_lesson.items()):
        middle = f"{median(marks.passed for marks in group):g} of {group[0].total}"
        parts.append(f"<h2>{literal(title)}</h2><p>Hand-ins: {len(group)}. Median: {middle}.</p>")
        parts.append(_table(["Exercise", "Passed", "Commonest mistakes"], _exercise_rows(group)))
    parts.append("<h2>Files, with the flagged ones first</h2>")
    flagged_first = sorted(pile, key=lambda marks: not marks.flags())
    parts.append(_table(["File", "Passed", "Flags"], (_row(m, link_to(m)) for m in flagged_first)))
    return _page("Class summary", *parts)


def _exercise_rows(group: list[Marks]) -> Iterator[list[str]]:
    assignment = group[0].assignment
    assert assignment
    everyones = [marks.outcomes for marks in group]
    for name in assignment.names:
        outcomes = [each[name] for each in everyones if name in each]
        if name in assignment.optional and not any(map(_is_attempt, outcomes)):
            continue
        mistakes = Counter(_kind(each) for each in outcomes if each.status != "passed")
        passed = len(outcomes) - mistakes.total()
        listed = [f"<b>{n}×</b> {with_code(said)}" for said, n in mistakes.most_common(COMMONEST)]
        if others := sum(n for _, n in mistakes.most_common()[COMMONEST:]):
            listed.append(f"<b>{others}×</b> Something else.")
        yield [
            f"<code>{literal(name)}</code>" + " (optional)" * (name in assignment.optional),
            f'{passed} of {len(outcomes)}<meter value="{passed}" max="{len(outcomes)}"></meter>',
            _list(listed),
        ]


def _kind(outcome: Outcome) -> str:
    """Without the details that differ from one student to the next."""
    if outcome.flag not in (None, Flag.NEW_INPUTS):
        return f"Flagged: {outcome.flag}."
    return (outcome.kind or outcome.message) if _is_attempt(outcome) else "Not attempted."


def _is_attempt(outcome: Outcome) -> bool:
    return outcome.status != "not attempted"


def _row(marks: Marks, link: str) -> list[str]:
    name = literal(marks.hand_in.name)
    return [
        name if marks.is_waiting else f'<a href="{quote(link)}">{name}</a>',
        f"{marks.passed} of {marks.total}" if marks.run else "",
        _list(list(map(literal, marks.flags()))),
    ]


def _list(items: list[str]) -> str:
    return "<ul>" + "".join(f"<li>{item}</li>" for item in items) + "</ul>"


def _table(head: list[str], rows: Iterator[list[str]]) -> str:
    body = "".join("<tr><td>" + "</td><td>".join(row) + "</td></tr>" for row in rows)
    return f"<table><tr><th>{'</th><th>'.join(head)}</th></tr>{body}</table>"


def _page(title: str, *parts: str) -> bytes:
    return (
        f"{OPENING}<title>{html.escape(title)}</title><style>{_STYLE}</style>"
        f"<body><h1>{literal(title)}</h1>{''.join(parts)}</body></html>"
    ).encode()
