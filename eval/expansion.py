"""The queries of `/api/expand` in a real Solr, beside the same queries unexpanded."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from eval import retrieval
from eval.wordloom import Wordloom, free_port, serving

FILES = retrieval.FILES
CONFIG = """<config><luceneMatchVersion>LATEST</luceneMatchVersion><schemaFactory class="ClassicIndexSchemaFactory"/>
<requestHandler name="/select" class="solr.SearchHandler"/></config>"""
# As Solr's own `text_en` is.
SCHEMA = """<schema name="eval" version="1.7"><fieldType name="string" class="solr.StrField"/>
<fieldType name="english" class="solr.TextField"><analyzer><tokenizer name="standard"/><filter name="lowercase"/>
<filter name="stop"/><filter name="englishPossessive"/><filter name="porterStem"/></analyzer></fieldType>
<field name="id" type="string" stored="true"/><field name="text" type="english"/><uniqueKey>id</uniqueKey></schema>"""
PATIENCE_SECONDS = 180


def ask(url: str, body: str | None = None, kind: str = "application/x-www-form-urlencoded") -> Any:
    request = urllib.request.Request(url, body.encode() if body else None, {"Content-Type": kind})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
        return json.load(response)


@contextmanager
def solr(home: Path) -> Iterator[str]:
    """With an empty core for each collection."""
    program = shutil.which("solr") or sys.exit("`solr` is not on PATH. `make eval` fetches it")
    for name in retrieval.NAMES:
        (home / name / "conf").mkdir(parents=True)
        for file, text in {"core.properties": "", "conf/solrconfig.xml": CONFIG, "conf/schema.xml": SCHEMA}.items():
            (home / name / file).write_text(text)
    (home / "solr.xml").write_text("<solr/>")
    settings = {
        "SOLR_LOGS_DIR": str(home),
        "SOLR_PID_DIR": str(home),
        "SOLR_JETTY_HOST": "127.0.0.1",
        "STOP_PORT": "-1",
    }
    port, variables = free_port(), os.environ | settings | {"SOLR_SECURITY_MANAGER_ENABLED": "false"}
    command = [program, "start", "--foreground", "--force", "--port", str(port), "--solr-home", str(home)]
    with subprocess.Popen(command, env=variables, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            url = f"http://127.0.0.1:{port}/solr"
            for _ in range(PATIENCE_SECONDS):
                with suppress(OSError):
                    if all(ask(f"{url}/{name}/select?q=*:*") for name in retrieval.NAMES):
                        break
                time.sleep(1)
            yield url
        finally:
            server.kill()


def compare(collection: retrieval.Collection, store: Wordloom, core: str) -> list[float]:
    documents = [{"id": own["_id"], "text": f"{own['title']} {own['text']}"} for own in collection.documents]
    ask(f"{core}/update?commit=true", json.dumps(documents), "application/json")

    def found(query: str) -> list[str]:
        answer = ask(f"{core}/select", urlencode({"q": query, "df": "text", "fl": "id", "rows": retrieval.DEPTH}))
        return [own["id"] for own in answer["response"]["docs"]]

    with serving(store.binary, store.scratch / "store") as url:
        expanded = {
            name: ask(f"{url}/api/expand?{urlencode({'q': text})}") for name, text in collection.queries.items()
        }
    escaped = {name: re.sub(r"[^\w\s]", r"\\\g<0>", text.lower()) for name, text in collection.queries.items()}
    return [
        collection.ndcg({name: found(text) for name, text in escaped.items()}),
        collection.ndcg({name: found(answer["expanded"]) for name, answer in expanded.items()}),
    ]


def report(wordloom: Wordloom, data: Path) -> None:
    print("Expansion: nDCG@10 in Solr. The settings were chosen on the first three collections.", flush=True)
    with solr(wordloom.scratch / "solr") as url:
        collections = (retrieval.Collection(data, name) for name in retrieval.NAMES)
        rows = {own.name: compare(own, own.stored(wordloom), f"{url}/{own.name}") for own in collections}
    retrieval.show(["unexpanded", "/api/expand"], rows)
