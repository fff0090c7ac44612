"""Runs the wordloom binary on a store in a scratch folder."""

import json
import re
import resource
import socket
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass
class Wordloom:
    binary: Path
    scratch: Path

    def run(self, *arguments: str, stdin: str = "", may_fail: bool = False) -> str:
        command = [str(self.binary), "--store", str(self.scratch / "store"), *arguments]
        done = subprocess.run(command, input=stdin, capture_output=True, text=True, check=False)
        if done.returncode not in ((0, 1) if may_fail else (0,)):
            sys.exit(f"`wordloom {arguments[0]}` failed:\n{done.stderr}")
        return done.stdout

    def rows(self, *arguments: str, stdin: str = "") -> list[dict[str, Any]]:
        return list(json.loads(self.run(*arguments, "--format", "json", stdin=stdin)))

    def within(self, name: str) -> "Wordloom":
        """The same binary, on another store."""
        (self.scratch / name).mkdir()
        return Wordloom(self.binary, self.scratch / name)

    def import_records(self, records: Iterable[Mapping[str, object]]) -> None:
        file = self.scratch / "records.jsonl"
        with file.open("w", encoding="utf-8") as output:
            output.writelines(json.dumps(record) + "\n" for record in records)
        self.run("import", str(file))

    def cpu_seconds(self, *arguments: str) -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        self.run(*arguments)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


@contextmanager
def serving(binary: Path, store: Path) -> Iterator[str]:
    """Gives the explorer's URL."""
    command: list[str | Path] = [binary, "--store", store, "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            said = server.stderr.readline() if server.stderr else ""
            yield (re.search(r"http://[\d.:]+", said) or sys.exit(said)).group()
        finally:
            server.terminate()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])
