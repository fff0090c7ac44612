"""Prints each measure of quality, for wordloom and for a peer in the same run."""

import argparse
import sys
import tempfile
from pathlib import Path

from eval import (
    articles,
    bbc,
    change,
    documents,
    duplicates,
    expansion,
    formats,
    keyphrases,
    lemmas,
    metasearch,
    pictures,
    relatedness,
    search,
    senses,
    stories,
    synonyms,
    templates,
    terms,
    topics,
    web_pages,
    wikispeedia,
    word_use,
)
from eval.wordloom import Wordloom

MEASURES = {
    "formats": formats.FILES,
    "relatedness": relatedness.FILES,
    "senses": senses.FILES,
    "terms": terms.FILES,
    "synonyms": synonyms.FILES,
    "keyphrases": keyphrases.FILES,
    "lemmas": lemmas.FILES,
    "change": change.FILES,
    "search": search.FILES,
    "metasearch": metasearch.FILES,
    "expansion": expansion.FILES,
    "word_use": word_use.FILES,
    "articles": articles.FILES,
    "web_pages": web_pages.FILES,
    "documents": documents.FILES,
    "stories": stories.FILES,
    "duplicates": duplicates.FILES,
    "templates": templates.FILES,
    "topics": topics.FILES,
    "pictures": pictures.FILES,
}


def has(data: Path, name: str) -> bool:
    """Two of the sets may come in either of two forms."""
    either_form = {wikispeedia.FOLDER: wikispeedia.is_in, bbc.ARCHIVE: bbc.is_in}
    return either_form[name](data) if name in either_form else (data / name).exists()


def main() -> None:
    parser = argparse.ArgumentParser(prog="make eval", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets that docs/evaluation.md describes")
    parser.add_argument("--bin", type=Path, default=Path("target/release/wordloom"))
    parser.add_argument("--only", choices=MEASURES)
    parser.add_argument("--ingredients", action="store_true", help="also leave out each ingredient of the score")
    parser.add_argument("--against", type=Path, metavar="BIN", help="also time `extract` of this other wordloom")
    arguments = parser.parse_args()
    wanted = [arguments.only] if arguments.only else list(MEASURES)
    missing = sorted({name for measure in wanted for name in MEASURES[measure] if not has(arguments.data, name)})
    if missing:
        parser.error(f"{arguments.data} lacks {', '.join(missing)}; docs/evaluation.md says what these hold")
    wrong = 0
    for measure in wanted:
        with tempfile.TemporaryDirectory() as scratch:
            wordloom = Wordloom(arguments.bin, Path(scratch))
            if measure == "formats":
                wrong += formats.report(wordloom, arguments.data)
            elif measure == "relatedness":
                relatedness.report(wordloom, arguments.data, arguments.ingredients, arguments.against)
            else:
                sys.modules[f"eval.{measure}"].report(wordloom, arguments.data)
    sys.exit(1 if wrong else 0)


main()
