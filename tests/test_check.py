"""`check` and `exercise`, as learners and teachers use them."""

import copy
import html
import itertools
import linecache
import re
import subprocess
import sys
import textwrap
import threading
from contextlib import suppress
from fractions import Fraction
from functools import reduce

import numpy as np
import psutil
import pytest
from samples import PROJECT, ends, judged, written

from tokenlab import check, cost, exercise, load
from tokenlab.bpe.plain import merge_pair
from tokenlab.checking import definition, guard, results
from tokenlab.checking.definition import ExerciseError, known_exercises
from tokenlab.checking.diagnosis import UNEXPLAINED
from tokenlab.exercises.lessons import lesson02, lesson04, lesson05, lesson08, lesson11
from tokenlab.exercises.lessons.lesson13 import part4_revision
from tokenlab.views.markup import with_code


@pytest.fixture(autouse=True)
def forget_added_exercises(monkeypatch):
    monkeypatch.setattr(definition, "_ADDED", {})


def named(name, function):
    function.__name__ = name
    return function


def latest_merge_first(word, merges):
    tokens = [bytes([byte]) for byte in word.encode()]
    while options := [merges.index(p) for p in itertools.pairwise(tokens) if p in merges]:
        tokens = merge_pair(tokens, merges[max(options)])
    return tokens


def first_occurrence_only(word, merges):
    tokens = [bytes([byte]) for byte in word.encode()]
    for pair in merges:
        pairs = list(itertools.pairwise(tokens))
        if pair in pairs:
            tokens[pairs.index(pair) : pairs.index(pair) + 2] = [b"".join(pair)]
    return tokens


def advancing_past_the_mark(word, vocabulary):
    tokens = []
    while word:
        options = ["##" * bool(tokens) + word[:end] for end in range(len(word), 0, -1)]
        tokens.append(next((option for option in options if option in vocabulary), "[UNK]"))
        if tokens[-1] == "[UNK]":
            return ["[UNK]"]
        word = word[len(tokens[-1]) :]
    return tokens


def every_place_is_reachable(word, costs):
    best = [(0, [])]
    for end in range(1, len(word) + 1):
        ways = [(s, word[s:end]) for s in range(end) if word[s:end] in costs]
        best.append(min((best[s][0] + costs[token], [*best[s][1], token]) for s, token in ways))
    return best[-1][1]


def single_replace(text):
    lines = [(line[: -len(line.lstrip())], line.strip()) for line in text.split("\n")]
    return "\n".join(indent + words.replace("  ", " ") if words else "" for indent, words in lines)


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("encode_by_rank", latest_merge_first),
        ("encode_by_rank", first_occurrence_only),
        ("rank_pairs", lambda c: sorted(c, key=lambda pair: (c[pair], pair[0]), reverse=True)),
        ("tokens_saved", lambda ts, p: max(lesson02.tokens_saved(ts, q) for q in (p, p[::-1]))),
        ("tidy", single_replace),
        (
            "answer_ids",
            lambda ids, a, b: ids[ids.index(b) + 1 :] if a and b in ids else ids * (a not in ids),
        ),
        ("group_values", lambda gs: [lesson05.group_values(gs)[gs.index(g)] for g in gs]),
        ("longest_match", advancing_past_the_mark),
        ("cheapest_split", every_place_is_reachable),
        ("extra_tokens", lambda word, other: abs(part4_revision.extra_tokens(word, other))),
        ("encode_by_rank", lambda w, ms: reduce(merge_pair, ms, [bytes([b]) for b in w.encode()])),
        ("group_bytes", lambda data: [c.encode() for c in data.decode(errors="ignore")]),
        ("broken_words", lambda ws: [w for w in ws if len(load("o200k_base").encode(w)) > 1]),
    ],
)
def test_nearly_right_answers_fail(name, answer):
    assert judged(name, answer).status == "not yet"


def test_the_smallest_failing_input_is_reported():
    outcome = judged("visible_pairs", lambda n: n * (n + 1) // 2 + (n > 1) * n * n)
    assert outcome.facts == {"Input": "visible_pairs(2)", "Expected": "3", "Yours": "7"}


def test_an_invisible_character_in_the_input_is_spelled_out():
    outcome = judged("hidden_places", lambda text: lesson08.hidden_places(text.strip("\ufe0f")))
    assert outcome.facts["Input"] == r"hidden_places('\ufe0f')"


@pytest.mark.parametrize(
    ("name", "answer", "said"),
    [
        (
            "byte_tokens",
            lambda text: list(text.encode().decode(errors="replace")),
            "These are char",
        ),
        ("twins", lambda word: {w.encode() for w in lesson04.twins(word)}, "bytes where strings"),
        ("premium", lambda a, b: round(sum(a) / sum(b), 2), "rounded to 2 decimal places"),
        ("premium", lambda a, b: sum(a) // sum(b), "lost its fraction"),
        ("premium", lambda a, b: 100 * sum(a) / sum(b), "percentage"),
        ("left_threes", lambda digits: lesson05.left_threes(digits)[::-1], "reverse order"),
        ("left_threes", lambda digits: sorted(lesson05.left_threes(digits)), "their order"),
        ("left_threes", lambda digits: [digits[:3]], "only the first item"),
        ("mark_capitals", lambda text: lesson04.mark_capitals(text) + " ", "whitespace"),
        ("twins", lambda word: list(lesson04.twins(word)), "Return a set"),
        ("utf8_length", lambda text: len(text.encode()) + 1, "1 too high"),
        ("utf8_length", lambda text: len(text.encode()) or 7, "exactly when the input is empty"),
        ("utf8_length", lambda text: print(text), "prints, and returns nothing"),
        ("utf8_length", lambda text: None, "return missing"),
        ("utf8_length", lambda text, calls=itertools.count(5): next(calls), "two different"),  # noqa: B008
        (
            "unknown_share",
            lambda old, new: len(set(new) - set(old)) / len(new),
            "each unknown word",
        ),
        ("tokens_saved", lambda tokens, pair: len(merge_pair(tokens, pair)), "Subtract"),
        ("causes", lambda *case: [1, 1, 1], "gives [1, 1, 1] for every input"),
    ],
)
def test_slips_are_named(name, answer, said):
    assert said in judged(name, answer).message


def test_a_mistake_that_fits_only_some_inputs_is_not_named():
    outcome = judged("utf8_length", lambda text: len(text) + 9 * (len(text) > 4))
    assert outcome.facts["Yours"] == "1" and outcome.kind == UNEXPLAINED


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("premium", lambda a, b: Fraction(sum(a), sum(b))),
        ("total_bits", lambda ps: -np.log2(np.float32(ps)).sum()),
        ("group_values", lambda groups: np.array(lesson05.group_values(groups))),
        ("left_threes", lambda digits: iter(lesson05.left_threes(digits))),
        ("cheapest_split", lambda word, costs: tuple(lesson11.cheapest_split(word, costs))),
        ("rank_pairs", lambda c: [p for _, p in sorted((n, p) for p, n in c.most_common())][::-1]),
    ],
)
def test_other_forms_of_a_right_answer_pass(name, answer):
    assert judged(name, answer).status == "passed"


def test_a_verdict_may_come_from_numpy():
    work_ratio = named(
        "work_ratio", lambda a, b: cost.layer_flops(b, 768) / cost.layer_flops(a, 768)
    )
    assert check(work_ratio, verdict=np.False_).passed
    with pytest.raises(TypeError, match="True or False"):
        check(work_ratio, verdict="no")


def test_a_claims_own_case_stays_hidden_until_the_function_is_right():
    def cheating(word):
        return [] if word == "strawberry" else part4_revision.gpt4_pieces(word)

    assert "'berry'" not in str(judged("gpt4_pieces", lambda word: []))
    assert judged("gpt4_pieces", cheating).facts["Yours"] == "[]"  # there is something to act on
    assert (
        "['str', 'aw', 'berry']"
        in judged("gpt4_pieces", part4_revision.gpt4_pieces).facts["Evidence"]
    )


@pytest.mark.parametrize(
    ("answer", "said", "line"),
    [
        (lambda text: re.findall("(", text), "regular expression is not valid", 're.findall("("'),
        (lambda text: re.findall(r"\p{L}", text), "Use the module regex", "re.findall"),
        (lambda text: sys.exit(), "end the program", "sys.exit()"),
        (lambda text: load("gpt2").encode(5), "TypeError", ".encode(5)"),
        (lambda text: input(), "asked for input()", "input()"),
        (lambda: 1, "Start it with `def utf8_length(text):`", ""),
    ],
)
def test_a_crash_gets_advice_and_the_learners_own_line(answer, said, line):
    feedback = check(named("utf8_length", answer))
    assert feedback.status == "not yet" and said in feedback.plain
    assert line in feedback.plain.splitlines()[-1]


def test_what_was_printed_for_the_failing_input_is_shown_once():
    feedback = check(named("utf8_length", lambda text: print("saw", text) or len(text)))
    assert feedback.plain.count("saw") == 1 and "Printed: saw é" in feedback.plain


def test_a_message_shows_its_code_as_code():
    for each in known_exercises().values():
        for message in each.mistakes:
            shown = with_code(message)
            assert "`" not in shown and shown.count("<code>") * 2 == message.count("`"), message
    shown = check(named("utf8_length", lambda: 1)).html
    assert "Start it with <code><bdi>def utf8_length(text):</bdi></code>" in shown


@pytest.mark.parametrize("value", ["a `b` c", b"`b`", "it's `b`", "'\" `<b>`\\", "`b` " * 200])
@pytest.mark.parametrize("message", ["The lesson's `f` gives {}.", "Is `{}` right?", "{}: `f`"])
def test_a_value_in_a_message_keeps_its_backticks(message, value):
    value = results.shown(value)
    shown = with_code(message.format(value))
    assert html.escape(value) in shown
    assert shown.count("<code>") == 1 or value.endswith("…")  # whose end cannot be told


def test_lambdas_wrong_names_and_markup():
    names = {}
    exec("utf8_length = lambda text: len(text.encode())", names)
    assert check(names["utf8_length"]).passed
    assert "with def" in check(lambda text: 1).plain
    assert "<b>x" not in check(named("utf8_length", lambda text: "<b>x")).html
    with pytest.raises(ValueError, match="Did you mean 'utf8_length'"):
        check(named("utf_length", lambda text: 1))
    with pytest.raises(TypeError, match="without calling it"):
        check(3)


RUNAWAYS = {
    "loop": ("while n: pass", "loop that never ends"),
    "loop that swallows errors": (
        "while n:\n        try: sum(range(10**12))\n        except BaseException: pass",
        "loop that never ends",
    ),
    "sleep": ("import time; time.sleep(999 * n)", "did not finish"),
    "generator": ("while n: yield n", "did not finish"),
    "doubling": ("s = 'x'\n    while n: s += s", "more memory"),
    "one huge list": ("[n] * (n * 10**14)", "more memory"),
    "hard exit": ("import os; n and os._exit(1)", "Python itself stopped"),
}


@pytest.mark.parametrize(("body", "said"), RUNAWAYS.values(), ids=RUNAWAYS)
def test_a_runaway_answer_is_stopped_and_its_input_is_named(body, said, monkeypatch):
    monkeypatch.setattr(guard, "MEMORY_LIMIT", 100_000_000)
    seconds = 20 if "memory" in said or "stopped" in said else 0.1
    exercise([1], seconds=seconds)(named("runaway", lambda n: n))
    names = {}
    exec(f"def runaway(n):\n    {body}", names)
    feedback = check(names["runaway"])
    assert feedback.status == "not yet"
    assert said in feedback.plain and "Input: runaway(1)" in feedback.plain


def test_what_earlier_calls_left_in_cycles_is_not_held_against_an_answer(monkeypatch):
    monkeypatch.setattr(guard, "MEMORY_LIMIT", 100_000_000)
    answer = written(
        "def utf8_length(text):\n"
        "    table = [b'x' * 2_000_000, [[] for _ in range(200)]]\n"
        "    def size(): return size and table and len(text.encode())\n"
        "    return size()"
    )
    assert check(answer).passed


def test_a_wrong_result_says_more_than_a_runaway_on_a_larger_input():
    exercise([1, 20], seconds=0.3)(named("runaway", lambda n: n))
    feedback = check(written("def runaway(n):\n    while n > 1: pass\n    return '1'"))
    assert "Return a number" in feedback.plain and "runaway(1)" in feedback.plain


def test_a_child_process_of_an_answer_is_ended_with_it(tmp_path):
    exercise([1], seconds=0.5)(named("runaway", lambda n: n))
    loop = f"import os; open({str(tmp_path / 'pid')!r}, 'w').write(str(os.getpid()))\nwhile 1: pass"
    answer = (
        f"import subprocess\ndef runaway(n):\n    subprocess.run({[sys.executable, '-c', loop]})"
    )
    assert "did not finish" in check(written(answer)).plain
    with suppress(psutil.NoSuchProcess):
        assert psutil.Process(int((tmp_path / "pid").read_text())).status() == "zombie"


def test_a_child_that_a_finished_answer_leaves_is_ended():
    exercise([1])(named("runaway", lambda n: n))
    command = [sys.executable, "-c", "import time; time.sleep(99)"]
    answer = f"import subprocess\ndef runaway(n):\n    print(subprocess.Popen({command}).pid)"
    pid = re.search(r"Printed: (\d+)", check(written(f"{answer}\n    return n")).plain)[1]
    with suppress(psutil.NoSuchProcess):
        assert ends(psutil.Process(int(pid)))


def test_an_answer_behaves_as_it_does_in_the_notebook(monkeypatch):
    deep = written(
        "import os\ndef down(n):\n    return down(n - 1) if n else os.environ['MINE']\n"
        "def utf8_length(text):\n    display(down(2000))\n    return len(text.encode())"
    )
    monkeypatch.setenv("MINE", "set here")
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(5000)
    try:
        feedback = check(deep)
    finally:
        sys.setrecursionlimit(before)
    assert feedback.passed and "Printed: 'set here'" in feedback.plain


def test_a_new_variable_needs_no_new_process_and_a_removed_one_is_gone(monkeypatch):
    """Libraries set variables as they are imported, and a new process loads everything again."""
    exercise([1])(named("looks", lambda n: None))
    answer = written("import os\ndef looks(n):\n    print(os.getpid(), os.environ.get('MINE'))")

    def seen():
        return re.search(r"Printed: (\d+) (\w+)", check(answer).plain).groups()

    process, _ = seen()
    monkeypatch.setenv("MINE", "new")
    assert seen() == (process, "new")
    monkeypatch.delenv("MINE")
    assert seen()[1] == "None"


@pytest.mark.parametrize("helper", ["eval('size')", "pickle.loads(pickle.dumps(size))"])
def test_an_answer_may_find_its_helper_by_name(helper):
    size = "import pickle\ndef size(text):\n    return len(text.encode())"
    assert check(written(f"{size}\ndef utf8_length(text):\n    return {helper}(text)")).passed


def test_a_second_check_sees_an_edited_module_and_outlives_the_first_process(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    answer = written("def utf8_length(text):\n    import mine\n    return mine.size(text)")
    (tmp_path / "mine.py").write_text("size = len")
    assert not check(answer).passed
    (tmp_path / "mine.py").write_text("def size(text): return len(text.encode())")
    assert check(answer).passed
    (worker,) = (each for each in psutil.Process().children() if guard.ROLE in each.cmdline())
    assert check(answer).passed and worker.is_running()
    worker.kill()
    assert check(answer).passed


@pytest.mark.parametrize(
    ("ending", "status"),
    [
        ("while True: print('again')", "not yet"),
        ("return n", "passed"),
        ("raise NotImplementedError", "not attempted"),
    ],
)
def test_the_first_lines_that_an_answer_prints_are_shown_as_printed(ending, status):
    exercise([1], seconds=0.3)(named("chatty", lambda n: n))
    feedback = check(
        written(f"def chatty(n):\n    print('a' * 300, '<b>', sep='\\n')\n    {ending}")
    )
    assert feedback.status == status and "<b>\n" in feedback.plain + "\n"
    assert f"Printed: {'a' * 300}\n           <b>" in feedback.plain
    assert "<br><bdi>&lt;b&gt;" in feedback.html and feedback.plain.count("again") < 20


@pytest.mark.parametrize(
    ("name", "said", "line", "body"),
    [
        (
            "visible_pairs(n)",
            "inside a loop",
            "return t",
            "t = 0\nfor i in range(n + 1):\n t += i\n return t",
        ),
        (
            "visible_pairs(n)",
            "^ is not a power",
            "return (n ^ 2 + n) // 2",
            "return (n ^ 2 + n) // 2",
        ),
        (
            "sampling_shares(s, a)",
            "^ is not a power",
            "return {k: s[k] ^ a for k in s}",
            "return {k: s[k] ^ a for k in s}",
        ),
        (
            "visible_pairs(n)",
            "before the loop",
            "t = 0",
            "if not n: return 0\nfor i in range(n + 1):\n t = 0\n t += i\nreturn t",
        ),
        (
            "utf8_length(text)",
            "nothing keeps it",
            "text.encode()",
            "text.encode()\nreturn len(text)",
        ),
        (
            "keep_recent(ns, w)",
            "inside a loop",
            "return out",
            "out = []\nfor i, n in enumerate(ns):\n"
            " if sum(ns[i:]) <= w:\n  out += [n]\n  return out",
        ),
        ("visible_pairs(n)", "worked out first", "return n * n + 1 // 2", "return n * n + 1 // 2"),
        (
            "unknown_share(a, b)",
            "each unknown word once",
            "k.append(w)",
            "k = list(a)\nn = 0\nfor w in b:\n if w not in k:\n  n += 1\n  k.append(w)\n"
            "return n / len(b)",
        ),
        (
            "choose_pair(counts)",
            "The count comes first",
            "return max(best)",
            "best = {p: (counts[p], p) for p in counts}\nreturn max(best)",
        ),
        ("premium(a, b)", "never uses `b`", "def premium(a, b):", "return sum(a) / 7"),
    ],
)
def test_the_line_at_fault_is_found_for_any_exercise(name, said, line, body):
    feedback = check(written(f"def {name}:\n{textwrap.indent(body, ' ')}"))
    assert said in feedback.plain and feedback.plain.splitlines()[1].endswith(f": {line}")


def test_no_line_is_blamed_unless_a_change_to_it_makes_the_answer_right():
    assert "Look at" not in check(written("def visible_pairs(n):\n    return 2 * n + n % 7")).plain


def test_the_order_of_the_alphabet_is_no_cure_for_a_missing_word():
    exercise(["assistant", "system", "tool"])(named("is_given", lambda role: role != "assistant"))
    feedback = check(written("def is_given(role):\n    return role == 'system'"))
    assert feedback.status == "not yet" and "Check the comparison" not in feedback.plain


def test_a_list_that_outlives_the_call_is_named():
    answer = "out = []\ndef left_threes(d):\n out.extend(re.findall('..?.?', d))\n return out"
    assert "made outside it" in check(written(f"import re\n{answer}")).plain


def takes_a_list_or_dict(exercise):
    example = exercise.arguments(exercise.example[0]) if exercise.example else ()
    return any(isinstance(each, list | dict) for each in example)


@pytest.mark.parametrize(
    "name", [n for n, e in known_exercises().items() if takes_a_list_or_dict(e)]
)
def test_no_answer_may_change_its_arguments(name):
    def careless(*case):
        result = copy.deepcopy(known_exercises()[name].solution(*case))
        for each in case:
            if isinstance(each, list | dict):
                each.clear()
        return result

    outcome = judged(name, careless, generate=None, evidence=None)
    assert outcome.status == "not yet" and "itself, and the caller" in outcome.message


def test_our_own_function_earns_no_pass():
    for answer in lesson05.left_threes, named("left_threes", lambda d: lesson05.left_threes(d)):
        assert check(answer).status == "not attempted"


def test_a_line_is_quoted_from_a_cell_that_has_a_time():
    answer = written("def utf8_length(text):\n    return txt")
    size, _, lines, file = linecache.cache[answer.__code__.co_filename]
    linecache.cache[file] = (size, 1.0, lines, file)  # as in Colab's IPython 7.34
    assert "Line 2: return txt" in check(answer).plain


def test_an_answer_that_cannot_be_copied_is_still_checked():
    lock = threading.Lock()
    assert check(named("utf8_length", lambda text: lock and len(text.encode()))).passed


def test_a_faulty_exercise_is_an_error_for_its_author():
    @exercise(cases=[1, 0])
    def inverse(n):
        return 1 / n

    @exercise(example=(2, 5))
    def double(n):
        return 2 * n

    with pytest.raises(ExerciseError, match=r"ZeroDivisionError.* on inverse\(0\)"):
        check(named("inverse", lambda n: 1))
    with pytest.raises(ExerciseError, match="gives 4 .* example says 5"):
        check(named("double", lambda n: 1))
    with pytest.raises(ExerciseError, match="no inputs"):
        exercise()(double)
    with pytest.raises(TypeError, match=r"@exercise\(cases"):
        exercise(double)
    for no_result in ["a cat", "ab", 2, (1, 2, 3)]:
        with pytest.raises(TypeError, match="example must be a pair"):
            exercise(example=no_result)


def test_a_teachers_exercise_wins_over_the_courses_of_that_name():
    exercise(["a"])(named("tidy", lambda text: 2 * text))
    assert check(named("tidy", lambda text: text + text)).passed


def test_the_documented_exercise_works_from_a_file(tmp_path):
    page = (PROJECT / "docs" / "own-exercises.md").read_text(encoding="utf-8")
    teacher, student = re.findall(r"(?s)```python\n(.*?)```", page)
    (tmp_path / "week3.py").write_text(teacher, encoding="utf-8")
    program = student.replace("check(space_tokens)", "print(ascii(check(space_tokens).plain))")
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True)
    assert re.search(r"(?s)```text\n(.*?)\n```", page)[1] == eval(done.stdout)
