"""The course's exercises: their cells, their named mistakes, and mutants of their solutions."""

import dataclasses
import functools
import sys

import nbformat
import pytest
from mutants import Runaway, mutants, within_budget
from samples import LESSONS, judged, open_cases

from authoring.written_cells import differing, write_cells
from tokenlab import BPE, check, corpora
from tokenlab.checking.definition import lesson_exercises
from tokenlab.checking.judging import judge, solve, usual_cases
from tokenlab.exercises import challenge
from tokenlab.workbook.updating import read_lesson

HOMES = {each.name: path for path in LESSONS for each in lesson_exercises(path.name[:2])}
EXERCISES = {each.name: each for path in LESSONS for each in lesson_exercises(path.name[:2])}
WITH_CASES = [name for name, each in EXERCISES.items() if each.example]
RELEASED = """
    utf8_length unknown_share group_bytes tokens_saved rank_pairs encode_by_rank is_whole
    cut_at_specials stream_text twins tidy mark_capitals left_threes group_values right_threes
    premium causes sampling_shares visible_pairs keep_recent tokens_billed hidden_places filter_form
    mixed_script_words indent_share tabs_for_spaces split_identifier table_megabytes rare_share
    cheapest_size wordpiece_choice longest_match cheapest_split total_bits healing_ids chat_text
    gpt4_pieces broken_words extra_tokens number_splits fewest_tokens indent_counts language_premium
    worse_off work_ratio lossy design_tokenizer
"""


def test_every_released_exercise_is_still_known():
    assert set(RELEASED.split()) <= set(EXERCISES)


def test_cells_that_were_cut_stay_out_until_they_are_asked_for():
    notebook = nbformat.read(LESSONS[1], 4)
    whole = [(cell.id, cell.source) for cell in notebook.cells]
    for name in ("utf8_length", "unknown_share", "quiz-2"):
        notebook.cells = [cell for cell in notebook.cells if not cell.id.startswith(name)]
        write_cells(notebook, "01", [])
        assert len(notebook.cells) < len(whole) and differing(notebook, "01") == []
        write_cells(notebook, "01", [name])
        assert [(cell.id, cell.source) for cell in notebook.cells] == whole
    edited = next(cell for cell in notebook.cells if cell.id == "quiz-2")
    edited.source += "Mine."
    assert differing(notebook, "01") == ["quiz-2"]
    edited.metadata.tags.append("own-words")
    assert differing(notebook, "01") == []


@functools.cache
def cells_of(path):
    return {cell.id: cell.source for cell in read_lesson(path).cells}


@pytest.mark.parametrize("name", EXERCISES)
def test_the_stub_is_not_attempted(name):
    """test_grade.py runs each printed solution in its lesson."""
    if not (stub := cells_of(HOMES[name]).get(f"{name}-exercise")):
        pytest.skip("it has been cut from its lesson")
    results = []
    exec(stub, {"check": lambda *given, **named: results.append(check(*given, **named).status)})
    assert results == ["not attempted"]


@pytest.mark.parametrize("name", EXERCISES)
def test_an_exercise_has_an_example_and_generated_inputs_or_else_a_review(name):
    exercise = EXERCISES[name]
    assert (exercise.example and exercise.generate and exercise.mistakes) or exercise.review


@pytest.mark.filterwarnings("ignore:divide by zero")
@pytest.mark.parametrize("name", WITH_CASES)
def test_each_usual_mistake_fails_and_gets_its_own_message(name):
    exercise = EXERCISES[name]
    mistakes = {message: remembering(each) for message, each in exercise.mistakes.items()}
    cases, no_others = open_cases(name), {"generate": None, "evidence": None, "review": None}
    for message, mistaken in mistakes.items():
        # If a few of the inputs expose a mistake and tell it from the others, so do all of them.
        for some in (cases[:3], cases[:: len(cases) // 12 + 1], cases):
            outcome = judged(name, mistaken, mistakes=mistakes, cases=some, **no_others)
            if outcome.message == message:
                break
        assert (outcome.status, outcome.message) == ("not yet", message)


@pytest.mark.opt_in("thorough")
@pytest.mark.parametrize("name", WITH_CASES)
def test_each_usual_mistake_fails_under_every_marking_seed(name):
    exercise = EXERCISES[name]
    solved = solve(exercise, usual_cases(exercise))
    for mistaken in exercise.mistakes.values():
        result_of = remembering(mistaken)
        for seed in map(str, range(20)):
            assert not judged(name, result_of, solved=solved, fresh_seed=seed, mistakes={}).passed


def remembering(function):
    results = {}

    def result_of(*case):
        key = repr(case)
        if key not in results:
            results[key] = function(*case)
        return results[key]

    return result_of


@pytest.mark.opt_in("thorough")
@pytest.mark.parametrize("name", WITH_CASES)
def test_every_mutant_of_the_solution_fails_unless_it_behaves_the_same(name):
    solution = EXERCISES[name].solution
    survivors = set()
    for change, mutant in mutants(solution):
        try:
            if judged(name, within_budget(mutant, solution)).status != "not yet":
                survivors.add(change)
        except Runaway:
            continue
    harmless = getattr(sys.modules[solution.__module__], "HARMLESS_CHANGES", {}).get(name, {})
    assert survivors == set(harmless)


def test_mutants_expose_an_exercise_with_too_few_inputs():
    weak = dataclasses.replace(EXERCISES["keep_recent"], cases=[], generate=None)
    passing = [
        change
        for change, mutant in mutants(weak.solution)
        if change == "break" and judge(weak, mutant).status == "passed"
    ]
    assert passing == ["break"]  # it drops one message at most, which the example cannot show


@pytest.mark.parametrize("name", [name for name, each in EXERCISES.items() if each.evidence])
def test_the_evidence_decides_the_claim_or_bears_out_the_finding(name):
    exercise = EXERCISES[name]
    if exercise.needs_verdict:
        solution = remembering(exercise.solution)
        statuses = [judged(name, solution, v).status for v in (None, True, False)]
        assert statuses in (
            ["no verdict", "passed", "not yet"],
            ["no verdict", "not yet", "passed"],
        )
    else:
        ((trial, _),) = solve(exercise, [exercise.arguments(exercise.evidence.case)]).values()
        assert exercise.evidence.holds(trial.yours)


def test_what_bert_and_gpt2_owe_for_the_text_that_they_lose():
    _, held_out = corpora.hold_out(corpora.prose()[:500_000])
    owed = [EXERCISES["lost_bits"].solution(name, held_out) for name in ("bert", "gpt2")]
    assert [round(bits / len(held_out.encode()), 2) for bits in owed] == [0.08, 0]


def test_a_good_average_does_not_excuse_one_neglected_kind(monkeypatch):
    def design(texts, budget):
        return BPE.train(texts["code"] + texts["languages"] * 9, budget, "o200k_base")

    monkeypatch.setattr(challenge, "GOAL", 2)
    outcome = judged("design_tokenizer", design)
    assert outcome.status == "not yet" and "one kind of text is over 1.10" in outcome.message


@pytest.mark.parametrize(
    ("design", "said"),
    [
        (lambda texts, budget: BPE.train("\n".join(texts.values()), budget), "score is 1.000"),
        (lambda texts, budget: BPE.train(texts["prose"], budget + 1), "over the budget"),
        (lambda texts, budget: "gpt2", "Return a BPE"),
        (lambda texts, budget: texts["poems"], "a key that is not there"),
    ],
)
def test_weak_designs_fail_the_challenge(design, said):
    outcome = judged("design_tokenizer", design)
    assert outcome.status == "not yet" and said in outcome.message


def test_the_challenge_is_scored_on_other_text():
    training, test = challenge._split_texts()["languages"]
    assert not set(training.split("\n")) & set(test.split("\n"))
    assert challenge.training_texts()["languages"] == training
