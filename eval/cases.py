"""What the suites of formats share."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from eval.wordloom import Wordloom


@dataclass
class Case:
    name: str
    found: object
    expected: object
    # Why what the file itself is about is not compared, if it is not.
    aside: str | None = None


def evaluate(wordloom: Wordloom, expression: str, rows: Sequence[Sequence[bytes | str]]) -> list[Any]:
    """The SQL expression's value for each row, whose cells are `column2` and so on."""

    def literal(cell: bytes | str) -> str:
        return f"X'{cell.hex()}'" if isinstance(cell, bytes) else "'" + cell.replace("'", "''") + "'"

    values = ", ".join(f"({place}, {', '.join(map(literal, row))})" for place, row in enumerate(rows))
    query = f"SELECT {expression} AS value FROM (VALUES {values}) ORDER BY column1"
    return [row["value"] for row in wordloom.rows("sql", "-", stdin=query)]


def data_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file() and path.name != "LICENSE")
