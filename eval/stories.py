"""How well articles are grouped into stories, beside TF-IDF. Both get their threshold by cross-validation."""

import gzip
import json
import lzma
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.feature_extraction.text import TfidfVectorizer

from eval.wordloom import Wordloom

FILES = ("stories/ecbplus.jsonl.gz", "stories/headlines.jsonl.gz", "newswire/reuters.jsonl.xz")
THRESHOLDS = [step / 100 for step in range(20, 41)]
# A story about this many firms, of which none has half of the reports, is a heap.
FIRMS_OF_A_HEAP = 4
EARNINGS = re.compile(r"\b(NET|LOSS|QTR|YEAR)\b")

Rows = list[dict[str, Any]]
Scores = NDArray[np.float64]


def b_cubed(found: Sequence[Hashable], truth: Sequence[Hashable]) -> Scores:
    """Each article's precision and recall."""
    pairs = list(zip(found, truth, strict=True))
    shared, groups, stories = Counter(pairs), Counter(found), Counter(truth)
    return np.array([(shared[pair] / groups[pair[0]], shared[pair] / stories[pair[1]]) for pair in pairs])


def f1(scores: Scores) -> float:
    precision, recall = scores.mean(axis=0)
    return float(2 * precision * recall / (precision + recall))


def cross_validated(by_threshold: Sequence[Scores], topics: Sequence[str]) -> float:
    """Each topic is scored at the threshold that is best for the others."""
    held_out = []
    for topic in sorted(set(topics)):
        is_own = np.array(topics) == topic
        best = int(np.argmax([f1(scores[~is_own]) for scores in by_threshold]))
        held_out.append(by_threshold[best][is_own])
    return f1(np.concatenate(held_out))


def tf_idf(rows: Rows, truth: Sequence[str]) -> list[Scores]:
    texts = [f"{row.get('title', '')} {row.get('text', '')}" for row in rows]
    vectors = TfidfVectorizer(stop_words="english", sublinear_tf=True).fit_transform(texts)
    distances = (1 - (vectors @ vectors.T).toarray()).clip(0)
    tree = linkage(squareform(distances, checks=False), "average")
    return [b_cubed(fcluster(tree, 1 - step / 100, "distance").tolist(), truth) for step in range(1, 50)]


def build(wordloom: Wordloom, articles: int, *flags: str) -> list[int]:
    """Each article's story."""
    wordloom.run("news", "build", *flags)
    stories = {int(row["url"]): row["story_id"] for row in wordloom.rows("sql", "SELECT url, story_id FROM articles")}
    return [stories.get(id, -id - 1) for id in range(articles)]


def store_of(wordloom: Wordloom, file: Path) -> tuple[Wordloom, Rows]:
    unpack = lzma.decompress if file.suffix == ".xz" else gzip.decompress
    rows = [json.loads(line) for line in unpack(file.read_bytes()).splitlines()]
    own = wordloom.within(file.stem)
    # Neither the labels nor the URLs reach the store.
    own.import_records(
        {
            "id": id,
            "title": row.get("title"),
            "text": row.get("text"),
            "published": row.get("published", row.get("date")),
        }
        for id, row in enumerate(rows)
    )
    return own, rows


def report_labelled(wordloom: Wordloom, file: Path, has_topics: bool) -> None:
    own, rows = store_of(wordloom, file)
    truth = [row["story"] for row in rows]
    scores, peer = b_cubed(build(own, len(rows)), truth), tf_idf(rows, truth)
    figures = [*scores.mean(axis=0), f1(scores), max(map(f1, peer))]
    if has_topics:
        ours = [b_cubed(build(own, len(rows), f"--threshold={threshold}"), truth) for threshold in THRESHOLDS]
        figures += [cross_validated(one, [story.split("_")[0] for story in truth]) for one in (ours, peer)]
    print(f"{file.name:22}" + "".join(f"{figure:14.3f}" for figure in figures), flush=True)


def heaps(stories: Sequence[int], rows: Sequence[Mapping[str, str]]) -> list[list[str]]:
    """The titles of each. A title names a firm by its ticker, as in `FORD <F> SETS PAYOUT`."""
    titles = defaultdict(list)
    for story, row in zip(stories, rows, strict=True):
        titles[story].append(row["title"])

    def is_heap(own: list[str]) -> bool:
        firms = Counter(firm for title in own for firm in re.findall(r"<([^>]+)>", title)[:1])
        return len(firms) >= FIRMS_OF_A_HEAP and 2 * max(firms.values()) < firms.total()

    return list(filter(is_heap, titles.values()))


def report(wordloom: Wordloom, data: Path) -> None:
    columns = ("precision", "recall", "F1", "peer's best", "F1, CV", "peer's, CV")
    print(f"\n{'Stories':22}" + "".join(f"{name:>14}" for name in columns))
    report_labelled(wordloom, data / FILES[0], has_topics=True)
    report_labelled(wordloom, data / FILES[1], has_topics=False)

    own, rows = store_of(wordloom, data / FILES[2])
    stories = build(own, len(rows))
    found = heaps(stories, rows)
    of_earnings = sum(2 * len(list(filter(EARNINGS.search, titles))) > len(titles) for titles in found)
    print(f"\nOf the newswire's {len(set(stories)):,} stories, {len(found)} are heaps, and {of_earnings} of earnings.")
    for story in own.rows("news", "top", "--since=1987-10-01", "--until=1987-10-31", "-n", "10"):
        print(f"{story['articles']:5}  {story['title']}")
