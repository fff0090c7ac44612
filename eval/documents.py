"""What becomes of PDF, DOCX, ODT and EPUB files, and how a PDF's words agree with pdftotext's."""

import shutil
import subprocess
import sys
import unicodedata
from pathlib import Path

from eval.web_pages import f1, words
from eval.wordloom import Wordloom

FILES = (FOLDER := "files",)
READINGS = """
    SELECT url, page['problem'] AS problem, page['text'] AS text
    FROM (SELECT url, read_page(url, headers, body) AS page FROM pages) ORDER BY url
"""


def report(wordloom: Wordloom, data: Path) -> None:
    if not shutil.which("pdftotext"):
        sys.exit("The documents need pdftotext: apt-get install poppler-utils")
    files = {file.name: file for file in (data / FOLDER).iterdir() if file.suffix in (".pdf", ".docx", ".odt", ".epub")}
    wordloom.run("import", *map(str, files.values()))
    print(f"\n{'Documents':38}{'words':>8}{'F1 against pdftotext':>22}")
    for row in wordloom.rows("sql", READINGS):
        file, text = files[row["url"].rsplit("/", 1)[1]], row.get("text") or ""
        result = f"  {row.get('problem') or ''}"
        if text and file.suffix == ".pdf":
            theirs = subprocess.run(["pdftotext", file, "-"], capture_output=True, text=True, check=True).stdout
            # One of them may write `fi` as one letter.
            result = f"{f1(*(unicodedata.normalize('NFKC', own) for own in (text, theirs))):22.3f}"
        print(f"{file.name:38}{len(words(text)):8,}{result}")
