"""wordloom's commands from Python, with their rows as Arrow tables. Each call runs the `wordloom` program."""

import os
import subprocess
import sys
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib import metadata
from typing import IO, TypeAlias

import pyarrow
import pyarrow.parquet

__all__ = ["Error", "Store"]

Argument: TypeAlias = str | int | float | os.PathLike[str]
Option: TypeAlias = Argument | bool | Sequence[Argument] | None

_ROW_FILES = (".csv", ".json", ".jsonl", ".ndjson", ".parquet")


class Error(Exception):
    """A command failed. `status` is 1 for a failed job, and 2 for a wrong call."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class Store:
    """A folder or an `s3://` address.

    Keyword arguments are the command line's flags: `by="month"` is `--by month`, `exact=True` is `--exact`, `n=5` is
    `-n 5`, and a list repeats its flag. Those that are given here go to every command, as `memory="2GB"` would.
    With `quiet`, progress and summaries are not passed on to standard error.
    """

    def __init__(self, location: str | os.PathLike[str] = "store", *, quiet: bool = False, **options: Option) -> None:
        self._quiet = quiet
        self._start = [_program(), *_flags({"store": location, **options})]

    def run(self, command: str, *arguments: Argument, **options: Option) -> None:
        """Runs a job, such as `run("import", "news.csv")` or `run("news build")`."""
        self._call(command, arguments, options)

    def table(self, command: str, *arguments: Argument, **options: Option) -> pyarrow.Table:
        """The rows of any command that prints some, such as `table("related", "oil", n=5)`."""
        if any(
            _text(own).lower().endswith(_ROW_FILES)
            for own in map(options.get, ("output", "o"))
            if isinstance(own, str | os.PathLike)
        ):
            raise ValueError("`output` can only be a picture here. To save rows, write the table, or call `run`")
        rows = self._call(command, arguments, {**options, "format": "parquet"})
        return _read_parquet(rows) if rows else pyarrow.table({})

    def sql(self, query: str, **options: Option) -> pyarrow.Table:
        """The rows of one query."""
        return self.table("sql", query, **options)

    def search(self, query: str, **options: Option) -> pyarrow.Table:
        """The documents that best match a query."""
        return self.table("search", query, **options)

    def frequency(self, *words: str, **options: Option) -> pyarrow.Table:
        """How often these words are used, or else every word. `output="chart.svg"` draws them too."""
        return self._listing("frequency", words, options)

    def concordance(self, word: str, **options: Option) -> pyarrow.Table:
        """Each use of a word or phrase, in its context."""
        return self._listing("concordance", [word], options)

    def collocates(self, word: str, **options: Option) -> pyarrow.Table:
        """The words that stand near a word or phrase."""
        return self._listing("collocates", [word], options)

    def keyness(self, where: str, against: str | None = None, **options: Option) -> pyarrow.Table:
        """The words and terms that mark some documents against others."""
        return self._listing("keyness", [], {"where": where, "against": against, **options})

    def _listing(self, command: str, words: Sequence[str], options: Mapping[str, Option]) -> pyarrow.Table:
        wants_all = all(options.get(name) is None for name in ("n", "limit", "page"))
        return self.table(command, *words, **{"all": wants_all, **options})

    def _call(self, command: str, arguments: Iterable[Argument], options: Mapping[str, Option]) -> bytes:
        call = [*self._start, *command.split(), *_flags(options), "--", *map(_text, arguments)]
        messages: list[str] = []
        with subprocess.Popen(call, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
            assert child.stdout and child.stderr
            listener = threading.Thread(target=self._listen, args=(child.stderr, messages))
            listener.start()
            try:
                output = child.stdout.read()
            except BaseException:
                # A notebook's interrupt reaches only Python.
                child.terminate()
                raise
            finally:
                listener.join()
        if child.returncode != 0:
            said = "".join(messages).rpartition("error: ")[2].strip()
            raise Error(said or f"wordloom ended with status {child.returncode}", child.returncode)
        return output

    def _listen(self, stream: IO[bytes], messages: list[str]) -> None:
        for line in stream:
            messages.append(line.decode(errors="replace"))
            if not self._quiet:
                sys.stderr.write(messages[-1])


def _read_parquet(rows: bytes) -> pyarrow.Table:
    # Arrow's threads may drop their input last. If Python owns it and is exiting by then, the process aborts.
    copy = pyarrow.BufferOutputStream()
    copy.write(rows)
    return pyarrow.parquet.read_table(pyarrow.BufferReader(copy.getvalue()))


def _program() -> str:
    """The one that came in the wheel, whether or not its environment is on the PATH."""
    files = metadata.files("wordloom-graph") or []
    return str(next((file.locate() for file in files if file.name == "wordloom"), "wordloom"))


def _text(value: Argument) -> str:
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)


def _flags(options: Mapping[str, Option]) -> Iterator[str]:
    for name, given in options.items():
        flag = f"-{name}" if len(name) == 1 else f"--{name.replace('_', '-')}"
        if given is True:
            yield flag
        elif given is not None and given is not False:
            values = given if isinstance(given, Sequence) and not isinstance(given, str) else [given]
            yield from (f"{flag}={_text(value)}" for value in values)
