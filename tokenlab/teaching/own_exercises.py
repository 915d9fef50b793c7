"""Load the file that holds a teacher's own exercises."""

import inspect
import sys
from functools import cache
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path

from tokenlab._support.legible import file_name
from tokenlab.checking import crashes, judging
from tokenlab.checking.definition import Exercise, ExerciseError, added_exercises
from tokenlab.teaching import Refusal


@cache
def load_exercises(path: Path | None) -> dict[str, Exercise]:
    """The module gets the file's name, so a notebook's `import week3` finds it."""
    if not path:
        return {}
    name = file_name(path.name)
    if not path.is_file():
        raise Refusal(f"there is no file {file_name(path)}.")
    if not path.stem.isidentifier() or path.stem in {*sys.stdlib_module_names, "tokenlab"}:
        raise Refusal(f"a notebook cannot import {name}. Give it a name such as week3.py.")
    loader = SourceFileLoader(path.stem, str(path))
    spec = spec_from_loader(path.stem, loader)
    assert spec
    sys.modules[path.stem] = module_from_spec(spec)
    sys.path.append(str(path.parent))  # for the files that it imports
    before = added_exercises()
    try:
        loader.exec_module(sys.modules[path.stem])
    except (Exception, SystemExit) as error:
        frame = crashes.their_frame(error)
        place = f", line {frame.lineno}," if frame and frame.filename == str(path) else ""
        raise Refusal(f"{name}{place} stopped with {type(error).__name__}: {error}") from error
    own = {key: each for key, each in added_exercises().items() if each is not before.get(key)}
    if not own:
        raise Refusal(f"{name} has no function that is marked with @exercise.")
    return own


def try_out(path: Path | None) -> None:
    """A faulty exercise is better found before the marking than in every hand-in."""
    for exercise in load_exercises(path).values():
        try:
            outcome = judging.judge(exercise, inspect.unwrap(exercise.solution))
        except ExerciseError as error:
            raise Refusal(f"{exercise.name}: {error}") from error
        if outcome.status == "not yet":
            raise Refusal(f"the solution of {exercise.name} fails its own check: {outcome.message}")
