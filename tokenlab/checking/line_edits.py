"""Changes within one line of an answer. Each comes with the question that it raises."""

import ast
from collections.abc import Iterator
from itertools import permutations
from typing import Any

_ORDERINGS = [ast.Lt, ast.LtE, ast.Gt, ast.GtE]
# Any member of a group may have been written for another.
_SIGNS: list[list[Any]] = [
    [ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod],
    [ast.Mult, ast.Pow],
    [*_ORDERINGS, ast.Eq, ast.NotEq],
    [ast.In, ast.NotIn, ast.Eq],
    [ast.Is, ast.Eq],
    [ast.IsNot, ast.NotEq],
    [ast.And, ast.Or],
]
_WORDS: list[list[Any]] = [
    ["min", "max", "sum", "len"],
    ["any", "all"],
    ["append", "extend"],
    ["strip", "lstrip", "rstrip"],
    ["lower", "upper", "casefold", "capitalize", "title"],
    ["startswith", "endswith", "__contains__", "__eq__"],
    ["isalpha", "isalnum", "isdigit", "isupper", "istitle"],
    ["keys", "values"],
    ["log", "log2", "log10"],
    ["", " ", "\n"],
    ["gpt2", "cl100k_base", "o200k_base", "smollm2"],
]
_Pairs = Iterator[tuple[str, Any]]


def replaced(node: Any, **fields: Any) -> Any:
    return type(node)(**(vars(node) | fields))


def _others(groups: list[list[Any]], member: Any) -> list[Any]:
    return [other for group in groups if member in group for other in group if other != member]


def _is_a_word(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str | bytes)


def changed_steps(step: Any) -> _Pairs:
    if isinstance(step, ast.Assign):
        added = ast.AugAssign(step.targets[0], ast.Add(), step.value)  # type: ignore[arg-type]
        yield "Should it replace the old value, or add to it?", added
    if isinstance(step, ast.AugAssign):
        yield (
            "Should it change the old value, or replace it?",
            ast.Assign([step.target], step.value, lineno=0),
        )
        for sign in _others(_SIGNS, type(step.op)):
            yield "Check its sign.", replaced(step, op=sign())
        turned = ast.BinOp(step.value, step.op, step.target)
        yield "Which part goes first?", ast.Assign([step.target], turned, lineno=0)
    if isinstance(step, ast.If) and not step.orelse:
        yield "Is once enough, or must it repeat?", ast.While(step.test, step.body, [])
    if isinstance(step, ast.If):
        yield "Is this test needed?", replaced(step, test=ast.Constant(True))
    if isinstance(step, ast.If) and isinstance(test := step.test, ast.Compare):
        for best, new in permutations([test.left, test.comparators[0]]):
            if isinstance(best, ast.Name) and isinstance(test.ops[0], ast.Lt | ast.Gt):
                question = f"When this test is true, should `{best.id}` get a new value too?"
                yield question, replaced(step, body=[ast.Assign([best], new, lineno=0), *step.body])
    if isinstance(step, ast.Break | ast.Continue):
        other = ast.Continue() if isinstance(step, ast.Break) else ast.Break()
        yield "`break` leaves the loop, and `continue` goes on to its next round.", other


def changed_values(node: Any) -> _Pairs:
    text = f"`{ast.unparse(node)}`"
    if isinstance(node, ast.BinOp | ast.BoolOp):
        for part in [node.left, node.right] if isinstance(node, ast.BinOp) else node.values:
            yield f"Does {text} need all its parts?", part
        for sign in _others(_SIGNS, type(node.op)):
            yield f"Check the operator in {text}.", replaced(node, op=sign())
    if isinstance(node, ast.BinOp):
        yield f"Check the order in {text}.", replaced(node, left=node.right, right=node.left)
        if isinstance(left := node.left, ast.BinOp):
            grouped = ast.BinOp(left.left, left.op, ast.BinOp(left.right, node.op, node.right))
            yield f"Check the brackets in {text}.", grouped
        if isinstance(right := node.right, ast.BinOp):
            grouped = ast.BinOp(ast.BinOp(node.left, node.op, right.left), right.op, right.right)
            yield f"Check the brackets in {text}.", grouped
    if isinstance(node, ast.Compare):
        # `>= "system"` may sort some words rightly, but only by luck.
        has_words = any(map(_is_a_word, [node.left, *node.comparators]))
        for place, old in enumerate(node.ops):
            for sign in _others(_SIGNS, type(old)):
                if has_words and sign in _ORDERINGS and type(old) not in _ORDERINGS:
                    continue
                signs = [*node.ops[:place], sign(), *node.ops[place + 1 :]]
                yield f"Check the comparison in {text}.", replaced(node, ops=signs)
    if isinstance(node, ast.UnaryOp):
        yield f"Is {text} the wrong way round?", node.operand
    if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        number = node.value
        near = (
            [not number] if isinstance(number, bool) else [number + 1, number - 1, 0, 1e30, -1e30]
        )
        yield from ((f"Is {text} the right value?", ast.Constant(other)) for other in near)
    for kind, field in ((ast.Constant, "value"), (ast.Name, "id"), (ast.Attribute, "attr")):
        if isinstance(node, kind) and isinstance(word := getattr(node, field), str):
            for other in _others(_WORDS, word):
                named = text if kind is ast.Constant else f"`{word}`"
                yield f"Is {named} the right choice?", replaced(node, **{field: other})
    if isinstance(node, ast.Call):
        name = ast.unparse(node.func).rpartition(".")[2]
        for inner in (getattr(node.func, "value", None), *node.args[:1]):
            if inner:
                yield f"Is `{name}` needed?", inner
        for given in (node.args[::-1], node.args[:-1], node.args[1:]):
            yield f"Check what you give to `{name}`.", replaced(node, args=given)
        if name in ("min", "max") and node.args and not node.keywords:
            for key, fact in (
                (ast.Name("len"), "compares what is in the lists, not their lengths."),
                (
                    ast.Attribute(node.args[0], "get"),
                    "of a dict compares its keys, not its values.",
                ),
            ):
                yield f"`{name}` {fact}", replaced(node, keywords=[ast.keyword("key", key)])
        if name in ("zip", "map", "pairwise"):
            yield (
                f"The result of `{name}` can be read only once.",
                ast.Call(ast.Name("set"), [node], []),
            )
        if name == "replace":
            again = node
            for _ in range(8):
                again = replaced(node, func=replaced(node.func, value=again))
            yield "One `replace` can leave something to replace.", again
        if name in ("split", "strip", "lstrip", "rstrip") and not node.args:
            for sign in " \n":
                message = f"With no argument, `{name}` works on every kind of whitespace."
                yield message, replaced(node, args=[ast.Constant(sign)])
    if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice):
        yield f"Does {text} leave something out?", node.value
        turned = ast.Slice(node.slice.upper, node.slice.lower)
        yield f"Is the colon in {text} on the right side?", replaced(node, slice=turned)
    if isinstance(node, ast.Constant) and isinstance(node.value, str) and " " in node.value[1:]:
        yield "Every space in this string counts.", ast.Constant(node.value.replace(" ", ""))


def changed_in_context(parent: ast.AST, field: str, node: Any) -> _Pairs:
    text = f"`{ast.unparse(node)}`"
    called = ast.unparse(parent.func) if isinstance(parent, ast.Call) and field == "args" else ""
    if called == "range" or field in ("slice", "lower", "upper"):
        for sign in (ast.Add(), ast.Sub()):
            message = f"Is {text} off by one? Places start at 0, and an end is not included."
            yield message, ast.BinOp(node, sign, ast.Constant(1))
    if called == "len":
        encoded = ast.Call(ast.Attribute(node, "encode"), [], [])
        yield f"Do you need the characters of {text}, or its bytes?", encoded
    if isinstance(node, ast.Name) and (called or field == "iter"):
        values = ast.Call(ast.Attribute(node, "values"), [], [])
        yield f"{text} alone gives the keys of a dict. Do you need its values?", values
    if isinstance(node, ast.Attribute) and field != "func":
        yield f"{text} is not called. A call needs brackets: ().", ast.Call(node, [], [])
    if field == "test":
        yield f"Is {text} the wrong way round?", ast.UnaryOp(ast.Not(), node)
    if field == "iter":
        message = f"The loop goes over {text} while you change it. Loop over a copy: list(...)."
        yield message, ast.Call(ast.Name("list"), [node], [])
