"""How much of a folder of papers is read and proved, and how many planted typos are caught.

    python benchmarks/papers.py FOLDER [--typos 10] [--jobs 2] [--list]

A paper is a .tex file with \\documentclass. If FOLDER/papers.txt exists it names them instead, one to a line, each
followed by its preambles. The figures are of the links in proofs.

A typo changes one sign, factor, square or index of a link's source, in a copy of the paper. Half go into links that
were proved, and half into any link that was read. A changed inequality may still be true, so `--list` shows each typo
that is proved, and each flag on a paper as it stands, for a person to judge.
"""

import argparse
import random
import re
import resource
import shutil
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

from regretless.checking.links.papers import link_tasks
from regretless.checking.settings import Settings
from regretless.checking.summary import explain
from regretless.checking.workers import Pool
from regretless.errors import BadInput
from regretless.paper import read_paper

TYPOS = {  # a pattern at one token of a link, and what replaces its match
    "sign": [(r"\+(?=\s*[^\s1}])", "-"), (r"-(?=\s*[^\s1}])", "+")],
    "factor": [(r"(?<![\^_\d.])(?<![\^_]\{)2(?![\d.])", "4"), (r"(?<![\^_\d.])(?<![\^_]\{)4(?![\d.])", "2")],
    "square": [(r"\^(2|\{2\})", " ")],
    "index": [
        (r"_\{([tks])\s*[+-]\s*1\}", r"_\1 "),
        (r"_([tks])(?![a-zA-Z])", r"_{\1+1}"),
        (r"_\{([tks])\}", r"_{\1+1}"),
    ],
}
FLAGS = ("refuted", "suspect")


def papers_in(folder):
    if (listing := folder / "papers.txt").exists():
        return [[folder / name for name in line.split()] for line in listing.read_text().splitlines() if line.strip()]
    return [[path] for path in sorted(folder.rglob("*.tex")) if b"\\documentclass" in path.read_bytes()]


def check(links, pool):
    found = dict(pool.run(link_tasks(links), Settings.asked(0, "default")))
    return [found[k] for k in range(len(links))]


def typos_of(link, text):
    for offset in sorted({offset for side in link.offsets for offset in side if offset >= 0}):
        for kind, changes in TYPOS.items():
            for pattern, replacement in changes:
                if match := re.compile(pattern).match(text, offset):
                    yield kind, text[:offset] + match.expand(replacement) + text[match.end() :], offset


def plant(paper, preambles, link, generator, pool):
    """The kind of typo, where it is, and the results of the links that it changes."""
    file = Path(link.place.rpartition(":")[0])
    text = file.read_text(encoding="utf-8-sig", errors="replace")
    typos = list(typos_of(link, text))
    if not typos:
        return None
    kind = generator.choice(sorted({typo[0] for typo in typos}))
    _, changed, offset = generator.choice([typo for typo in typos if typo[0] == kind])
    before = {each.id: each.relation for each in read_paper(paper, preambles)}
    with tempfile.TemporaryDirectory() as folder:
        for source in (path for suffix in ("*.tex", "*.sty") for path in paper.parent.rglob(suffix)):
            (copy := Path(folder) / source.relative_to(paper.parent)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, copy)
        (Path(folder) / file.relative_to(paper.parent)).write_text(changed, encoding="utf-8")
        links = [
            each for each in read_paper(Path(folder) / paper.name, preambles) if each.relation != before.get(each.id)
        ]
    near = [each for each in links if each.part == link.part][:4]
    shown = " ".join((changed[max(0, offset - 25) : offset] + "«" + changed[offset : offset + 20]).split())
    return (kind, shown, check(near, pool)) if any(each.id == link.id for each in near) else None


def measure(paper, preambles, options, pool):
    started, links = time.monotonic(), read_paper(paper, preambles)
    results = check(links, pool)
    counts = Counter(all=len(links), seconds=time.monotonic() - started)
    in_proofs = [(link, result) for link, result in zip(links, results, strict=True) if link.role == "proof"]
    for _, result in in_proofs:
        is_whole = result.verdict != "unread" and not any(note[0] == "U" for note in result.link.notes)
        counts.update(links=1, read=result.verdict != "unread", whole=is_whole, proved=result.verdict == "proved")
        counts.update(tested=result.verdict == "tested", flagged=result.verdict in FLAGS)
    for result in (result for result in results if options.list and result.verdict in FLAGS):
        print(explain(result))
    generator = random.Random(f"{options.seed} {paper.name}")
    for group, verdicts in (("easy", {"proved"}), ("any", {"proved", "tested", "unknown"})):
        chosen = [link for link, result in in_proofs if result.verdict in verdicts]
        for link in generator.sample(chosen, len(chosen)):
            if counts[group] < options.typos // 2 and (planted := plant(paper, preambles, link, generator, pool)):
                kind, shown, changed = planted
                is_flagged = any(result.verdict in FLAGS for result in changed)
                is_proved = all(result.verdict == "proved" for result in changed)
                counts.update({group: 1, f"{group} flagged": is_flagged, "typos proved": is_proved})
                if options.list and (is_proved or options.list > 1 and group == "easy" and not is_flagged):
                    print(
                        f"{kind} typo, {'PROVED' if is_proved else 'missed'}: {shown}", *map(explain, changed), sep="\n"
                    )
    return counts


def row(name, counts):
    def share(key, whole="links"):
        return f"{counts[key]} ({counts[key] / max(counts[whole], 1):.0%})"

    cells = [counts["links"], *map(share, ("read", "whole", "proved", "tested", "flagged"))]
    cells += [f"{share(f'{group} flagged', group)} of {counts[group]}" for group in ("easy", "any")]
    cells += [counts["typos proved"], f"{counts['seconds']:.0f} s for {counts['all']}"]
    return f"| {name} | {' | '.join(map(str, cells))} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--typos", type=int, default=10, help="for each paper")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", help="a pattern for the papers' paths")
    parser.add_argument("--list", action="count", default=0, help="twice: the typos that are missed too")
    options, total = parser.parse_args(), Counter()
    print(
        "| paper | links | read | with no unknown | proved | tested | flagged | typos flagged, in proved links ", end=""
    )
    print("| in any link | typos proved | time |\n" + "| --- " * 11 + "|")
    with closing(Pool(options.jobs)) as pool:
        for paper, *preambles in (each for each in papers_in(options.folder) if re.search(options.only, str(each[0]))):
            try:
                counts = measure(paper, preambles, options, pool)
            except BadInput as error:
                print(f"| {paper.name} | refused: {error} |")
                continue
            print(row(paper.relative_to(options.folder).as_posix()[-40:], counts), flush=True)
            total.update(counts)
    print(row("all", total))
    used = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    seconds, memory = sum(each.ru_utime + each.ru_stime for each in used), max(each.ru_maxrss for each in used)
    print(f"\n{seconds:.0f} s of processor time in all; the largest process took {memory // 1024} MB.")


if __name__ == "__main__":
    main()
