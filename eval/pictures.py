"""The topics of crawled pages that hold nothing but a picture, by each vision model and by none."""

import random
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from eval.wordloom import Wordloom

FILES = (PICTURES,) = ("pictures",)


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        pass


def report(wordloom: Wordloom, data: Path) -> None:
    files, site = sorted((data / PICTURES).glob("*/*.jpg")), wordloom.scratch / "site"
    random.Random(1).shuffle(files)
    site.mkdir()
    for number, file in enumerate(files):
        shutil.copy(file, site / f"{number}.jpg")
        (site / f"{number}.html").write_text(f"<!doctype html><img src={number}.jpg>")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=str(site))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        truth = {f"http://127.0.0.1:{server.server_port}/{n}.html": file.parent.name for n, file in enumerate(files)}
        wordloom.run("crawl", *truth, "--images", "--delay", "0s")
        server.shutdown()
    names = sorted(set(truth.values()))
    wordloom.run("classify", "train", "-", stdin="\n".join(names))
    print(f"\n{f'{len(files)} pages of one picture, {len(names)} bare names':40}{'accuracy':>18}")
    for name in ("--vision-model vit", "--vision-model smolvlm", "--picture-weight 0"):
        wordloom.run("classify", "run", *name.split())
        right = sum(truth[row["url"]] == row["topic"] for row in wordloom.rows("sql", "SELECT url, topic FROM topics"))
        print(f"{name:40}{right / len(truth):18.3f}")
