"""z3 and cvc5, on one SMT-LIB encoding of the statement's translation.

Square roots are exact, and so are exp and log for cvc5. z3 has neither, so it gets their signs, tangents, monotonicity
and that they are inverse; a model then counts for nothing. Sums of symbolic length are recursive functions. To refute
a claim on arrays, the sizes are also set to 1, ..., 4 in turn and everything is written out.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from itertools import combinations

from regretless.terms import BOOL, INT, Statement, Term, apply, constant, node, num, open_binder, spine, substitute

Solve = Callable[[str, float], str]
_CONNECTIVES = {"and": "and", "implies": "=>", "not": "not", "le": "<=", "lt": "<", "eq": "=", "add": "+", "mul": "*"}
_LARGEST_SIZE = 4


class Script:
    def __init__(self, has_exp: bool, is_written_out: bool) -> None:
        self.has_exp, self.is_written_out, self.is_exact = has_exp, is_written_out, True
        self.lines: dict[str, None] = {}
        self.names: dict[Term, str] = {}
        self.values: dict[str, list[tuple[str, str]]] = {"exp": [], "log": []}

    def text(self, formula: Term) -> str:
        goal = self.encode(formula, ())
        for op, values in self.values.items():
            for (x, fx), (y, fy) in combinations(values, 2):
                domain = f"(and (> {x} 0.0) (> {y} 0.0))" if op == "log" else "true"
                self.state(f"(=> {domain} (and (= (< {x} {y}) (< {fx} {fy})) (= (> {x} {y}) (> {fx} {fy}))))")
        for x, exp_x in self.values["exp"]:
            for y, log_y in self.values["log"]:
                self.state(
                    f"(=> (> {y} 0.0) (and (= (< {x} {log_y}) (< {exp_x} {y})) (= (> {x} {log_y}) (> {exp_x} {y}))))"
                )
        return "\n".join(["(set-logic ALL)", *self.lines, f"(assert (not {goal}))", "(check-sat)"])

    def state(self, fact: str) -> None:
        self.lines[f"(assert {fact})"] = None

    def declare(self, term: Term, arguments: str = "", sort: str = "Real") -> str:
        name = self.names.setdefault(term, f"v{len(self.names)}")
        self.lines[f"(declare-fun {name} ({arguments}) {sort})"] = None
        return name

    def encode(self, term: Term, bound: tuple[Term, ...]) -> str:
        """Every number is encoded as a Real."""
        if (value := constant(term)) is not None:
            size = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
            return f"(- {size})" if value < 0 else size
        if term.op in ("forall", "sum", "prod", "bigmax"):
            return self.binder(term, bound)
        if term.op in ("var", "app"):
            return self.unknown(term, bound)
        if term.op == "pow":
            return self.power(term, bound)
        args = [self.encode(arg, bound) for arg in term.args]
        match term.op, args:
            case (("true" | "false"), _):
                return term.op
            case "ite", _:
                return f"(ite {' '.join(args)})"
            case "inv", [x]:
                return f"(/ 1.0 {x})"
            case "max", [x, y]:
                return f"(ite (< {x} {y}) {y} {x})"
            case "floor", [x]:
                return f"(to_real (to_int {x}))"
            case "pi", _:
                self.is_exact, name = False, self.declare(term)
                self.state(f"(< 3.14159265 {name} 3.14159266)")
                return name
            case (("sqrt" | "exp" | "log"), [x]):
                return self.function(term, x, bool(term.free.intersection(bound)))
        return f"({_CONNECTIVES[term.op]} {' '.join(args)})"

    def unknown(self, term: Term, bound: tuple[Term, ...]) -> str:
        head, indices = spine(term)
        literal = [constant(index) for index in indices]
        if head in bound:
            name = f"b{bound.index(head)}"
        elif self.is_written_out and None not in literal:
            name = self.declare(apply(head, *[num(k) for k in literal if k is not None]), "", _sort(term))
        else:
            self.is_exact &= not (indices and self.is_written_out)
            name = self.declare(head, " ".join(["Real"] * len(indices)), _sort(term))
            name = f"({name} {' '.join(self.encode(index, bound) for index in indices)})" if indices else name
        return f"(to_real {name})" if term.sort == INT else name

    def function(self, term: Term, x: str, is_bound: bool) -> str:
        if term.op == "exp" and self.has_exp:
            return f"(exp {x})"
        if is_bound:
            self.is_exact = False
            self.lines[f"(declare-fun {term.op}_ (Real) Real)"] = None
            self.state(f"(forall ((x Real)) {self.meaning(term.op, 'x', f'({term.op}_ x)')})")
            return f"({term.op}_ {x})"
        is_new, name = term not in self.names, self.declare(term)
        self.state(self.meaning(term.op, x, name))
        if is_new and term.op != "sqrt" and not self.has_exp:
            self.is_exact = False
            self.values[term.op].append((x, name))
        return name

    def meaning(self, op: str, x: str, y: str) -> str:
        if op == "sqrt":
            return f"(=> (>= {x} 0.0) (and (>= {y} 0.0) (= (* {y} {y}) {x})))"
        if op == "exp":
            return f"(and (> {y} 0.0) (>= {y} (+ 1.0 {x})) (<= (* {y} (- 1.0 {x})) 1.0))"
        tangents = f"(and (<= {y} (- {x} 1.0)) (>= (* {y} {x}) (- {x} 1.0)))"
        return f"(=> (> {x} 0.0) {f'(= (exp {y}) {x})' if self.has_exp else tangents})"

    def power(self, term: Term, bound: tuple[Term, ...]) -> str:
        base, exponent = term.args
        value = constant(exponent)
        if value is not None and value.denominator <= 2 and abs(value.numerator) <= 200:
            root = self.encode(base if value.denominator == 1 else node("sqrt", base), bound)
            product = f"(* 1.0 1.0 {' '.join([root] * abs(value.numerator))})"
            return product if value >= 0 else f"(/ 1.0 {product})"
        self.is_exact = False  # of a base that is not positive, nothing is said
        self.lines["(declare-fun pow_ (Real Real) Real)"] = None
        x, y = self.encode(base, bound), self.encode(exponent, bound)
        positive = self.encode(node("exp", node("mul", exponent, node("log", base))), bound)
        return f"(ite (= {y} 0.0) 1.0 (ite (> {x} 0.0) {positive} (ite (= {x} 0.0) 0.0 (pow_ {x} {y}))))"

    def binder(self, term: Term, bound: tuple[Term, ...]) -> str:
        index, body = open_binder(term.args[-1], term, *bound)
        low, high = (
            term.args[:2] if term.op != "forall" else (body.args[0].args[0].args[0], body.args[0].args[1].args[1])
        )
        first, last = constant(low), constant(high)
        unit, join = {"forall": ("true", "and"), "sum": ("0.0", "+"), "prod": ("1.0", "*"), "bigmax": ("", "")}[term.op]
        if first is not None and last is not None and last - first <= 100:
            values = [self.encode(apply(term.args[-1], num(k)), bound) for k in range(int(first), int(last))]
            if term.op != "bigmax":
                return f"({join} {unit} {unit} {' '.join(values)})"
            result = values[0] if values else "0.0"
            for value in values[1:]:
                result = f"(let ((m {result}) (k {value})) (ite (< m k) k m))"
            return result
        inner, here = self.encode(body, (*bound, index)), f"b{len(bound)}"
        if term.sort == BOOL:
            return f"(forall (({here} Int)) {inner})"
        name, outer = f"r{len(self.lines)}", " ".join(f"b{k}" for k in range(len(bound)))
        signature = " ".join(f"(b{k} Int)" for k in range(len(bound) + 1))
        rest = f"({name} {outer} (+ {here} 1) end)"
        if term.op == "bigmax":
            step = f"(ite (or (>= (+ {here} 1) end) (< {rest} {inner})) {inner} {rest})"
        else:
            step = f"({join} {inner} {rest})"
        self.lines[
            f"(define-fun-rec {name} ({signature} (end Int)) Real (ite (< {here} end) {step} {unit or '0.0'}))"
        ] = None
        return f"({name} {outer} (to_int {self.encode(low, bound)}) (to_int {self.encode(high, bound)}))"


def _sort(term: Term) -> str:
    return "Int" if term.sort == INT else "Real"


def _decide(statement: Statement, seconds: float, solve: Solve, has_exp: bool) -> tuple[str, int]:
    sizes = {v for variable in statement.variables for size in variable.shape if size is not None for v in size.free}
    deadline = time.monotonic() + seconds
    attempts = [*(dict.fromkeys(sizes, num(k)) for k in range(1, _LARGEST_SIZE + 1) if sizes), {}]
    for position, values in enumerate(attempts):
        script = Script(has_exp, is_written_out=bool(values))
        share = (deadline - time.monotonic()) / (1 if position == len(attempts) - 1 else 6)
        answer = solve(script.text(substitute(statement.formula, values)), share)
        if answer == "sat" and script.is_exact:
            return "refuted", 0
        if answer == "unsat" and not values:
            return "proved", 0
    return "unknown", 0


def with_z3(statement: Statement, seconds: float) -> tuple[str, int]:
    import z3

    def solve(text: str, limit: float) -> str:
        solver = z3.Solver()
        solver.set("timeout", max(1, int(limit * 1000)))
        solver.from_string(text)
        return str(solver.check())

    return _decide(statement, seconds, solve, has_exp=False)


def with_cvc5(statement: Statement, seconds: float) -> tuple[str, int]:
    import cvc5

    def solve(text: str, limit: float) -> str:
        solver = cvc5.Solver(cvc5.TermManager())
        solver.setOption("tlimit-per", str(max(1, int(limit * 1000))))
        parser = cvc5.InputParser(solver)
        parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, text, "claim")
        answer = ""
        while not (command := parser.nextCommand()).isNull():
            answer = command.invoke(solver, parser.getSymbolManager())
        return answer.strip()

    return _decide(statement, seconds, solve, has_exp=True)
