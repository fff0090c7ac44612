"""How well articles are grouped into stories, beside TF-IDF with its threshold tuned to each set."""

import gzip
import json
from collections import Counter
from collections.abc import Hashable, Sequence
from pathlib import Path

from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.feature_extraction.text import TfidfVectorizer

from eval.wordloom import Wordloom

FILES = ("stories/ecbplus.jsonl.gz", "stories/headlines.jsonl.gz")


def b_cubed(found: Sequence[Hashable], truth: Sequence[Hashable]) -> tuple[float, float, float]:
    """Precision, recall and F1."""
    shared, clusters, stories = Counter(zip(found, truth, strict=True)), Counter(found), Counter(truth)
    precision = sum(size * size / clusters[cluster] for (cluster, _), size in shared.items()) / len(found)
    recall = sum(size * size / stories[story] for (_, story), size in shared.items()) / len(found)
    return precision, recall, 2 * precision * recall / (precision + recall)


def tuned_tf_idf(texts: list[str], truth: list[str]) -> float:
    vectors = TfidfVectorizer(stop_words="english", sublinear_tf=True).fit_transform(texts)
    distances = (1 - (vectors @ vectors.T).toarray()).clip(0)
    tree = linkage(squareform(distances, checks=False), "average")
    return max(b_cubed(fcluster(tree, 1 - step / 100, "distance").tolist(), truth)[2] for step in range(1, 50))


def report(wordloom: Wordloom, data: Path) -> None:
    print(f"\n{'Stories':34}{'precision':>10}{'recall':>8}{'F1':>7}{'tuned TF-IDF':>14}")
    for number, name in enumerate(FILES):
        rows = [json.loads(line) for line in gzip.decompress((data / name).read_bytes()).splitlines()]
        # Neither the labels nor the URLs reach the store.
        records = (
            {key: row.get(key) for key in ("title", "text", "published")} | {"id": id} for id, row in enumerate(rows)
        )
        own = Wordloom(wordloom.binary, wordloom.scratch / str(number))
        own.run("import", "/dev/stdin", stdin="".join(json.dumps(record) + "\n" for record in records))
        own.run("news", "build")
        stories = {int(row["url"]): row["story_id"] for row in own.rows("sql", "SELECT url, story_id FROM articles")}
        truth = [row["story"] for row in rows]
        precision, recall, f1 = b_cubed([stories.get(id, -id - 1) for id in range(len(rows))], truth)
        peer = tuned_tf_idf([f"{row.get('title', '')} {row.get('text', '')}" for row in rows], truth)
        print(f"{Path(name).name:34}{precision:10.3f}{recall:8.3f}{f1:7.3f}{peer:14.3f}", flush=True)
