"""A solution as a lesson prints it."""

import ast
import inspect
import textwrap
from functools import cache

from tokenlab.checking.definition import Answer


@cache
def solution_code(solution: Answer) -> str:
    """The function as our reader would write it: no decorator, docstring or annotations."""
    source = textwrap.dedent(inspect.getsource(solution))
    (function,) = ast.parse(source).body
    assert isinstance(function, ast.FunctionDef)
    lines: list[str | None] = [*source.splitlines()]
    for node in ast.walk(function):
        if isinstance(node, ast.FunctionDef):
            last = (node.returns or node).end_lineno if node.returns else node.lineno
            names = ", ".join(argument.arg for argument in node.args.args)
            lines[node.lineno - 1 : last] = [None] * ((last or 0) - node.lineno + 1)
            lines[node.lineno - 1] = f"{' ' * node.col_offset}def {node.name}({names}):"
        elif isinstance(node, ast.AnnAssign):
            annotation = f": {ast.get_source_segment(source, node.annotation)}"
            lines[node.lineno - 1] = str(lines[node.lineno - 1]).replace(annotation, "", 1)
    body = [line for line in lines[function.body[0].end_lineno :] if line is not None]
    return f"{lines[function.lineno - 1]}\n" + "\n".join(body).lstrip("\n")
