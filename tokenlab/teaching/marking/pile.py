"""Mark a pile of hand-ins, as many at a time as there are processor cores."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from pathlib import Path
from threading import Event
from typing import Any

from tokenlab._support.progress_bar import progress_bar
from tokenlab.checking.definition import Review, known_exercises
from tokenlab.checking.judging import solve, usual_cases
from tokenlab.teaching.marking import assignments
from tokenlab.teaching.marking.hand_ins import HandIn
from tokenlab.teaching.marking.marks import Marks
from tokenlab.teaching.marking.needed_cells import needed_cells
from tokenlab.teaching.marking.running import Run
from tokenlab.teaching.marking.shell import Paper
from tokenlab.workbook.record import released_texts, text_hash
from tokenlab.workbook.source import published_lessons


class Pile:
    def __init__(self, hand_ins: list[HandIn], handouts: list[Path], own_file: Path | None) -> None:
        lessons = list(published_lessons().values())
        stated = list(map(assignments.of_a_handout, handouts))
        choices = stated or assignments.of_the_course(lessons, own_file)
        self._own_file = own_file
        self._demonstrations = released_texts() | {
            text_hash(cell.source) for lesson in lessons for cell in lesson.cells
        }
        self.marks = []
        digests = [hand_in.digest for hand_in in hand_ins]
        for hand_in, digest in zip(hand_ins, digests):
            found = stated if len(stated) == 1 else assignments.answered_by(hand_in, choices)
            twins = [h.name for h, d in zip(hand_ins, digests) if d == digest and h is not hand_in]
            self.marks.append(Marks(hand_in, [] if hand_in.unreadable else found, twins))

    def mark(self, seconds: float, jobs: int | None, on_marked: Callable[[Marks], None]) -> None:
        """Whatever stops this, each hand-in is marked either in full or not at all."""
        waiting, stop = [marks for marks in self.marks if marks.is_waiting], Event()
        names = {name for marks in waiting if marks.assignment for name in marks.assignment.names}
        shared = {name: _shared_work(name) for name in names}
        with ThreadPoolExecutor(jobs or _cores()) as pool:
            try:
                work = {pool.submit(self._run, m, shared, seconds, stop): m for m in waiting}
                for done in progress_bar("Marking", as_completed(work), "file", 5, len(work)):
                    if error := done.exception():
                        work[done].failure = str(error) or type(error).__name__
                    else:
                        work[done].take(done.result())
                    on_marked(work[done])
            finally:
                stop.set()
                pool.shutdown(cancel_futures=True)

    def _run(self, marks: Marks, shared: dict[str, Any], seconds: float, stop: Event) -> Run:
        assert marks.assignment
        names, code = marks.assignment.names, marks.hand_in.texts("code")
        lessons = {known_exercises()[name].lesson for name in names}
        # No one can know the new inputs while writing the code, and yet a second run repeats them.
        paper = Paper(
            lessons, {name: shared[name] for name in names}, marks.hand_in.digest, self._own_file
        )
        run = Run(paper, needed_cells(code, self._demonstrations, names), seconds, stop)
        run.finish()
        return run


def _cores() -> int:
    from joblib import cpu_count  # it heeds a container's limit, but is slow to import

    return int(cpu_count())


def _shared_work(name: str) -> dict[str, Any]:
    """The fields of an exercise that are worked out once, for the whole class."""
    exercise = known_exercises()[name]
    if not exercise.lesson:  # a teacher's may have results that cannot be copied to a process
        return {}
    fields: dict[str, Any] = {"solved": solve(exercise, usual_cases(exercise))}
    if isinstance(review := exercise.review, Review):
        fields["review"] = replace(review, groundwork=review.lay_groundwork())
    return fields
