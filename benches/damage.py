"""Deletes, cuts, doubles and flips a bit in each kind of a store's files, and sees what every command then does."""

import argparse
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SEED = 16
TABLES = (
    "pages robots sitemaps feeds items documents keywords keyphrases links templates words edges related communities "
    "senses spellings vectors sources articles stories topics"
)
QUESTIONS = [
    *(("sql", f"SELECT * FROM {table}") for table in TABLES.split()),
    ("sql", "SELECT * FROM documents", "--snapshot", "early"),
    ("sql", "SELECT * FROM edges", "--snapshot", "early"),
    ("related", "water"),
    ("why", "water", "salt"),
    ("diff", "early", "main", "--min-significance", "0.1"),
    ("concordance", "water"),
    ("search", "water"),
    ("keyness", "--where", "host LIKE 'ocean%'"),
    ("news", "search", "fog"),
    ("classify", "eval", "../examples.csv"),
]
# Each with a question about what it wrote.
JOBS = [
    (("graph", "--min-pages", "3", "--keywords", "20"), "SELECT * FROM edges"),
    (("news", "build"), "SELECT url, story_id FROM articles"),
    (("classify", "run"), "SELECT * FROM topics"),
]
# Nothing else in a store could give these back, unless their own checksums do.
SOURCES = re.compile(r"pages|robots|sitemaps|feeds|items|models/.*parquet|dictionaries")


class Copy:
    """A store in a folder of its own."""

    def __init__(self, binary: Path, folder: Path) -> None:
        self.binary, self.folder, self.store = binary.resolve(), folder, folder / "store"

    def run(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        command = [str(self.binary), "--store", "store", *arguments]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)

    def must(self, *arguments: str) -> None:
        if (done := self.run(*arguments)).returncode != 0:
            sys.exit(f"{arguments} failed:\n{done.stderr}")

    def twin(self, name: str) -> "Copy":
        return Copy(self.binary, shutil.copytree(self.folder, self.folder.parent / name))

    def ask(self, *question: str) -> list[str] | str:
        """Its rows in order, or its error."""
        done = self.run(*question, "--format", "csv")
        return sorted(done.stdout.splitlines()) if done.returncode == 0 else done.stderr

    def answers(self) -> list[list[str] | str]:
        """The jobs run on a twin, since they may put things right."""
        answers, twin = [self.ask(*question) for question in QUESTIONS], self.twin(f"{self.folder.name}-jobs")
        for job, query in JOBS:
            done = twin.run(*job)
            answers.append(twin.ask("sql", query) if done.returncode == 0 else done.stderr)
        shutil.rmtree(twin.folder)
        return answers


def build(binary: Path, scratch: Path) -> Copy:
    """With every kind of file, and a snapshot whose fetches have since been merged with others."""
    own = Copy(binary, scratch / "whole")
    own.folder.mkdir()
    (scratch / "lemmas.tsv").write_text("form\tlemma\nwaters\twater\n")
    (scratch / "stop.txt").write_text("thing\n")
    own.must("crawl", "--demo", "--delay", "0s", "--max-pages", "12")
    lists = ("--stop-words", "../stop.txt", "--dictionary", "en=../lemmas.tsv", "--remember")
    own.must("graph", "--name", "early", "--min-pages", "3", *lists)
    for _ in range(7):
        own.must("crawl", "--demo", "--delay", "0s", "--max-pages", "1")
    for text in ("The tide comes in.", "The tide goes out."):
        (scratch / "note.txt").write_text(text)
        own.must("import", "../note.txt", "--base-url", "http://ocean.demo.test/")
    own.must("news", "poll", "--demo", "--delay", "0s")
    own.must("extract")
    own.must("sql", "SELECT split_part(host, '.', 1) AS label, text FROM documents", "-o", "../examples.csv")
    own.must("classify", "train", "../examples.csv", "--method", "linear")
    for job in (("classify", "run"), ("graph", "--min-pages", "3"), ("news", "build"), ("prune", "--keep", "0s")):
        own.must(*job)
    return own


def kind_of(name: str) -> str:
    """Its path without ids and numbers."""
    return re.sub(r"\d{8}T[^/]*?(?=/|\.parquet)|v\d+[^/]*|[0-9a-f]{32}|-\d{4}", "*", name)


def delete(file: Path, _: random.Random) -> Path:
    file.unlink()
    return file


def cut(file: Path, chance: random.Random) -> Path:
    file.write_bytes(file.read_bytes()[: chance.randrange(file.stat().st_size)])
    return file


def double(file: Path, _: random.Random) -> Path:
    return Path(shutil.copy(file, file.with_name(f"{file.stem} (copy){file.suffix}")))


def flip(file: Path, chance: random.Random) -> Path:
    contents = bytearray(file.read_bytes())
    contents[chance.randrange(len(contents))] ^= 1 << chance.randrange(8)
    file.write_bytes(contents)
    return file


Harm = Callable[[Path, random.Random], Path]


def trial(whole: Copy, right: list[list[str] | str], number: int, name: str, harm: Harm) -> Counter[str]:
    """What came of it. An outcome that is a fault begins with FAULT."""
    own, outcomes = whole.twin(str(number)), Counter[str]()
    harmed = str(harm(own.store / name, random.Random(SEED + number)).relative_to(own.store))

    def fault(what: str) -> None:
        outcomes[f"FAULT: {harm.__name__} {name}: {what}"] += 1

    for question, answer, expected in zip([*QUESTIONS, *JOBS], own.answers(), right, strict=True):
        if answer == expected:
            outcomes["right answers"] += 1
        elif isinstance(answer, str) and harmed in answer and "panicked" not in answer:
            outcomes["errors that name the file"] += 1
        else:
            fault(f"{question} gave {answer if isinstance(answer, str) else 'other rows'}")
    checked = own.run("check")
    if checked.returncode == 1 and harmed in checked.stderr:
        outcomes["named by check"] += 1
    elif checked.returncode == 0 and not outcomes["errors that name the file"] and harm in (delete, double):
        outcomes["harmless: a stray file, or a lost spare or receipt"] += 1
    else:
        fault(f"check said {checked.stderr}")
    repaired = own.run("check", "--repair")
    is_source = SOURCES.match(name) and (harm in (delete, cut) or name.startswith("dictionaries"))
    if repaired.returncode == 0 and own.run("check").returncode == 0 and own.answers() == right:
        outcomes["whole after check --repair"] += 1
    elif repaired.returncode == 1 and is_source and harmed in repaired.stderr:
        outcomes["beyond repair, and said so"] += 1
    else:
        fault(f"the repair said {repaired.stderr}")
    shutil.rmtree(own.folder)
    return outcomes


def report(binary: Path, scratch: Path, sample: int | None = None) -> None:
    whole, chance, kinds = build(binary, scratch), random.Random(SEED), dict[str, list[str]]()
    for file in sorted(own for own in whole.store.rglob("*") if own.is_file()):
        kinds.setdefault(kind_of(name := str(file.relative_to(whole.store))), []).append(name)
    right = whole.answers()
    if errors := [answer for answer in right if isinstance(answer, str)]:
        sys.exit(f"The undamaged store fails:\n{errors[0]}")
    cases = [(chance.choice(names), harm) for names in kinds.values() for harm in (delete, cut, double, flip)]
    cases = chance.sample(cases, sample) if sample else cases
    with ThreadPoolExecutor(2) as pool:
        outcomes = sum(pool.map(lambda case: trial(whole, right, case[0], *case[1]), enumerate(cases)), Counter[str]())
    print(f"\nDamage: {len(cases)} trials among {len(kinds)} kinds of file, and {len(right)} commands after each")
    for outcome, times in sorted(outcomes.items()):
        print(f"{times:8}  {outcome}")
    if any(outcome.startswith("FAULT") for outcome in outcomes):
        sys.exit("Damage went unseen, or was not repaired")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--sample", type=int, metavar="N", help="run only N of the trials")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        report(given.binary, Path(temporary), given.sample)
