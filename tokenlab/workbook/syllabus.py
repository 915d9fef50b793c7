"""What a lesson or a handout sets. `status` and `grade` both read it from the notebook itself."""

import re
from typing import Any

_CHECK = re.compile(r"(?m)^[^#\n]*?(?<![\w.])(?:tokenlab\.)?check\( *(\w+)")
_DEFINITION = re.compile(r"(?m)^ *(?:def +(\w+)|(\w+) *= *lambda)")
_SECTION = re.compile(r"(?m)^## +(.*?) *$")
GOING_DEEPER = "Going deeper"
TOUR = "00"  # this lesson shows a check, and sets no exercise


def title(markdown: str) -> str:
    """Of the notebook, if this cell starts with it."""
    return markdown.partition("\n")[0][2:].strip() if markdown.startswith("# ") else ""


def checked_in(code: str) -> list[str]:
    return _CHECK.findall(code) if "check(" in code else []


def defines(cell: Any, name: str) -> bool:
    is_about_it = cell.cell_type == "code" and name in cell.source
    has_a_line = is_about_it and any(name in found for found in _DEFINITION.findall(cell.source))
    return has_a_line or cell.id == f"{name}-exercise"


def exercises_in(cells: list[Any]) -> dict[str, bool]:
    """The functions that it defines and checks, in order, and whether each is optional.

    That is so from "Going deeper" on, and in a section whose heading ends with "(optional)".
    """
    if cells and title(cells[0].source).startswith(TOUR):
        return {}
    found: dict[str, bool] = {}
    headings = [""]
    for cell in cells:
        if cell.cell_type == "markdown":
            headings += _SECTION.findall(cell.source)
        elif cell.cell_type == "code":
            is_optional = GOING_DEEPER in headings or headings[-1].endswith("(optional)")
            own = [cell.id.removesuffix("-exercise")] if cell.id.endswith("-exercise") else []
            for name in own + checked_in(cell.source):
                found.setdefault(name, is_optional)
    return {name: found[name] for name in found if any(defines(cell, name) for cell in cells)}
