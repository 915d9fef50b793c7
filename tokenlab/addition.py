"""The addition experiment of lesson 05: one tiny transformer, trained on different tokens.

A sum is written as `123+456=579.` Only the answer and its full stop are scored.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import count

import joblib
import numpy as np

from tokenlab import transformer
from tokenlab._support.progress_bar import progress_bar
from tokenlab.transformer import Array

__all__ = ["Run", "compare", "make_sums", "train"]

Grouping = Callable[[str], list[str]]  # "1234" to, say, ["12", "34"]
Sum = tuple[int, int]

BATCH = 64
MOST_WORKERS = 4  # a class may share one large server
PAD, END = "", "."
ABOVE_EVERY_SUM = 999 + 999 + 1


@dataclass(frozen=True, repr=False)
class Run:
    errors: dict[int, float]  # by step: the share of test sums not answered exactly
    answers: dict[Sum, str]  # the final model's answer to each test sum
    vocab_size: int
    parameters: int

    def __repr__(self) -> str:
        return f"<a run of {max(self.errors):,} steps>"


def make_sums(
    seed: int = 0, training: int = 40_000, test: int = 500, below: int = ABOVE_EVERY_SUM
) -> tuple[list[Sum], list[Sum]]:
    """Pairs of three-digit numbers whose sum is less than `below`.

    No test pair occurs in training, in either order.
    """
    generator = np.random.default_rng(seed)
    unordered = np.column_stack(np.triu_indices(900)) + 100
    unordered = unordered[unordered.sum(axis=1) < below]
    if len(unordered) < training + test:
        raise ValueError(
            f"Only {len(unordered):,} sums are below {below:,}, but {training + test:,} are needed."
        )
    chosen = unordered[generator.choice(len(unordered), training + test, replace=False)]
    sums = [(a, b) for a, b in generator.permuted(chosen, axis=1).tolist()]
    return sums[:training], sums[training:]


def train(grouping: Grouping, steps: int = 1000, seed: int = 0, label: str = "Training") -> Run:
    """Train with each number cut by `grouping`. The seed fixes the sums, weights and batches."""
    _check_steps(steps)
    return _train(_Tokens(grouping), steps, seed, ABOVE_EVERY_SUM, label)


def compare(
    groupings: Mapping[str, Grouping],
    steps: int,
    seeds: Iterable[int],
    below: int = ABOVE_EVERY_SUM,
) -> dict[str, list[Run]]:
    """For each grouping, what `train` gives with each seed. The runs share out the cores.

    With `below`, both training and test have only sums that are less than it.
    """
    _check_steps(steps)
    seeds = list(seeds)
    tokens = {name: _Tokens(grouping) for name, grouping in groupings.items()}
    jobs = [
        joblib.delayed(_train)(each, steps, seed, below)
        for each in tokens.values()
        for seed in seeds
    ]
    workers = joblib.Parallel(min(joblib.cpu_count(), MOST_WORKERS), return_as="generator")
    with progress_bar("Training", workers(jobs), "model", total=len(jobs)) as bar:
        runs = iter(list(bar))
    return {name: [next(runs) for _ in seeds] for name in tokens}


def _check_steps(steps: int) -> None:
    if steps < 1:
        raise ValueError(f"steps must be at least 1, but is {steps}.")


def _train(tokens: "_Tokens", steps: int, seed: int, below: int, label: str = "") -> Run:
    training, test = make_sums(seed, below=below)
    rows, exam = tokens.rows(training), tokens.rows(test)
    generator = np.random.default_rng(seed)
    model = transformer.Transformer(len(tokens.spellings), rows.shape[1] - 1, generator)
    batches = (rows[generator.integers(len(rows), size=BATCH)] for _ in count())

    errors, last = {}, tokens.answer_length
    for step in model.train(batches, steps, label, last):
        if step % 100 == 0 or step == steps:
            errors[step] = _error(model, exam, last)
    written = model.write(exam[:, :-last], last, temperature=0)
    return Run(
        errors,
        answers={pair: tokens.read(ids) for pair, ids in zip(test, written)},
        vocab_size=len(tokens.spellings),
        parameters=model.parameters.size,
    )


class _Tokens:
    """Sums as rows of ids: the question padded on the left, and the answer on the right."""

    def __init__(self, grouping: Grouping) -> None:
        self._groups = {number: grouping(str(number)) for number in range(100, ABOVE_EVERY_SUM)}
        for number, groups in self._groups.items():
            if not isinstance(groups, list) or PAD in groups or "".join(groups) != str(number):
                raise ValueError(f"The grouping must keep every digit: '{number}' gave {groups!r}.")
        used = {group for groups in self._groups.values() for group in groups}
        self.spellings = [PAD, END, "+", "=", *sorted(used)]
        self.answer_length = 1 + max(map(len, self._groups.values()))
        self._question_length = 2 + 2 * max(len(self._groups[n]) for n in range(100, 1000))

    def rows(self, sums: list[Sum]) -> Array:
        id_of = {spelling: id for id, spelling in enumerate(self.spellings)}
        rows = np.zeros((len(sums), self._question_length + self.answer_length), np.int64)
        for row, (a, b) in zip(rows, sums):
            question = [*self._groups[a], "+", *self._groups[b], "="]
            ids = [id_of[token] for token in [*question, *self._groups[a + b], END]]
            start = self._question_length - len(question)
            row[start : start + len(ids)] = ids
        return rows

    def read(self, ids: Array) -> str:
        return "".join(self.spellings[id] for id in ids).partition(END)[0]


def _error(model: transformer.Transformer, rows: Array, answer_length: int) -> float:
    """An answer is exact if each of its tokens is the model's first choice, given those before."""
    targets, chosen = rows[:, -answer_length:], model.choices(rows[:, :-1], answer_length)
    return float(((chosen != targets) & (targets > 0)).any(axis=1).mean())
