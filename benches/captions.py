"""Descriptions of pictures beside those of Python's transformers: whether they are equal, and what they cost.

It needs a Python with torch, torchvision, transformers and pillow, so `make bench` leaves it out.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from eval.wordloom import Wordloom

PEER = Path(__file__).parent / "peers" / "transformers_captions.py"
PICTURES = 10


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benches.captions", description=__doc__)
    parser.add_argument("pictures", type=Path, help=f"a folder of JPEG files, of which {PICTURES} are taken evenly")
    parser.add_argument("--bin", type=Path, default=Path("target/release/wordloom"))
    parser.add_argument("--python", default=sys.executable, help="the one that has transformers")
    arguments = parser.parse_args()
    files = sorted(file.resolve() for file in arguments.pictures.rglob("*.jpg"))
    files = files[:: max(1, len(files) // PICTURES)][:PICTURES]
    if not files:
        parser.error(f"{arguments.pictures} has no .jpg file")
    with tempfile.TemporaryDirectory() as scratch:
        wordloom = Wordloom(arguments.bin, Path(scratch))
        wordloom.run("import", *map(str, files))
        wordloom.run("classify", "train", "-", stdin="animals\nfood")
        ours = wordloom.cpu_seconds("classify", "run", "--vision-model", "smolvlm")
        rows = {row["url"]: row for row in wordloom.rows("sql", "SELECT * FROM descriptions")}
    described = [rows[file.as_uri()] for file in files]
    command = [arguments.python, str(PEER), described[0]["model"], *map(str, files)]
    peer = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    equal = 0
    for file, row, answer in zip(files, described, peer["answers"], strict=True):
        equal += row["description"] == answer
        print(f"{file.name}: {row['description']}" + ("" if row["description"] == answer else f"\n    but: {answer}"))
    theirs = peer["cpu_seconds"]
    print(f"\n{equal} of {len(files)} are equal. CPU seconds for each picture:")
    print(f"{'wordloom, the whole command':44}{ours / len(files):6.2f}")
    print(f"{'transformers, without imports and loading':44}{theirs / len(files):6.2f}")
    print(f"{'ratio':44}{ours / theirs:6.2f}")
    sys.exit(0 if equal == len(files) else 1)


if __name__ == "__main__":
    main()
