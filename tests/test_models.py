"""The two experiments' machinery. Lessons 05 and 12 assert their findings."""

import itertools
import json
import re
from types import SimpleNamespace

import nbformat
import numpy as np
import pytest
from samples import LESSONS

from tokenlab import addition, load, smollm, transformer


def test_exam_sums_never_occur_in_training_in_either_order():
    training, exam = addition.make_sums(seed=1)
    assert len({frozenset(pair) for pair in training + exam}) == 40_500
    assert all(100 <= number <= 999 for pair in exam for number in pair)


def test_below_limits_the_sums():
    training, exam = addition.make_sums(seed=1, below=1000)
    assert max(map(sum, training + exam)) == 999
    (run,) = addition.compare({"digits": list}, 1, seeds=[1], below=1000)["digits"]
    assert list(run.answers) == exam


def test_too_few_sums_are_refused():
    with pytest.raises(ValueError, match="Only 2 sums are below 202, but 40,500 are needed"):
        addition.make_sums(below=202)


def test_training_learns_and_its_error_matches_its_answers():
    run = addition.train(list, steps=250)
    misses = [abs(int(answer or 0) - a - b) for (a, b), answer in run.answers.items()]
    assert np.median(misses) < 130  # the best blind guess misses by about 260
    wrong = np.mean([answer != str(a + b) for (a, b), answer in run.answers.items()])
    assert run.errors[250] == pytest.approx(wrong, abs=0.01)


def test_compare_gives_what_train_gives():
    runs = addition.compare({"digits": list, "whole": lambda digits: [digits]}, 3, seeds=[4, 2])
    assert runs["digits"] == [addition.train(list, 3, seed) for seed in (4, 2)]
    assert [run.vocab_size for run in runs["whole"]] == [1903, 1903]


def test_the_gradient_is_the_slope_of_the_loss():
    generator = np.random.default_rng(0)
    model = transformer.Transformer(vocab_size=9, places=6, seed=generator)
    rows = generator.integers(9, size=(5, 7))
    gradient = model.loss_and_gradient(rows, last=3)[1].copy()
    start = model.parameters.copy()
    for name, places in model._named(np.arange(len(start))).items():
        slope = np.linalg.norm(gradient[places])
        losses = []
        for step in (1e-3, -1e-3):
            model.parameters[places] = start[places] + step * gradient[places] / slope
            losses.append(model.loss_and_gradient(rows, last=3)[0])
        model.parameters[:] = start
        assert (losses[0] - losses[1]) / 2e-3 == pytest.approx(slope, rel=0.03, abs=2e-3), name


@pytest.fixture(scope="module")
def counting_model():
    model = transformer.Transformer(vocab_size=5, places=4)
    batches = transformer.batches([0, 1, 2, 3, 4] * 9, places=4)
    assert list(model.train(batches, 60, label="")) == list(range(61))
    return model


def test_a_model_learns_every_id_and_writes_past_its_places(counting_model):
    assert counting_model.write([3], 9, temperature=0) == [4, 0, 1, 2, 3, 4, 0, 1, 2]
    assert counting_model.write([[0], [2]], 2, temperature=0) == [[1, 2], [3, 4]]


@pytest.mark.parametrize("length", [1, 2, 5, 6, 7, 80])
def test_each_id_has_one_surprise(counting_model, length):
    ids = [place % 5 for place in range(length)]
    first, *rest = counting_model.surprises(ids)
    assert first == pytest.approx(np.log2(5)) and len(rest) == length - 1
    assert all(bits < 0.5 for bits in rest)
    *before, wrong = counting_model.surprises([*ids, ids[-1]])
    assert wrong > 3 and before[0] == first


def test_writing_draws_by_the_probabilities_that_surprises_reports():
    model = transformer.Transformer(vocab_size=4, places=2)
    chances = np.array([2 ** -model.surprises([1, id])[1] for id in range(4)])
    assert chances.sum() == pytest.approx(1)
    for temperature in (1, 0.5):
        drawn = np.ravel(model.write([[1]] * 4000, 1, temperature))
        wanted = chances ** (1 / temperature)
        assert np.bincount(drawn) / 4000 == pytest.approx(wanted / wanted.sum(), abs=0.03)
    assert model.write([1], 20, seed=1) == model.write([1], 20, seed=1) != model.write([1], 20)


def test_the_transformer_says_what_is_wrong_with_its_input(counting_model):
    with pytest.raises(ValueError, match="more than 32 ids, but got 32"):
        transformer.batches([1] * 32)
    with pytest.raises(ValueError, match="at least one id"):
        counting_model.write([], 1)
    with pytest.raises(ValueError, match="temperature must be 0 or more"):
        counting_model.write([1], 1, temperature=-1)
    with pytest.raises(ValueError, match="steps must be at least 1"):
        next(counting_model.train(iter([]), 0))


def test_one_huge_gradient_does_not_stall_the_optimiser():
    parameters = np.zeros(1, np.float32)
    optimiser = transformer.AdamW(parameters)
    for gradient in (-1e6, *[1] * 20):
        optimiser.update(np.full(1, gradient, np.float32), rate=0.01)
    assert parameters[0] < -0.1  # unclipped, it is still moving the wrong way


def check_lesson_05(seeds, trained):
    """Run the experiment's cells, with their asserts, on every three of `seeds`."""

    def compare(groupings, steps, seeds, **options):
        return {
            name: [trained(name, grouping, steps, seed, **options) for seed in seeds]
            for name, grouping in groupings.items()
        }

    cells = {cell.id: cell for cell in nbformat.read(LESSONS[5], 4).cells}
    code = [cell.source for cell in cells.values() if cell.cell_type == "code"]
    first = next(place for place, source in enumerate(code) if "def single_digits" in source)
    last = next(place for place, source in enumerate(code) if "def shape" in source)
    left_out = re.compile(r"plots\.|draw_sum\(|check\(")  # figures and exercises
    experiment = "\n".join(source for source in code[first:last] if not left_out.search(source))
    experiment, count = re.subn(r"(?m)^SEEDS? = .*", "", experiment)
    assert count == 2

    lesson = {}
    exec(code[0] + "\n" + cells["cuts-and-shape"].source, lesson)
    lesson |= {"addition": SimpleNamespace(compare=compare), "print": lambda *values: None}
    compiled = compile(experiment, "lesson 05", "exec")
    for three in itertools.permutations(seeds, 3):
        try:
            exec(compiled, lesson | {"SEED": three[0], "SEEDS": list(three)})
        except AssertionError as error:
            line = experiment.splitlines()[error.__traceback__.tb_next.tb_lineno - 1]
            pytest.fail(f"Seeds {three} fail: {line}")


@pytest.mark.opt_in("seeds")
def test_lesson_05_holds_on_any_three_seeds():
    seeds = [206, 216, *range(301, 307)]  # with the first two, single digits learn slowly
    found = {}

    def trained(name, grouping, steps, seed, **options):
        key = (name, *options.values())
        if key not in found:
            found[key] = addition.compare({name: grouping}, steps, seeds, **options)[name]
            print(key, [run.errors[steps] for run in found[key]])
        return found[key][seeds.index(seed)]

    check_lesson_05(seeds, trained)


def test_a_grouping_that_loses_digits_is_refused():
    with pytest.raises(ValueError, match="keep every digit: '100' gave"):
        addition.train(lambda digits: [digits[0]])


def test_the_kv_cache_changes_nothing():
    model, ids = smollm.load_model(), load("smollm2").encode("The capital of France is")
    kv_cache = {}
    in_parts = np.concatenate([model.logits(ids[:3], kv_cache), model.logits(ids[3:], kv_cache)])
    np.testing.assert_allclose(in_parts, model.logits(ids), atol=2e-3)
    assert load("smollm2").decode(model.generate(ids, 2)) == " Paris."
    chance = model.next_probabilities(ids[:-1])[ids[-1]]
    assert model.losses(ids)[-1] == pytest.approx(-np.log2(chance), abs=1e-2)


@pytest.mark.parametrize(
    ("ids", "cause"), [([], "at least one"), ([-1], "Unknown token id"), ([5] * 9000, "window")]
)
def test_the_model_names_bad_ids(ids, cause):
    with pytest.raises(ValueError, match=cause):
        smollm.load_model().logits(ids)


@pytest.mark.opt_in("transformers")
def test_logits_match_transformers():
    import torch
    from transformers import AutoModelForCausalLM

    from tokenlab.data.manifest import MANIFEST

    source = MANIFEST["smollm2-weights.safetensors"].hub
    theirs = AutoModelForCausalLM.from_pretrained(
        source.repository, revision=source.revision, dtype=torch.float32
    )
    ids = load("smollm2").encode("def add(a, b):\n    return a + b  # 12 + 34, in café 🦔\n" * 5)
    with torch.no_grad():
        expected = theirs(torch.tensor([ids])).logits[0].numpy()
    difference = np.abs(smollm.load_model().logits(ids) - expected).max()
    print(f"largest difference over {len(ids)} tokens: {difference:.1e}")
    assert difference < 1e-4


def test_lesson_12_writes_the_models_own_chat_template():
    from jinja2.sandbox import SandboxedEnvironment

    from tokenlab.data.cache import fetch
    from tokenlab.exercises.lessons.lesson12 import chat_text

    template = json.loads(fetch("smollm2-tokenizer-config.json").read_bytes())["chat_template"]

    def theirs(*turns):
        messages = [{"role": role, "content": words} for role, words in turns]
        page = SandboxedEnvironment().from_string(template)
        return page.render(messages=messages, add_generation_prompt=True)

    lesson = {}
    cells = nbformat.read(LESSONS[12], 4).cells
    exec(next(cell.source for cell in cells if "def in_template" in cell.source), lesson)
    assert lesson["in_template"]("Hi") == chat_text([("user", "Hi")]) == theirs(("user", "Hi"))
    chat = [("system", "Be brief."), ("user", "Hi"), ("assistant", "Yes?")]
    assert chat_text(chat) == theirs(*chat)
