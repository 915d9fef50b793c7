"""Lesson 14 as a learner meets it: steps that call each other, tiktoken, and counted work."""

import heapq
import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import chain, pairwise

import nbformat
import pytest
import tiktoken
from hypothesis import given, strategies
from nbclient import NotebookClient
from samples import PROJECT, QUICK_TRAINER, judged

from authoring.exercise_cells import solution_code
from tokenlab import BPE, corpora, load
from tokenlab.checking import steps
from tokenlab.checking.definition import lesson_exercises
from tokenlab.checking.judging import judge
from tokenlab.data.openai_vocabularies import SPECIAL_TOKENS, token_ids
from tokenlab.exercises.lessons import lesson14 as ours
from tokenlab.patterns import PATTERNS, split

LESSON = PROJECT / "notebooks" / "14_build_your_own.ipynb"
STEPS = {each.name: each for each in lesson_exercises("14")}
# So that each part can be run alone, several train the same vocabulary.
TRAIN_ONCE = """
import functools
train_once = functools.cache(train_on)
def train_on(texts, merge_count, trainer):
    return train_once(tuple(texts), merge_count, trainer)
"""


@pytest.fixture(scope="module")
def vocabulary():
    return token_ids("cl100k_base")


def run_lesson(folder, answers):
    """Run the notebook with each step's code replaced. Returns each cell's output, by id."""
    notebook = nbformat.read(LESSON, 4)
    runs_no_answer = ("sweep", "work", "contest-search")  # nbval runs these
    notebook.cells = [cell for cell in notebook.cells if not cell.id.startswith(runs_no_answer)]
    cells = {cell.id: cell for cell in notebook.cells}
    cells["train-on"].source += TRAIN_ONCE
    for name in STEPS:
        printed = re.search(r"(?s)```python\n(.*?)```", cells[f"{name}-solution"].source)[1]
        cells[f"{name}-exercise"].source = f"{answers.get(name, printed)}\ncheck({name})"
    NotebookClient(notebook, resources={"metadata": {"path": str(folder)}}).execute()
    return {
        cell.id: "".join(o.get("text") or o.data.get("text/plain", "") for o in cell.outputs)
        for cell in notebook.cells
        if cell.cell_type == "code"
    }


def test_with_right_answers_every_part_ends_as_the_text_says(tmp_path):
    """test_grade.py runs the printed `learn_merges`, in the contest too."""
    said = run_lesson(tmp_path, {"learn_merges": QUICK_TRAINER})
    assert [name for name in STEPS if ": passed." not in said[f"{name}-exercise"]] == []
    assert "same as tiktoken's" in said["encode_like_gpt4-exercise"]
    assert "b'e '" in said["payoff-1"] and "b'the '" in said["payoff-1"]
    assert "b'\\xf0', b'\\x9f'" in said["payoff-2"] and "🦔" in said["payoff-2"]
    _, by_lines, by_pieces = said["payoff-3"].splitlines()
    assert by_lines.count("[lo] [ve␣]") == 1 and by_lines.count("[lov]") == 2
    assert by_pieces.count("[␣love]") == 3
    for part, claims in {"4": 2, "4b": 1, "5": 1, "6": 1}.items():
        assert said[f"payoff-{part}"].count("True") == claims, said[f"payoff-{part}"]
    assert not re.search("False|Please solve|Using ours", "".join(said.values()))
    assert len((tmp_path / "my_vocabulary.tiktoken").read_text().splitlines()) == 456
    assert "Yours: 830 tokens" in said["beat_gpt4-exercise"]  # as with BPE.train, in the sweep
    assert "Wrote my_tokenizer.py, with the plain trainer" in said["keep-file"]
    assert "Wrote my_tokenizer.py, with the fast trainer" in said["keep-fast-file"]
    assert "mine" in said["keep-playground"] and "mine" in said["contest-playground"]


@pytest.mark.opt_in("thorough")
def test_a_stuck_learner_can_go_on_with_ours_in_a_kernel(tmp_path):
    (line,) = re.findall(r"from \S+ import join_pair", LESSON.read_text(encoding="utf-8"))
    stuck = "def join_pair(tokens, pair):\n    return tokens\n"
    said = run_lesson(tmp_path, {"join_pair": stuck + line})
    assert [name for name in STEPS if ": passed." not in said[f"{name}-exercise"]] == ["join_pair"]
    assert "This is our function" in said["join_pair-exercise"]
    assert "Using ours for: step 4 (join_pair)." in said["payoff-5"]
    assert "BORROWED = ['join_pair']" in (tmp_path / "my_tokenizer.py").read_text(encoding="utf-8")


def whole(language):
    return corpora.translations()[language].text


def trained(text, merges=500):
    tokenizer = BPE.train(text, 256 + merges, pattern="GPT-4")
    return {token.bytes: token.id for token in tokenizer.vocabulary()}


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        (lambda texts: ("Swahili", trained(texts["Swahili"])), "You beat GPT-4"),
        (lambda texts: ("Spanish", trained(texts["Spanish"])), "Choose another"),
        (lambda texts: ("Swahili", trained(texts["Swahili"], 501)), "the limit is 500"),
        (lambda texts: ("Swahili", trained(whole("Swahili"))), "text alone"),
        (lambda texts: ("Ukrainian", trained(texts["Ukrainian"], 50)), "only 50 of the 500"),
        (lambda texts: ("Greek", {}), "Greek (monotonic)"),
        (lambda texts: texts["Greek"], "Greek (monotonic)"),
        (lambda texts: ("Swahili", [(b"a", b"b")]), "Return a vocabulary"),
        (lambda texts: trained(texts["Swahili"]), "Return two things"),
    ],
)
def test_the_contest_with_gpt4_says_why_an_entry_lost(entry, said):
    step = replace(STEPS["beat_gpt4"], forbidden_module="")
    outcome = judge(step, entry)
    assert said in f"{outcome.message} {outcome.facts}"
    assert outcome.passed == (said == "You beat GPT-4")


def test_every_step_can_be_borrowed():
    assert all(getattr(ours, name) is step.solution for name, step in STEPS.items())


def learner(**changed):
    """The names in the notebook of someone who has the printed solutions, but for `changed`."""
    names = {"__name__": "notebook"}
    exec("import base64, regex", names)
    for name, step in STEPS.items():
        body = f"def {name}({', '.join(step.parameters)}):\n    {changed.get(name)}"
        exec(body if name in changed else solution_code(step.solution), names)
    return names


@pytest.mark.parametrize("body", ["raise NotImplementedError", "return [text.encode()]"])
def test_a_step_is_judged_with_right_earlier_steps_behind_it(body, capsys):
    names = learner(byte_tokens=body)
    feedback = ours.check(names["encode_text"])
    assert feedback.passed and "Tried with our: byte_tokens. Yours did not pass" in feedback.plain
    assert not ours.ready(names["encode_text"])
    assert "Please solve step 1 first." in capsys.readouterr().out


def test_a_part_does_not_judge_again_what_check_has_passed(monkeypatch):
    names = learner()
    assert ours.check(names["byte_tokens"]) and ours.check(names["encode_piece"])
    assert ours.check(names["join_pair"])
    with monkeypatch.context() as patch:
        patch.delattr("tokenlab.checking.steps.run_guarded")
        assert ours.ready(names["encode_piece"])
    exec("def join_pair(tokens, pair):\n    return []", names)
    assert not ours.ready(names["encode_piece"])


def test_a_wrong_step_is_not_judged_again_until_it_changes(monkeypatch):
    names, judged_now, real = learner(byte_tokens="return []"), [], steps.run_guarded
    assert not ours.check(names["byte_tokens"])
    monkeypatch.setattr(
        steps, "run_guarded", lambda job: judged_now.append(job.args[1].name) or real(job)
    )
    assert "Tried with our: byte_tokens" in ours.check(names["encode_piece"]).plain
    assert "byte_tokens" not in judged_now
    exec(solution_code(STEPS["byte_tokens"].solution), names)
    exec("def encode_piece(piece, vocabulary):\n    return byte_tokens(piece)", names)
    assert "Tried with our" not in ours.check(names["encode_piece"]).plain


def test_real_ids_and_a_loop_over_the_vocabulary_fail_at_step_7():
    source = solution_code(STEPS["encode_piece"].solution)
    for old, new, said in [
        ("if left + right in vocabulary:", "if vocabulary.get(left + right, 9999) < 9999:", ""),
        ("in vocabulary:", "in list(vocabulary):", "loops over"),
    ]:
        names = learner()
        exec(source.replace(old, new), names)
        outcome = judged("encode_piece", names["encode_piece"])
        assert outcome.status == "not yet" and said in outcome.message


@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        (
            "learn_merges",
            "pieces = new_pieces",
            "pieces = join_pair(pieces, pair)",
            "each piece by",
        ),
        ("learn_merges_fast", "            pieces[place] = new\n", "", "key that is not there"),
        (
            "recount_piece",
            "    for pair in zip(old",
            "    counts = dict(counts)\n    for pair in zip(old",
            "you copy",
        ),
    ],
)
def test_a_diagnosis_names_the_true_cause(name, old, new, said):
    names = learner()
    exec(solution_code(STEPS[name].solution).replace(old, new), names)
    assert said in ours.check(names[name]).plain


def test_a_fault_in_the_step_itself_keeps_its_own_message():
    names = learner(encode_text="return encode_piece(text, vocabulary)")
    assert "as one piece" in repr(ours.check(names["encode_text"]))


def test_a_merge_that_changes_its_input_is_stopped_before_a_later_step_needs_it():
    def join_pair(tokens, pair):
        tokens[:] = ours.join_pair(tokens, pair)
        return tokens

    assert "Build a new one" in judged("join_pair", join_pair).message


def test_a_part_waits_for_a_wrong_step(capsys):
    names = learner(decode_ids="return ''")
    assert not ours.ready(names["decode_ids"], names["byte_tokens"])
    assert "Please solve step 8 first." in capsys.readouterr().out


# Only characters that every version of `regex` classes as tiktoken does.
PARTS = [*"aAsT07 \t\r\n'.=-_*/#\x1c\x85\xa0éſ\u0301²猫ก🦔", "'ll", " the", "<|endoftext|>"]
RUNS = strategies.tuples(strategies.sampled_from(PARTS), strategies.sampled_from([1, 1, 2, 3, 37]))


@given(strategies.lists(RUNS, max_size=20))
def test_our_steps_give_the_ids_of_tiktoken(vocabulary, runs):
    text = "".join(part * times for part, times in runs)
    assert ours.split_like_gpt4(text) == split(text, "cl100k_base")
    ids = ours.encode_like_gpt4(text, vocabulary, SPECIAL_TOKENS["cl100k_base"])
    assert ids == load("cl100k_base").encode(text, allow_special=True)


def test_gpt4s_first_ids_are_the_single_bytes(vocabulary):
    assert sorted(vocabulary[bytes([byte])] for byte in range(256)) == list(range(256))


def by_tiktoken(text, vocabulary, specials):
    encoding = tiktoken.Encoding(
        "mine",
        pat_str=PATTERNS["cl100k_base"],
        mergeable_ranks=dict.copy(vocabulary),
        special_tokens=specials,
    )
    return encoding.encode(text, allowed_special="all")


@pytest.mark.parametrize(
    "library",
    [
        lambda text, _, specials: load("cl100k_base").encode(text, bool(specials)),
        lambda text, _, specials: BPE.pretrained("cl100k_base").encode(text, bool(specials)),
        by_tiktoken,
    ],
    ids=["load", "pretrained", "tiktoken"],
)
def test_a_library_cannot_pass_the_comparison_with_tiktoken(library):
    outcome = STEPS["encode_like_gpt4"].review(library)
    assert outcome.status == "not yet" and "changed copy" in outcome.message


def test_a_fault_that_only_real_text_shows_is_caught():
    def encode(text, vocabulary, specials):
        return ours.encode_like_gpt4(text.replace("।", "."), vocabulary, specials)

    outcome = judged("encode_like_gpt4", encode)
    assert outcome.status == "not yet" and "differ from tiktoken's" in outcome.message


def test_joining_one_place_at_a_time_is_right_too():
    def encode_piece(piece, vocabulary):
        tokens = ours.byte_tokens(piece)
        while ranks := [
            (vocabulary[left + right], place)
            for place, (left, right) in enumerate(pairwise(tokens))
            if left + right in vocabulary
        ]:
            _, place = min(ranks)
            tokens[place : place + 2] = [tokens[place] + tokens[place + 1]]
        return [vocabulary[token] for token in tokens]

    names = learner()
    names["encode_piece"] = encode_piece
    for name in ("encode_piece", "encode_text", "encode_like_gpt4"):
        assert judged(name, names[name]).status == "passed"


def test_looping_over_the_vocabulary_is_named_before_it_runs_out_of_time():
    def encode_piece(piece, vocabulary):
        return ours.encode_piece(piece, dict(vocabulary.items()))

    names = learner()
    names["encode_piece"] = encode_piece
    assert "loops over" in judged("encode_like_gpt4", names["encode_like_gpt4"]).message


def recounting_distinct_pieces(pieces, merge_count):
    words, merges = [(list(word), n) for word, n in Counter(map(tuple, pieces)).items()], []
    for _ in range(merge_count):
        counts = Counter()
        for word, times in words:
            for pair in pairwise(word):
                counts[pair] += times
        if not counts:
            break
        merges.append(ours.choose_pair(counts))
        for word, _ in words:
            if merges[-1][0] in word:
                word[:] = ours.join_pair(word, merges[-1])
    return merges


def recounting_in_one_call(pieces, merge_count):
    pieces = list(pieces)
    index, merges = defaultdict(set, ours.index_pairs(pieces)), []
    while len(merges) < merge_count and (counts := Counter(chain(*map(pairwise, pieces)))):
        merges.append(ours.choose_pair(counts))
        for place in index.pop(merges[-1]):
            pieces[place] = ours.join_pair(pieces[place], merges[-1])
            for pair in pairwise(pieces[place]):
                index[pair].add(place)
    return merges


def on_new_bytes(pieces, merge_count):
    return ours.learn_merges_fast([[bytes(list(t)) for t in p] for p in pieces], merge_count)


@pytest.mark.parametrize(
    ("trainer", "said"),
    [
        (recounting_distinct_pieces, "too much work"),
        (recounting_in_one_call, "too much work"),
        (on_new_bytes, "cannot be counted"),
    ],
)
def test_a_trainer_that_counts_everything_again_or_hides_its_work_fails(trainer, said):
    """The plain trainer does more work than either of the first two."""
    outcome = judged("learn_merges_fast", trainer)
    assert outcome.status == "not yet" and said in outcome.message


def with_an_exact_index(pieces, merge_count):
    """Less thrifty than ours: it keeps counts of 0, and removes old places."""
    pieces, counts, index, merges = list(pieces), Counter(), defaultdict(set), []

    def record(place, sign):
        for pair in pairwise(pieces[place]):
            counts[pair] += sign
            (index[pair].add if sign > 0 else index[pair].discard)(place)

    for place in range(len(pieces)):
        record(place, 1)
    while len(merges) < merge_count and any(counts.values()):
        merges.append(max(counts, key=lambda pair: (counts[pair], pair)))
        for place in list(index[merges[-1]]):
            record(place, -1)
            pieces[place] = ours.join_pair(pieces[place], merges[-1])
            record(place, 1)
    return merges


def with_a_heap_and_distinct_pieces(pieces, merge_count):
    times = Counter(map(tuple, pieces))
    words, weights = list(map(list, times)), list(times.values())
    counts, index, heap, merges = Counter(), defaultdict(set), [], []

    def record(place, sign):
        for pair in pairwise(words[place]):
            counts[pair] += sign * weights[place]
            index[pair].add(place)
            greatest_first = [[-byte for byte in token] + [1] for token in pair]
            heapq.heappush(heap, (-counts[pair], greatest_first, len(heap), pair))

    for place in range(len(words)):
        record(place, 1)
    while heap and len(merges) < merge_count:
        count, _, _, best = heapq.heappop(heap)
        if count and -count == counts[best]:
            merges.append(best)
            for place in list(index[best]):
                record(place, -1)
                words[place] = ours.join_pair(words[place], best)
                record(place, 1)
    return merges


@pytest.mark.parametrize("trainer", [with_an_exact_index, with_a_heap_and_distinct_pieces])
def test_fast_trainers_that_are_written_differently_pass(trainer):
    outcome = judged("learn_merges_fast", trainer)
    assert outcome.status == "passed", outcome


def test_the_limit_has_room_for_a_beginners_earlier_steps():
    body = """best = None
    for pair in counts:
        if best is None or counts[pair] > counts[best]:
            best = pair
        elif counts[pair] == counts[best] and pair > best:
            best = pair
    return best"""
    outcome = judged("learn_merges_fast", learner(choose_pair=body)["learn_merges_fast"])
    assert outcome.status == "passed", outcome
