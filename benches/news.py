"""`news build` on 10,000 and on 100,000 made-up articles."""

import json
import random
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from pathlib import Path

from benches.corpus import Store, require
from benches.process import Run, show

SIZES, WORDS, VOCABULARY, DAYS = (10_000, 100_000), 250, 200_000, 30
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aiou"]


def write_articles(file: Path, size: int, seed: int = 1) -> int:
    """Words follow Zipf's law, and a fifth of an article's are its story's own. Returns the number of stories."""
    dice, start = random.Random(seed), datetime(2026, 1, 1, tzinfo=UTC)
    vocabulary = ["".join(dice.choices(SYLLABLES, k=dice.randint(2, 4))) for _ in range(VOCABULARY)]
    weights = list(accumulate(1 / (rank + 10) for rank in range(VOCABULARY)))
    written, stories = 0, 0
    with file.open("w") as output:
        while written < size:
            names, time = [word.title() for word in dice.sample(vocabulary, 25)], dice.uniform(0, DAYS)
            stories += 1
            for _ in range(min(size - written, 300, int(dice.paretovariate(1.2)))):
                words = dice.choices(names, k=WORDS // 5) + dice.choices(
                    vocabulary, cum_weights=weights, k=WORDS * 4 // 5
                )
                dice.shuffle(words)
                text = " ".join(f"The {' '.join(words[at : at + 10])}." for at in range(0, WORDS, 10))
                published = (start + timedelta(days=time + dice.random())).isoformat()
                url = f"https://outlet{dice.randrange(200)}.test/{seed}/{written}"
                print(json.dumps({"url": url, "language": "en", "published": published, "text": text}), file=output)
                written += 1
    return stories


def report(binary: Path, scratch: Path) -> None:
    runs: dict[str, Run] = {}
    for size in SIZES:
        stories, store = write_articles(scratch / "articles.jsonl", size), Store(binary, scratch / str(size))
        store.run("import", scratch / "articles.jsonl")
        runs[f"{size:,} articles"] = store.run("news", "build")
        found = store.number("SELECT count(*) FROM stories")
        require(abs(found - stories) < stories / 20, f"{found} stories were found among {stories}")
    write_articles(scratch / "more.jsonl", SIZES[-1] // 100, seed=2)
    store.run("import", scratch / "more.jsonl")
    runs["1% more"] = store.run("news", "build")
    runs["news search"] = store.run("news", "search", "the", "baba", "kiku")
    show("`news build`, with extraction", runs)
