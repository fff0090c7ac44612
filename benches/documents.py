"""Makes up documents of about 150 words and 20 links, as JSON Lines. A longer run begins with a shorter one's."""

import argparse
import json
from collections.abc import Iterator
from datetime import date, timedelta
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

FUNCTION_WORDS = "the of and in to a is was for with on as by that from at are it this which"
SYLLABLES = [first + vowel for first in "bdfgklmnprtvz" for vowel in "aeiou"]
WORDS, LINKS, SENTENCE, PARAGRAPH = 150, 20, 15, 5
WORDS_OF_A_SUBJECT, DOCUMENTS_OF_A_SUBJECT = 300, 200
DOCUMENTS_A_DAY, HOSTS, BLOCK = 300, 200, 1000


@cache
def spelling(rank: int) -> str:
    """No two ranks share one, and none ends as an English plural or participle does."""
    syllables, rest = [], rank + len(SYLLABLES)
    while rest:
        rest, last = divmod(rest, len(SYLLABLES))
        syllables.append(SYLLABLES[last])
    return "".join(syllables) + "n"


def zipf(shares: NDArray[np.float64], head: float) -> NDArray[np.int64]:
    """Ranks with no last one, so the vocabulary grows as Heaps' law has it."""
    return np.asarray(head * (np.minimum((1 - shares) ** -2.0, 1e9) - 1), dtype=np.int64)


def url(number: int) -> str:
    return f"https://site{number % HOSTS}.example/{number}"


def block(first: int) -> Iterator[dict[str, object]]:
    random, numbers = np.random.default_rng(first), np.arange(first, first + BLOCK)[:, None]
    draw = random.random((5, BLOCK, WORDS))
    subjects = (draw[0, :, :1] * (numbers // DOCUMENTS_OF_A_SUBJECT + 1)).astype(np.int64)
    places = (WORDS_OF_A_SUBJECT ** draw[1]).astype(np.int64)
    # A subject's words are the same whenever it comes up.
    own = zipf((subjects * 0.7548776662 + places * 0.5698402910 + subjects * places * 0.6180339887) % 1, 2000)
    ranks = np.where(draw[2] < 0.7, zipf(draw[3], 200), own)
    common = FUNCTION_WORDS.split()
    fillers = np.where(draw[2] < 0.4, (len(common) ** draw[4]).astype(np.int64) - 1, -1)
    # Half of the links go to recent documents, and half to any earlier one, the first ones most often.
    near = np.maximum(numbers - random.integers(1, 2000, (BLOCK, LINKS // 2)), 0)
    far = (numbers * random.random((BLOCK, LINKS // 2)) ** 2).astype(np.int64)
    for row, number in enumerate(range(first, first + BLOCK)):
        pairs = zip(fillers[row].tolist(), ranks[row].tolist(), strict=True)
        words = [common[filler] if filler >= 0 else spelling(rank) for filler, rank in pairs]
        sentences = [" ".join(words[at : at + SENTENCE]).capitalize() + "." for at in range(0, WORDS, SENTENCE)]
        yield {
            "url": url(number),
            "title": " ".join(spelling(rank) for rank in own[row, :3].tolist()).capitalize(),
            "text": "\n\n".join(" ".join(sentences[at : at + PARAGRAPH]) for at in range(0, len(sentences), PARAGRAPH)),
            "links": [url(other) for other in [*near[row].tolist(), *far[row].tolist()]],
            "language": "en",
            "published": str(date(2015, 1, 1) + timedelta(days=number // DOCUMENTS_A_DAY)),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("first", type=int)
    parser.add_argument("count", type=int)
    arguments = parser.parse_args()
    skipped = arguments.first % BLOCK
    blocks = range(arguments.first - skipped, arguments.first + arguments.count, BLOCK)
    documents = (document for first in blocks for document in block(first))
    with arguments.file.open("w") as file:
        file.writelines(json.dumps(own) + "\n" for own in islice(documents, skipped, skipped + arguments.count))


if __name__ == "__main__":
    main()
