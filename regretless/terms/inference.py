"""The types of the names that a question leaves undeclared, as in `regretless ask`. Trusted.

A name is real, or an integer if a size, a range or an index is built from it. A name that its author may have meant
as something else, such as `oo` or the product `xy`, is refused.
"""

from __future__ import annotations

import ast
from collections.abc import Container, Iterator
from typing import NamedTuple

from regretless.terms.parse import CONSTANTS
from regretless.terms.source import Source

_LOOKALIKES = {
    **dict.fromkeys(("oo", "infty", "infinity", "Inf", "Infinity", "INF"), "infinity, which is `inf`"),
    **dict.fromkeys(("Pi", "PI"), "the constant `pi`"),
    **dict.fromkeys(("true", "false"), "`True` or `False`"),
    **dict.fromkeys(("nan", "NaN", "zoo"), "something that is not a number"),
    "E": "SymPy's name for the constant `e`",
    "I": "SymPy's imaginary unit, or the matrix eye(n)",
}


class Mention(NamedTuple):
    name: str
    is_integer: bool
    source: Source
    tree: ast.expr


def mentions(text: str, declared: Container[str] = (), is_integer: bool = False) -> Iterator[Mention]:
    """Each use of a name that is neither declared nor bound, in order."""
    source = Source(text, declared)
    stack: list[tuple[ast.AST, frozenset[str], bool]] = [(source.tree, frozenset(), is_integer)]
    while stack:
        tree, bound, counts = stack.pop()
        parts: list[tuple[ast.AST, frozenset[str], bool]]
        match tree:
            case ast.Name():
                name, parts = source.of(tree), []
                if name not in bound and name not in declared and name not in CONSTANTS:
                    yield Mention(name, counts, source, tree)
            case ast.Subscript(ast.Name() as array) if (name := source.of(array)) not in bound and name not in declared:
                source.fail(array, f"`{name}` has an index, so it needs a type: add one, as in --let '{name}=real[n]'")
            case ast.Subscript(array, index):
                parts = [(array, bound, False), (index, bound, True)]
            case ast.GeneratorExp(element, clauses) | ast.ListComp(element, clauses):
                inner = bound | {source.of(clause.target) for clause in clauses}
                parts = [(element, inner, False)]
                for k, clause in enumerate(clauses):
                    parts += [
                        (clause.iter, inner if k else bound, False),
                        *((test, inner, False) for test in clause.ifs),
                    ]
            case ast.Lambda(arguments, body):
                parts = [(body, bound | {source.of(argument) for argument in arguments.args}, False)]
            case ast.Call(function, arguments, keywords):
                takes_integers = source.of(function) in ("range", "count", "zeros", "ones", "eye", "factorial", "comb")
                parts = [] if isinstance(function, ast.Name) else [(function, bound, False)]
                parts += [(part, bound, takes_integers) for part in (*arguments, *keywords)]
            case _:
                keeps = counts and isinstance(tree, ast.BinOp | ast.UnaryOp | ast.Tuple | ast.Slice)
                parts = [(child, bound, keeps) for child in ast.iter_child_nodes(tree)]
        stack += reversed(parts)


def refuse_if_doubtful(mention: Mention, others: Container[str]) -> None:
    name = mention.name
    products = (
        f"the product {name[:k]}*{name[k:]}" for k in range(1, len(name)) if name[:k] in others and name[k:] in others
    )
    if reading := _LOOKALIKES.get(name) or next(products, None):
        mention.source.fail(mention.tree, f"`{name}` could be {reading}; if it is a variable, add --let {name}=real")
