"""The small changes that would undo a beginner's usual slips, with what to say of each."""

import ast
import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from tokenlab.checking.line_edits import changed_in_context, changed_steps, changed_values, replaced

_RETURNS_EARLY = (
    "This return is inside a loop, so your function ends before the loop has done its work. "
    "Move it to the left, so that it comes after the loop."
)
_NOT_A_POWER = "In Python, ^ is not a power. Write ** for that."


@dataclass(frozen=True)
class Edit:
    """Put `new` in the place of `node.field`."""

    node: ast.AST
    field: str
    new: Any
    line: int
    message: str
    rank: int  # the lowest is tried first. Ranks 0 and 1 are causes, and the rest only places.


def beyond_doubt(function: ast.FunctionDef) -> Edit | None:
    """A slip that shows in the code itself, whatever else may be wrong."""
    for node in ast.walk(function):
        if isinstance(node, ast.BinOp | ast.AugAssign) and isinstance(node.op, ast.BitXor):
            return Edit(node, "op", ast.Pow(), node.lineno, _NOT_A_POWER, 0)
        if isinstance(node, ast.BinOp) and re.fullmatch(r"1 // [2-9]", text := ast.unparse(node)):
            message = f"`{text}` is worked out first, and it is 0. Check the brackets."
            return Edit(node, "op", node.op, node.lineno, message, 0)
        if isinstance(node, ast.For) and ast.unparse(node.iter).startswith("range("):
            name = ast.unparse(node.target)
            for step in (each for each in ast.walk(node) if isinstance(each, ast.AugAssign)):
                if ast.unparse(step.target) == name and _ends_a_round(step, node.body):
                    message = f"A for loop sets `{name}` again in each round. To skip, use while."
                    return Edit(node, "body", node.body, step.lineno, message, 0)
        if isinstance(node, ast.For | ast.While) and isinstance(last := node.body[-1], ast.Return):
            can_repeat = any(isinstance(inner, ast.Continue) for inner in ast.walk(node))
            if not can_repeat:
                return Edit(node, "body", node.body, last.lineno, _RETURNS_EARLY, 0)
    return None


def _ends_a_round(step: ast.stmt, block: list[ast.stmt]) -> bool:
    if block and isinstance(last := block[-1], ast.If):
        return _ends_a_round(step, last.body) or _ends_a_round(step, last.orelse)
    return step in block[-1:]


def suspicious(function: ast.FunctionDef) -> Edit | None:
    """Worth a question, when no change has helped."""
    for item in (e for node in ast.walk(function) if isinstance(node, ast.List) for e in node.elts):
        if isinstance(item, ast.Constant) and item.end_lineno != item.lineno:
            message = "Is a comma missing? Without one, Python joins this string to the next."
            return Edit(item, "value", item.value, item.lineno, message, 3)
    read = {n.id for n in ast.walk(function) if isinstance(n, ast.Name) and not _is_stored(n)}
    for name in (each.arg for each in function.args.args if each.arg not in read):
        message = f"Your function never uses `{name}`. What does the task say about it?"
        return Edit(function, "args", function.args, function.lineno, message, 3)
    return None


def small_changes(function: ast.FunctionDef) -> Iterator[Edit]:
    names = [n.id for n in ast.walk(function) if isinstance(n, ast.Name) and _is_stored(n)]
    variables = list(dict.fromkeys([*(each.arg for each in function.args.args), *names]))
    values: list[ast.expr] = [ast.Name(name) for name in variables]
    for call in (node for node in ast.walk(function) if isinstance(node, ast.Call)):
        if ast.unparse(call.func) in ("len", "load") and call.args:
            values.append(deepcopy(call))  # or it could be put inside itself
    for loop in (node for node in ast.walk(function) if isinstance(node, ast.For)):
        if counted := re.fullmatch(r"range\(len\((\w+)\)\)", ast.unparse(loop.iter)):
            values.append(ast.Subscript(ast.Name(counted[1]), loop.target))
    for parent in ast.walk(function):
        for field, value in ast.iter_fields(parent):
            if field in ("body", "orelse") and isinstance(value, list):
                for line, rank, message, block in _changed_blocks(value):
                    yield Edit(parent, field, block, line, message, rank)
            nodes = value if isinstance(value, list) else [value]
            for place, node in enumerate(nodes):
                if not isinstance(node, ast.expr) or _is_stored(node):
                    continue
                changes = [(2, *each) for each in changed_values(node)]
                changes += [(3, *each) for each in changed_in_context(parent, field, node)]
                if isinstance(node, ast.Name | ast.Constant) and field != "func":
                    question = f"Is `{ast.unparse(node)}` the right value here?"
                    changes += [(4, question, other) for other in values]
                for rank, question, new in changes:
                    new = [*nodes[:place], new, *nodes[place + 1 :]] if nodes is value else new
                    yield Edit(parent, field, new, node.lineno, _almost(question), rank)


def _almost(question: str) -> str:
    return f"One small change to this line makes your function right. {question}"


def _is_stored(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Store)


def _changed_blocks(block: list[Any]) -> Iterator[tuple[int, int, str, list[Any]]]:
    for place, step in enumerate(block):
        before, after = block[:place], block[place + 1 :]
        for question, new in changed_steps(step):
            yield step.lineno, 2, _almost(question), [*before, new, *after]
        yield step.lineno, 3, _almost("Is it needed at all?"), [*before, ast.Pass(), *after]
        if after and not any(hasattr(each, "body") for each in (step, after[0])):
            message = "This line comes too soon. It needs what the next line does."
            yield step.lineno, 4, message, [*before, after[0], step, *after[1:]]
        if isinstance(step, ast.Expr) and isinstance(step.value, ast.Call):
            message = "This call gives back a new value, and nothing keeps it. Store it with =."
            for owner in (getattr(step.value.func, "value", None), *step.value.args[:1]):
                if isinstance(owner, ast.Name | ast.Subscript):
                    kept = ast.Assign([owner], step.value, lineno=0)
                    yield step.lineno, 0, message, [*before, kept, *after]
        if isinstance(step, ast.For | ast.While | ast.If):
            for line, rank, message, steps, others in _moves(step, before, after):
                yield line, rank, message, [*others[0], *steps, *others[1]]


def _moves(step: Any, before: list[Any], after: list[Any]) -> Iterator[Any]:
    """A line at the wrong depth. Yields the steps in place of `step`, and those around them."""
    what, body = "`if`" if isinstance(step, ast.If) else "loop", step.body
    rank = 0 if what == "loop" else 1
    for early in (node for node in ast.walk(step) if isinstance(node, ast.Return) and not rank):
        without = deepcopy(step, {id(early): ast.Pass()})
        yield early.lineno, 0, _RETURNS_EARLY, [without, early], (before, after)
    if isinstance(step, ast.If) and after and not step.orelse:
        message = "This line runs even when the `if` above it was true. Does it need an `else`?"
        yield after[0].lineno, 1, message, [replaced(step, orelse=after[:1])], (before, after[1:])
    if isinstance(step, ast.For) and isinstance(inner := body[0], ast.For) and len(body) == 1:
        message = "These two loops are the wrong way round. Which order must the result have?"
        yield (
            step.lineno,
            1,
            message,
            [replaced(inner, body=[replaced(step, body=inner.body)])],
            (before, after),
        )
    if isinstance(step, ast.For) and len(body) == 2 and isinstance(body[0], ast.AugAssign):
        message = (
            "This line uses a total that is not finished yet. Use two loops, one after the other."
        )
        yield (
            body[1].lineno,
            1,
            message,
            [replaced(step, body=[each]) for each in body],
            (before, after),
        )
    if len(body) > 1:
        message = f"This line is inside the {what}, but belongs after it. Check its indentation."
        new = replaced(step, body=body[:-1])
        yield body[-1].lineno, rank, message, [new, body[-1]], (before, after)
    if after and not isinstance(after[0], ast.Return):
        message = f"This line comes after the {what}, but belongs inside it. Check its indentation."
        new = replaced(step, body=[*body, after[0]])
        yield after[0].lineno, rank, message, [new], (before, after[1:])
    for start in (each for each in body if isinstance(each, ast.Assign) and not rank):
        message = "This line runs again in every round of the loop. It belongs before the loop."
        new = replaced(step, body=[each for each in body if each is not start] or [ast.Pass()])
        yield start.lineno, 0, message, [start, new], (before, after)
    for start in (each for each in before if _is_a_fresh_start(each) and not rank):
        message = "This line runs only once. The loop needs it again at the start of each round."
        yield start.lineno, 0, message, [replaced(step, body=[start, *body])], (before, after)


def _is_a_fresh_start(step: Any) -> bool:
    """Any other work that is done again in each round may be right, but is poor advice."""
    called = {ast.unparse(node) for node in ast.walk(step) if isinstance(node, ast.Call)}
    return isinstance(step, ast.Assign) and called <= {"list()", "set()", "dict()", "Counter()"}
