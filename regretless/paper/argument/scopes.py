"""The second pass: which formulas are links, and which facts are in force at each.

Scopes nest: the paper, a section, a lemma or its proof, a case. A fact ends with the scope that it was stated in,
except that definitions and assumptions in running text last until the symbol is defined again. A proof starts from its
lemma's hypotheses. No link may use its own chain, anything that follows from it, or the lemma that it is proving.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from regretless.paper.argument.bearing import bearing
from regretless.paper.argument.declarations import norm_facts, property_facts
from regretless.paper.argument.facts import (
    defines_alike,
    is_choice,
    is_lasting,
    is_range,
    is_sign,
    is_standing,
    unshadowed,
)
from regretless.paper.argument.generality import (
    conditions_of,
    fresh,
    generalised,
    introduced,
    quantified,
    renewed,
    singled_out,
)
from regretless.paper.argument.lemmas import Lemma
from regretless.paper.argument.links import Fact, Link, Property
from regretless.paper.argument.passages import Parsed, Passage
from regretless.paper.argument.prose import (
    ABSURD,
    ARGUES,
    ASSUMES,
    BRANCHES,
    CONCLUDES,
    EXAMPLE,
    EXISTS,
    FIXES,
    FURTHER,
    GATHERS,
    INHERITS,
    ON_EVENT,
    PARTICULAR,
    RECALLS,
    RESCALES,
    SETS_UP,
    SETTING,
    SPECIALISES,
    SUPPOSES,
    TURNS,
    UNSPELT,
    WAIVES,
    explains,
    is_conditional,
)
from regretless.paper.formulas.grammar import flattened, text_of
from regretless.paper.formulas.kinds import Kinds, key_of
from regretless.paper.formulas.meaning import COMPARISONS, ORDERS
from regretless.paper.formulas.randomness import has_mean
from regretless.paper.formulas.tree import (
    Tree,
    bare_letters,
    is_letter,
    letters,
    walk,
)
from regretless.paper.formulas.usage import COUNTERS, SIZES
from regretless.paper.tex.document import Mark, Opening

MAX_FACTS = 120  # that one link is offered, the nearest first
IN_WORDS = ""  # stands for the symbols of a case that has none


@dataclass
class Scope:
    kind: str
    title: str = ""
    lemma: Lemma | None = None
    facts: list[Fact] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)
    level: int = 0  # of a section
    about: set[str] = field(default_factory=set)  # the symbols that a case is about
    particular: set[str] = field(default_factory=set)  # indices that name one thing, as in "let i be the best arm"
    is_on_event: bool = False
    is_last: bool = False  # a case after another, which a conclusion may draw together
    is_brief: bool = False  # a case that ends with its paragraph
    is_branching: bool = False  # an algorithm, inside an `if`
    latest: list[Fact] = field(default_factory=list)  # what its last sentence claimed
    pending: list[Fact] = field(default_factory=list)  # claims that the rest of the paragraph is to prove


def links_of(events: Sequence[Passage | Opening | Mark], kinds: Kinds) -> list[Link]:
    reader = _Reader(kinds)
    for k, event in enumerate(events):
        if isinstance(event, Passage):
            following = next((each for each in events[k + 1 : k + 4] if not isinstance(each, Mark)), None)
            reader.passage(event, following if isinstance(following, Passage) else None)
        elif isinstance(event, Opening):
            reader.open(event)
        else:
            reader.mark(event)
    while len(reader.scopes) > 1:
        reader.close()
    return reader.finish()


class _Reader:
    def __init__(self, kinds: Kinds) -> None:
        self.kinds = kinds
        self.scopes = [Scope("paper"), Scope("section")]
        self.links: list[Link] = []
        self.labelled: dict[str, Lemma | list[Fact]] = {}
        self.supposed: dict[str, list[Fact]] = {}  # what each labelled display was derived under
        self.last: Lemma | None = None
        self.accepted: list[Mark] = []
        self.defined: set[object] = set()
        self.properties: dict[tuple[Tree, str], list[Fact]] = {}  # the latest that was said of each function
        self.lemmas: list[Lemma] = []
        self.numbers: Counter[str] = Counter()

    # Scopes

    @property
    def home(self) -> Scope:
        """The innermost that is more than a case or a list."""
        return next(scope for scope in reversed(self.scopes) if scope.kind not in ("case", "list"))

    @property
    def lemma(self) -> Lemma | None:
        return next((scope.lemma for scope in reversed(self.scopes) if scope.lemma), None)

    def open(self, opening: Opening) -> None:
        named = [self.labelled.get(label) for label in opening.references]
        lemma = next((each for each in named if isinstance(each, Lemma)), None)
        scope = Scope(opening.kind, opening.title, level=opening.level)
        if opening.kind == "section":
            while len(self.scopes) > 1 and not (
                self.scopes[-1].kind == "section" and self.scopes[-1].level < scope.level
            ):
                self.close()
            if opening.title.lower().startswith("proof") and lemma:
                scope.lemma, scope.facts, self.last = lemma, lemma.premises, lemma
            elif opening.level < 2:
                self.last = None
        elif opening.kind == "statement":
            scope.lemma = Lemma(opening.title, opening.at.place)
            sections = (each for each in reversed(self.scopes) if each.kind == "section")
            scope.lemma.setting = [fact for each in sections for fact in reversed(each.facts[-MAX_FACTS:])]
            scope.facts, scope.passages = scope.lemma.hypotheses, scope.lemma.passages
        elif opening.kind == "proof":
            scope.lemma = lemma or (None if opening.references else self.last or self.lemma)
            scope.facts, self.last = scope.lemma.premises if scope.lemma else [], None
        self.scopes.append(scope)

    def close(self) -> None:
        scope = self.scopes.pop()
        if scope.kind == "statement" and scope.lemma:
            self.last = scope.lemma
            self.lemmas.append(scope.lemma)
            if len(scope.lemma.conditions) == 1:  # with several, it is unclear which a step of the proof is under
                scope.lemma.hypotheses += scope.lemma.conditions[0]
            if not scope.lemma.links:
                fault = "its conclusion is stated in words"
                self.links.append(Link("", scope.lemma.at, "", self._part(scope.lemma), "lemma", fault=fault))
        elif scope.kind in ("assumption", "algorithm", "definition", "section"):
            is_setting = scope.kind == "section" and bool(SETTING.search(scope.title.lower()))
            is_assumed = scope.kind == "assumption"
            if scope.kind == "algorithm":
                self._end_updates(scope)
            kept = (f for f in scope.facts if is_assumed or is_lasting(f) or is_setting and is_standing(f))
            for fact in kept if not scope.lemma else ():
                self._add(fact, self.scopes[0] if scope.kind != "definition" else self.home)
            for fact in filter(is_choice, scope.facts) if scope.kind == "algorithm" else ():
                self._add(fact, self.home)
        elif scope.kind == "proof" and scope.lemma:
            scope.lemma.end_proof()
        elif scope.kind == "list":
            self.scopes[-1].facts += scope.facts
        elif scope.kind == "case" and self.home.kind == "statement":
            self.scopes[-1].facts += [fact for fact in scope.facts if fact.is_given and not fact.is_local]

    def _end_updates(self, algorithm: Scope) -> None:
        """An algorithm that solves for y_{t+1} in any way ends the update that an earlier one gave it."""
        sides = (
            each.args[0] for p in algorithm.passages for c in p.clauses for each in c.relations if each.data == "="
        )
        updated = {key_of(part) for part in walk(*sides) if part.op == "sym" and part.args}
        paper = self.scopes[0]
        paper.facts[:] = [fact for fact in paper.facts if fact.defined is None or key_of(fact.defined) not in updated]

    def mark(self, mark: Mark) -> None:
        if mark.kind == "close":
            self._end_cases()
            if self.scopes[-1].kind not in ("section", "paper"):
                self.close()
        elif mark.kind == "break":
            is_item = mark.text != r"\par" and self.home.kind != "algorithm"
            while self.scopes[-1].kind == "case" and (is_item or self.scopes[-1].is_brief):
                self.close()
            self.scopes[-1].facts += self.scopes[-1].pending
            self.scopes[-1].pending = []
        elif mark.kind == "label" and self.home.kind in ("statement", "assumption", "definition", "algorithm"):
            self.labelled.setdefault(mark.text, self.home.lemma or self.home.facts)
        elif mark.kind == "accept":
            self.accepted.append(mark)
        elif mark.kind == "missing":
            fault = f"`{mark.text}` is not a file in the paper's folder, so it was not read"
            self.links.append(Link("", mark.at.place, "", self._part(None), "source", fault=fault))

    def _end_cases(self, about: set[str] | None = None) -> None:
        """All that are open, or from the outermost that is about these symbols."""
        cases = []
        for scope in reversed(self.scopes):
            if scope.kind != "case":
                break
            cases.append(scope)
        ended = [k for k, case in enumerate(cases, 1) if about is None or case.about & about]
        for _ in range(max(ended, default=0)):
            self.close()

    def _add(self, fact: Fact, scope: Scope) -> None:
        """A new definition ends all that was said of the old one."""
        if fact.is_given and fact.defined is not None:
            old = [each for each in scope.facts if each.is_given and defines_alike(each, fact)]
            if old and all(each.relation != fact.relation for each in old) and is_letter(fact.defined):
                since = scope.facts.index(old[0])
                scope.facts[since:] = [each for each in scope.facts[since:] if fact.defined.data not in each.names]
        scope.facts.append(fact)

    def _part(self, lemma: Lemma | None) -> str:
        if lemma is not None:
            return f"{lemma.title} at {PurePath(lemma.at).name}"
        return next((scope.title for scope in reversed(self.scopes) if scope.title), "")

    # Sentences

    def passage(self, passage: Passage, following: Passage | None) -> None:
        clauses, home = passage.clauses, self.home
        if home.kind == "algorithm":
            is_branch, keywords = home.is_branching, list(BRANCHES.finditer(passage.words))
            home.is_branching = not keywords[-1]["end"] if keywords else is_branch
            if is_branch or any(not each["end"] for each in keywords):
                return
        if GATHERS.search(passage.words):
            self._end_cases()
        case = self.scopes[-1]
        if case.kind == "case" and (TURNS.match(passage.words) or case.is_last and CONCLUDES.match(passage.words)):
            self.close()
            if re.match(r"\W*(otherwise|else)", passage.words):
                self.scopes.append(Scope("case", about=case.about, is_last=True))
        for name in (name for each in clauses if "∈" in each.signs for name in introduced(each, ("given",))):
            if home.kind != "statement":
                self.scopes[-1].facts[:] = [fact for fact in self.scopes[-1].facts if not fact.bounds({name})]
        for name in (name for each in clauses for name in renewed(each) if home.kind == "proof"):
            self.scopes[-1].facts[:] = [f for f in self.scopes[-1].facts if name not in bare_letters(f.relation)]
        if ARGUES.match(passage.words):
            self._suspend()
        self._open_case(passage)
        scope = self.scopes[-1]
        scope.latest = []
        home.passages.append(passage)
        home.is_on_event |= bool(ON_EVENT.search(passage.words)) and home.kind == "proof"
        for name, is_special in singled_out(passage):
            (home.particular.add if is_special else home.particular.discard)(name)
        self._take_properties(passage)
        if (lemma := self.lemma) and home.kind != "statement" and SPECIALISES.search(passage.words):
            home.facts += [fact for fact in lemma.later if fact not in home.facts]
        known, has_concluded = len(scope.facts), bool(home.lemma and home.lemma.conclusions)
        conclusions = self._conclusions(passage, is_last=following is None) if home.kind == "statement" else []
        for k, parsed in enumerate(clauses):
            if not parsed.is_inline and re.search("(because|since)$", parsed.clause.before):
                self._suspend()
            given, conditions = self._given(parsed, conclusions), conditions_of(parsed, clauses)
            facts = [self._limited(fact, passage, conditions) for fact in self._facts(parsed, conditions, given)]
            if (parsed in conclusions or not parsed.is_inline) and not parsed.is_condition:
                later = [*clauses[k + 1 :], *(following.clauses if following and explains(following.pieces) else ())]
                said = (fact for each in later if _is_reason(each) for fact in self._facts(each, conditions, 0))
                reasons = [self._general(fact, later) for fact in said]
                self._link(passage, following, parsed, given, _ranges(conditions), reasons, parsed in conclusions)
            facts = [self._general(fact, conditions) for fact in facts] if parsed not in conclusions else facts
            for label in parsed.clause.chain.labels:
                self.labelled[label] = facts
                self.supposed[label] = list(self._suppositions())
            is_criterion = home.kind == "definition" and parsed.clause.role == "supposed"  # x is stationary if ...
            for fact in facts if not parsed.is_condition and not is_criterion else ():
                if parsed in conclusions and home.lemma:
                    home.lemma.conclusions.append(fact)
                else:
                    self._add(fact, scope)
                    scope.latest += [fact] * (not fact.is_given and not fact.is_reason)
        if home.kind != "statement" and is_conditional(passage.pieces):
            del scope.facts[known:]
        elif home.kind == "statement" and home.lemma and has_concluded and FURTHER.match(passage.words):
            home.lemma.postpone([*passage.properties, *scope.facts[known:]])
        ranges = _ranges(_shared_conditions(clauses))
        if home.lemma and conclusions:
            home.lemma.conditions.append([replace(fact, is_local=False) for fact in ranges])
        elif home.kind in ("statement", "proof"):
            is_all = not any(each.relations for each in clauses if not each.is_condition)
            is_all &= bool((SETS_UP if home.kind == "statement" else FIXES).match(passage.words))
            scope.facts += [fact for fact in ranges if is_all or is_sign(fact)]
        if scope.kind == "case" and ABSURD.search(passage.words) and not SUPPOSES.match(passage.words):
            self.close()

    def _suspend(self) -> None:
        """What was just claimed is about to be proved, so it is no fact until the paragraph ends."""
        scope = self.scopes[-1]
        scope.facts[:] = [fact for fact in scope.facts if fact not in scope.latest]
        scope.pending += scope.latest

    def _suppositions(self) -> Iterator[Fact]:
        """The hypotheses of the open cases, and of the lemma that is being proved."""
        facts = [fact for scope in self.scopes if scope.kind == "case" for fact in scope.facts if fact.is_local]
        facts += [fact for fact in self.lemma.hypotheses if fact.defined is None] if self.lemma else []
        return (fact for fact in facts if fact.is_given and not fact.variables and not fact.source)

    def _take_properties(self, passage: Passage) -> None:
        """Those that it gives to functions. A lemma also takes the assumptions that it names, or another lemma's."""
        home = self.home
        self.scopes[-1].facts += passage.properties if not re.search(r"\bif\b", passage.words) or home.lemma else []
        for said in dict.fromkeys(fact.property for fact in passage.properties if fact.property):
            self.properties[said.function, said.name] = [fact for fact in passage.properties if fact.property == said]
        for target in map(self.labelled.get, passage.references) if home.kind == "proof" else ():
            if isinstance(target, Lemma) and home.lemma:
                home.lemma.rests_on |= {target, *target.rests_on}
        for target in map(self.labelled.get, passage.references) if home.kind == "statement" else ():
            is_assumed = ASSUMES.search(passage.words) and not WAIVES.search(passage.words)
            if isinstance(target, list) and target is not home.facts and is_assumed:
                home.facts += [fact for fact in target if fact.is_given]
            elif isinstance(target, Lemma) and target is not home.lemma and INHERITS.search(passage.words):
                home.facts += target.hypotheses

    def _general(self, fact: Fact, sentence: Sequence[Parsed]) -> Fact:
        """What the running text assumes of round t, it assumes of every round."""
        home, lemma = self.home, self.lemma
        if fact.is_local or fact.is_on_event or any(each.kind == "case" for each in self.scopes):
            return fact
        if not fact.is_given:
            given = [each for scope in self.scopes for each in scope.facts[-MAX_FACTS:] if each.is_given]
            return generalised(fact, sentence, lemma.passages if lemma else (), home.passages[-40:], given)
        indices = letters(*(index for part in walk(fact.relation) if part.op == "sym" for index in part.args))
        counters = indices & fact.names & COUNTERS - SIZES - home.particular
        is_standing = home.kind in ("section", "assumption", "algorithm") and not lemma
        return replace(fact, variables=fact.variables | counters) if is_standing else fact

    def _limited(self, fact: Fact, passage: Passage, conditions: list[Parsed]) -> Fact:
        """One about some index is not about every index, and one that holds on an event does not hold surely."""
        home = self.home
        sets = [each.sides[-1] for each in conditions if not each.is_understood and quantified(each) & COUNTERS]
        is_among = bool(sets)
        named = (each for each in sets if isinstance(each, Tree) and each.op == "sym")
        fact = replace(fact, among=frozenset(letters(*named)))
        is_definition = bool(fact.is_given and fact.defined and fact.variables and letters(fact.relation.args[1]))
        is_definition &= not re.search("(exists?|there is).* such that", passage.words)
        is_definition &= is_among or not any(is_one and name in fact.names for name, is_one in singled_out(passage))
        special = {name for scope in self.scopes for name in scope.about & COUNTERS - SIZES if home.kind == "proof"}
        is_special = PARTICULAR.search(passage.words) or special & fact.names - fact.variables
        if (is_among or is_special or home.particular & fact.names) and not is_definition:
            fact = replace(fact, is_local=True, variables=frozenset())
        if home.kind != "statement" and is_conditional(passage.pieces):
            fact = replace(fact, is_local=True, variables=fact.variables - COUNTERS)
        fact = replace(fact, is_local=True) if EXAMPLE.search(passage.words) else fact
        if home.kind == "proof" and not fact.is_given:  # after "fix t ≥ 2", it is of no other t
            indices = fact.names & COUNTERS - SIZES - fact.variables
            ranges = (each.relation for each in home.facts if each.is_given and is_range(each, indices))
            fact = replace(fact, conditions=tuple(dict.fromkeys((*fact.conditions, *ranges))))
        is_on_event = ON_EVENT.search(passage.words) or home.is_on_event and not fact.is_given
        is_named = re.search("probabilit|event", passage.words) and not is_definition and not has_mean(fact.relation)
        return replace(fact, is_on_event=bool(is_on_event or is_named and not fact.is_given))

    def _open_case(self, passage: Passage) -> None:
        """A supposition opens a case. So does a condition at the start of a sentence that leads to a display."""
        leading = [each for each in passage.clauses if each.clause.chain.signs]
        role = leading[0].clause.role if leading else ""
        has_display = any(each.clause.chain.is_display for each in leading[1:])
        is_case = role == "supposed" or role == "condition" or bool(re.match(r"\W*case\b", passage.words))
        if not leading and self.home.kind == "proof" and SUPPOSES.match(passage.words):  # in words alone
            depth = len(self.scopes)
            self._end_cases({IN_WORDS})
            self.scopes.append(Scope("case", about={IN_WORDS}, is_last=len(self.scopes) < depth))
        elif is_case and self.home.kind in ("proof", "section", "aside") and not passage.is_directive:
            about = letters(*leading[0].trees) if leading else set()
            depth = len(self.scopes)
            self._end_cases(None if "case" in passage.words[:20] else about)
            is_value = any(r.data == "=" and not letters(r.args[1]) for each in leading[:1] for r in each.relations)
            if role != "condition" or has_display and not is_value:
                self.scopes.append(
                    Scope("case", about=about, is_last=len(self.scopes) < depth, is_brief=role == "condition")
                )
                held = _shared_conditions(passage.clauses)
                self.scopes[-1].facts += _ranges([each for each in held if each.clause.role == "condition"])

    def _conclusions(self, passage: Passage, is_last: bool) -> list[Parsed]:
        """A lemma with no other conclusion ends in one, whatever words lead up to it."""
        compared = [each for each in passage.clauses if {*COMPARISONS, *ORDERS, "≈"}.intersection(each.signs)]
        stated = [
            each
            for each in compared
            if each.clause.role in ("stated", "reason", "aim", "doubted")
            and (each.clause.chain.is_display or each.clause.role != "reason")
        ]
        is_setup = (
            re.match(r"\W*(let|assume|suppose|consider|define|fix)\b", passage.words) and "then" not in passage.words
        )
        stated = [] if is_setup and not re.search(r"we have|holds", passage.words) else stated
        if EXISTS.match(passage.words):
            return [each for each in compared if not each.is_condition and each.signs != ["="]] or stated
        if stated or not is_last or self.lemma is None or self.lemma.links:
            return stated
        last = [each for each in compared if each.clause.role != "every"][-1:]
        return [each for each in last if not re.search(r"\b(then|is|are)\b", each.clause.after)]

    def _given(self, parsed: Parsed, conclusions: list[Parsed]) -> int:
        """How many of a chain's first links are hypotheses or definitions, and so nothing to check."""
        role, signs, home = parsed.clause.role, parsed.clause.chain.signs, self.home
        first = parsed.between(0, 1) if signs else None
        is_named = first is not None and first.data == "=" and first.args[0].op in ("sym", "call")
        is_new = is_named and first is not None and key_of(first.args[0]) not in self.defined
        self.defined.update([key_of(first.args[0])] if is_named and first else [])
        if parsed in conclusions or role in ("aim", "doubted") and home.kind not in ("assumption", "definition"):
            return 0
        if role == "supposed" or home.kind in ("assumption", "algorithm", "statement"):
            return len(signs)
        is_defining = role == "given" or home.kind == "definition"
        if is_defining and (not parsed.clause.chain.is_display or home.kind == "definition" and not is_named):
            return len(signs) if not is_named else 1
        if is_defining and re.search(r"(such that|s\.t|subject to|satisf\w+)\W*$", parsed.clause.before):
            return len(signs)
        is_derived = not is_new and re.search(r"then|hence|thus|therefore|so\b|we \w+", parsed.clause.before)
        if (
            is_new
            and first
            and not re.search(r"then|hence|thus|therefore|so\b|we (have|get|obtain)", parsed.clause.before)
        ):
            earlier = [*(self.lemma.passages if self.lemma else ()), *home.passages[:-1]]
            is_defining |= (
                all(key_of(first.args[0])[0] not in each.names for each in earlier)
                and len(signs) == 1
                and all(map(is_letter, first.args[0].args[1:] if first.args[0].op == "call" else ()))
                and not self._is_mentioned(first.args[0])
            )
        return int(is_named and (is_defining or not is_derived and home.kind != "proof" and not self.lemma))

    def _is_mentioned(self, symbol: Tree) -> bool:
        name = key_of(symbol)[0].lstrip("∇²").rstrip("′*")
        is_said = any(name in each.names for scope in self.scopes for each in scope.passages[:-1])
        return is_said or any(name in fact.names for scope in self.scopes for fact in scope.facts)

    def _facts(self, parsed: Parsed, conditions: list[Parsed], given: int) -> Iterator[Fact]:
        role, signs = parsed.clause.role, parsed.clause.chain.signs
        others = [each for each in conditions if each is not parsed]
        if role in ("aim", "doubted") or any(e.clause.role == "condition" and _is_opaque(e) for e in others):
            return
        variables = frozenset(name for each in others if each.clause.role == "every" for name in quantified(each))
        limits = tuple(relation for each in others for relation in each.relations)
        relations = list(parsed.relations)
        if len(signs) > 1 and parsed.clause.chain.is_display and not given:
            relations = relations[:1]
        relations += filter(None, [parsed.between(0, len(signs))] if len(signs) > 1 else [])
        for k, relation in enumerate(relations):
            is_defining = bool(signs) and signs[min(k, len(signs) - 1)].text in (":=", "=:", "←")
            is_given = k < given or is_defining or role in ("given", "supposed") and len(signs) < 2 or not signs
            is_given |= parsed.signs == ["∈"] and self.home.kind == "section" and not self.lemma
            placeholders = {name for name in letters(relation) if name.endswith("°")}
            fact = Fact(relation, parsed.place, is_given, variables | placeholders, limits)
            fact = replace(fact, is_reason=role == "reason" and not is_given and parsed.is_inline)
            fact = replace(fact, is_local=self.home.kind == "proof" and role == "supposed")
            if is_given and fact.defined is not None and not fact.is_local:
                head, *arguments = fact.defined.args if fact.defined.op == "call" else (fact.defined,)
                own, body = {each.data for each in arguments if is_letter(each)}, letters(relation.args[1])
                own &= body  # in f(u) = (ŷ - y)², it is ŷ that depends on u
                is_solved = re.search(r"(such that|s\.t|satisf\w+|(for|at) which|point with)\W*$", parsed.clause.before)
                own = set() if is_solved else {name for name in own if name[-1] not in "*\u0302"}
                own |= letters(*head.args) & COUNTERS
                own |= letters(*head.args) & {part.args[0].data for part in walk(relation.args[1]) if part.op == "call"}
                fact = replace(fact, variables=variables & letters(fact.defined) | own)
            is_value = (
                relation.data == "="
                and is_letter(relation.args[0])
                and letters(relation.args[1]) <= (COUNTERS | SIZES if relation.args[0].data in COUNTERS else set())
            )
            if "·" in fact.names and any(part.op == "unknown" for part in walk(relation)):
                continue  # the argument may be inside what was not understood
            if (
                fact.defined is not None
                and fact.defined.op == "call"
                and key_of(fact.defined)[0] == "Γ"
                and "∫" in str(relation)
            ):
                continue  # it is known
            if is_given or not is_value:  # in passing, as in "the minimum is at x = 0"
                yield fact

    # Links

    def _link(
        self,
        passage: Passage,
        following: Passage | None,
        parsed: Parsed,
        given: int,
        ranges: list[Fact],
        reasons: list[Fact],
        is_conclusion: bool,
    ) -> None:
        chain, lemma = parsed.clause.chain, self.lemma
        relations = [None, *(parsed.between(k, k + 1) for k in range(len(chain.signs))), None]
        own = {each.args for each in (*relations, parsed.between(0, len(chain.signs))) if each}
        own |= {fact.relation.args for fact in (lemma.conclusions if lemma and not is_conclusion else ())}
        own |= {pair[::-1] for pair in own}
        near = [passage, *([following] if following and explains(following.pieces) else [])]
        labels = [label for each in near for label in each.references]
        before = [label for each in self.home.passages[-2::-1] if lemma for label in each.references]
        earlier = [*self._referenced(labels), *self._recalled(near, parsed), *self._in_force(parsed)]
        earlier += [
            *self._referenced(before),
            *(lemma.by_induction(self.home.passages) if lemma and not is_conclusion else ()),
        ]
        definitions = list(self._facts(parsed, [], given))[: min(given, 1)]
        facts = [*ranges, *(fact for fact in reasons if fact.relation.args not in own), *definitions]
        facts += (fact for fact in earlier if fact.is_given or fact.relation.args not in own)
        facts = unshadowed(facts)[:MAX_FACTS]
        facts += passage.section.customs
        facts += norm_facts(parsed.place) if passage.has_other_norms else ()
        names = letters(*parsed.trees).union(*(fact.names for fact in facts))
        sections = [passage.section, *(each.section for each in (lemma.passages[:1] if lemma else ()))]
        kinds = (*(section.kinds.about(names) for section in sections), self.kinds.about(names))
        kinds[0].has_other_norms = any(each.has_other_norms for each in (passage, *(lemma.passages if lemma else ())))
        role = "lemma" if is_conclusion else "proof" if lemma or self.home.kind == "proof" else "step"
        is_claimed = parsed.clause.role not in ("aim", "doubted")
        is_claimed &= not any("contradict" in each.words for each in (passage, following) if each)
        is_claimed &= not (lemma and is_conclusion and any("equivalent" in each.words for each in lemma.passages))
        for k, sign in enumerate(chain.signs):
            if k < given or sign.text in (":=", "=:", "←", "∈", "⊂", "∼", "∉", "→"):
                continue
            written = f"{text_of(chain.sides[k])} {sign.text} {text_of(chain.sides[k + 1])}"
            link = Link("", sign.at.place, written, self._part(lemma), role, relations[k + 1], kinds=kinds)
            link.offsets = tuple(tuple(item.at.offset for item in flattened(side)) for side in chain.sides[k : k + 2])
            link.fault = next((side for side in parsed.sides[k : k + 2] if isinstance(side, str)), "")
            link.sets = {name: within for name, within in passage.section.sets.items() if name in names}
            link.neighbours = (relations[k] if k > given else None, relations[k + 2])
            if k and is_claimed and (shown := parsed.between(0, k)):
                link.so_far = self._general(self._limited(Fact(shown, parsed.place), passage, []), [])
            link.facts = tuple(fact for fact in facts if link.relation is None or fact.reaches(link.relation))
            link.is_asserted = is_claimed or len(chain.signs) > 1 and not is_conclusion
            link.has_unspelt_reason = any(UNSPELT.search(each.words) for each in near)
            if (
                link.relation is not None
                and is_claimed
                and not any("contradict" in each.words for each in self.home.passages)
            ):
                stated = lemma.passages if lemma else [passage]
                around = [*(self.home.passages if lemma else ()), *filter(None, [following])]
                held = [fact for scope in self.scopes for fact in scope.facts]
                link.hypotheses = bearing(link.relation, passage, facts, stated, around, held)
            self.links.append(link)
            if lemma:
                lemma.links += is_conclusion
                lemma.ending = None if is_conclusion or following and RESCALES.search(following.words) else link

    def _in_force(self, parsed: Parsed) -> Iterator[Fact]:
        """The nearest first. Inside a lemma or a proof, only the hypotheses of the text around it count."""
        is_outside = False
        lemma = self.lemma
        waives = lemma is not None and lemma.waives
        clauses = [parsed for each in (lemma.passages if lemma else ()) for parsed in each.clauses]
        points, families = ({name for each in clauses for name in named(each)} for named in (introduced, fresh))
        for scope in reversed(self.scopes):
            setting = lemma.setting if lemma and is_outside else []
            lemma = None if setting else lemma
            for fact in (*setting, *reversed(scope.facts[-MAX_FACTS:])):
                name, indices, _ = key_of(fact.defined) if fact.defined is not None else ("", 0, False)
                is_hidden = fact.is_local or fact.bounds(points | families) or waives and not is_lasting(fact)
                is_hidden |= name.lstrip("∇²") in (families if indices else points | families)
                if not is_outside or fact.is_given and not is_hidden:
                    yield fact
            is_outside |= scope.kind in ("statement", "proof") and scope.lemma is not None or scope.kind == "section"

    def _recalled(self, passages: list[Passage], parsed: Parsed) -> Iterator[Fact]:
        """What "by smoothness" or "by the lemma above" points to. "By convexity" of a link's one function says it."""
        words = " ".join(each.words for each in passages)
        called = {part.args[0] for part in walk(*parsed.trees) if part.op == "call"}
        functions = {each._replace(data=each.data.lstrip("∇")) for each in called}
        named = (each for p in passages for each in p.clauses if re.search("(ity|ness) of$", each.clause.before))
        if owners := letters(*(tree for each in named for tree in each.trees)):
            functions = {each for each in functions if each.data in owners}
        for name, cue in RECALLS.items():
            if re.search(cue, words):
                said = [
                    each
                    for (f, known), each in self.properties.items()
                    if known == name and f.data in {g.data for g in functions}
                ]
                yield from (fact for each in said for fact in each)
                if (
                    not said
                    and name == "convex"
                    and len({f.data for f in functions}) == 1
                    and (owners or not re.search("convexity of", words))
                    and "concav" not in words
                ):
                    yield from (
                        fact for f in sorted(functions) for fact in property_facts(Property(f, name), parsed.place)
                    )
        if re.search(
            r"(previous|preceding|above|last) (lemma|proposition|claim)|(lemma|proposition|claim) above", words
        ):
            previous = [each for each in self.lemmas[-2:] if each is not self.lemma]
            yield from previous[-1].cited() if previous else ()

    def _referenced(self, labels: list[str]) -> Iterator[Fact]:
        """An earlier display, or another lemma's conclusion where its hypotheses hold."""
        held, lemma = list(self._suppositions()), self.lemma
        for label, target in zip(labels, map(self.labelled.get, labels), strict=True):
            if isinstance(target, list):
                ended = [fact.relation for fact in self.supposed.get(label, ()) if fact not in held]
                yield from (f if f.is_given else replace(f, conditions=(*f.conditions, *ended)) for f in target)
            elif target is not None and target is not lemma and lemma not in target.rests_on:
                yield from target.cited()

    def finish(self) -> list[Link]:
        """Name each link by its place, and apply each `accept` to the link on its line, or else to the next."""
        for link in self.links:
            name = PurePath(link.place).name
            self.numbers[name] += 1
            link.id = name if self.numbers[name] == 1 else f"{name}#{self.numbers[name]}"
        for mark in self.accepted:
            places = [
                (int(k.place.rpartition(":")[2]), k) for k in self.links if k.place.rpartition(":")[0] == mark.at.file
            ]
            line = min((line for line, _ in places if line >= mark.at.line), default=None)
            for link in (link for each, link in places if each == line):
                link.is_accepted = True
        return self.links


def _ranges(conditions: Sequence[Parsed]) -> list[Fact]:
    return [Fact(relation, each.place, True, is_local=True) for each in conditions for relation in each.relations]


def _shared_conditions(clauses: Sequence[Parsed]) -> list[Parsed]:
    """Those that hold of a whole sentence."""
    own = [conditions_of(each, clauses) for each in clauses]
    return [each for each in clauses if all(each in conditions for conditions in own)]


def _is_opaque(parsed: Parsed) -> bool:
    """A condition that was not read, and is more than a membership."""
    return not parsed.is_understood and parsed.signs != ["∈"]


def _is_reason(parsed: Parsed) -> bool:
    clause = parsed.clause
    is_aside = not clause.chain.is_display or clause.chain.is_remark or clause.role == "given"
    return clause.role in ("reason", "given") and is_aside and not clause.is_consequence
