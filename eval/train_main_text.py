"""Trains the trees that choose a page's main text, and writes `data/main-text.txt`. Build wordloom again after it."""

import argparse
import json
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from eval import articles, web_pages
from eval.web_pages import words
from eval.wordloom import Wordloom

MODEL = Path(__file__).parent.parent / "data/main-text.txt"
HEAD = """\
# Boosted trees that tell a page's main text, one on each line. `eval/train_main_text.py` writes this file.
# They learnt from half of WCXB's development pages (Foley 2026, CC BY 4.0) and half of Scrapinghub's article benchmark.
"""
# A block of fewer words may be in the true text by chance.
SURE_WORDS = 4


def labels(blocks: Sequence[list[str]], truth: str) -> list[bool]:
    """Whether each block is part of the true text, which may be spaced and ordered otherwise."""
    true = words(truth)
    triples, joined = set(zip(true, true[1:], true[2:], strict=False)), f" {' '.join(true)} "
    lines = {tuple(words(line)) for line in truth.splitlines()}

    def is_sure(block: list[str]) -> bool:
        shared = sum(triple in triples for triple in zip(block, block[1:], block[2:], strict=False))
        return len(block) >= SURE_WORDS and 2 * shared > len(block) - 2

    sure = [place for place, block in enumerate(blocks) if is_sure(block)]
    found, seen = [], Counter[str]()
    for place, block in enumerate(blocks):
        text, reach = f" {' '.join(block)} ", 12 if tuple(block) in lines else 3
        is_short = 0 < len(block) < SURE_WORDS and text in joined and any(abs(place - own) <= reach for own in sure)
        is_true = is_short or is_sure(block)
        seen[text] += is_true
        # A page may have one text twice, for narrow screens and for wide ones.
        found.append(is_true and (seen[text] == 1 or seen[text] <= joined.count(text)))
    return found


def pages_to_learn_from(data: Path) -> list[dict[str, str]]:
    truth = list(json.loads((data / articles.TRUTH).read_text()).items())[::2]
    news = [
        {"url": own["url"], "html": articles.read_page(data / articles.PAGES, name), "main_content": own["articleBody"]}
        for name, own in truth
    ]
    return web_pages.halves(data)[0] + news


def preorder(nodes: Any, place: int = 0) -> Iterator[str]:
    node = nodes[place]
    if node["is_leaf"]:
        yield f"{node['value']:.3f}"
    else:
        yield f"{node['feature_idx']}:{node['num_threshold']:.5g}"
        yield from preorder(nodes, node["left"])
        yield from preorder(nodes, node["right"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets that docs/evaluation.md describes")
    parser.add_argument("--bin", type=Path, default=Path("target/release/wordloom"))
    arguments = parser.parse_args()
    pages = pages_to_learn_from(arguments.data)
    with tempfile.TemporaryDirectory() as scratch:
        lines = "".join(json.dumps(page) + "\n" for page in pages)
        readings = Wordloom(arguments.bin, Path(scratch)).run("block-features", stdin=lines).split("\n")[:-1]
    rows, answers, weights = [], [], []
    for page, reading in zip(pages, map(json.loads, readings), strict=True):
        blocks, truth = list(map(words, reading["texts"])), page["main_content"] or ""
        size = len(words(truth)) + 100
        for block, features, is_true in zip(blocks, reading["features"], labels(blocks, truth), strict=True):
            if block:
                rows.append(np.array(features, dtype=np.float32))
                answers.append(is_true)
                # Each page counts alike, as it does in the mean of their F1.
                weights.append(len(block) / size)
    model = HistGradientBoostingClassifier(
        max_iter=350,
        learning_rate=0.045,
        max_leaf_nodes=24,
        min_samples_leaf=100,
        l2_regularization=50,
        max_features=0.15,
        max_bins=63,
        early_stopping=False,
        random_state=0,
    )
    model.fit(np.array(rows), answers, sample_weight=np.array(weights) / np.mean(weights))
    trees = [" ".join(preorder(tree.nodes)) for [tree] in model._predictors]
    MODEL.write_text(HEAD + "\n".join([f"{model._baseline_prediction.item():.3f}", *trees]) + "\n")
    print(f"Wrote {len(trees)} trees from {len(rows):,} blocks of {len(pages)} pages to {MODEL}")


main()
