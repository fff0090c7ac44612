"""Prints each measure of quality, for wordloom and for a peer in the same run."""

import argparse
import tempfile
from pathlib import Path

from eval import relatedness
from eval.wordloom import Wordloom


def main() -> None:
    parser = argparse.ArgumentParser(prog="make eval", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets that docs/scoring.md describes")
    parser.add_argument("--bin", type=Path, default=Path("target/release/wordloom"))
    parser.add_argument("--ingredients", action="store_true", help="also leave out each ingredient of the score")
    arguments = parser.parse_args()
    missing = [name for name in relatedness.FILES if not (arguments.data / name).is_file()]
    if missing:
        parser.error(f"{arguments.data} lacks {', '.join(missing)}; docs/scoring.md says what these hold")
    with tempfile.TemporaryDirectory() as scratch:
        relatedness.report(Wordloom(arguments.bin, Path(scratch)), arguments.data, arguments.ingredients)


main()
