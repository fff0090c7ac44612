"""Debian's search programs, each serving the demo's articles on loopback."""

import html
import os
import re
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from eval.wordloom import free_port

PACKAGES = (
    "xapian-omega namazu2 namazu2-index-tools dokuwiki mediawiki php-cli php-intl php-mbstring php-sqlite3 php-xml"
)
DEMO = Path(__file__).parent.parent / "data" / "demo"
OMEGA = Path("/usr/lib/cgi-bin/omega/omega")
NAMAZU = Path("/usr/lib/cgi-bin/namazu.cgi")
DOKUWIKI = Path("/usr/share/dokuwiki")
MEDIAWIKI = Path("/usr/share/mediawiki")


@dataclass
class Program:
    name: str
    installed_at: Path
    # Gives the URL of its home page.
    serve: Callable[[Path], AbstractContextManager[str]]
    # A parser written for this program alone, which gives the right answers.
    result: str


def articles() -> Iterator[tuple[str, str, list[str]]]:
    """Each has a name, a title and paragraphs."""
    for file in sorted(DEMO.glob("*/*.md")):
        if file.stem != "index":
            title, *rest = re.sub(r"\[(.*?)\]\(.*?\)", r"\1", file.read_text()).split("\n\n")
            yield file.stem, title.lstrip("# "), [own.lstrip("# ") for own in rest]


def run(*command: str | Path, stdin: str = "") -> None:
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{command[0]} failed:\n{done.stdout}{done.stderr}")


def write_site(folder: Path) -> Path:
    (folder / "site").mkdir()
    for name, title, paragraphs in articles():
        text = "".join(f"<p>{html.escape(own)}</p>\n" for own in paragraphs)
        (folder / "site" / f"{name}.html").write_text(
            f"<html><head><title>{title}</title></head><body>{text}</body></html>"
        )
    return folder / "site"


@contextmanager
def cgi(program: Path, site: Path, variables: Mapping[str, str]) -> Iterator[str]:
    """The program's own page without a query is the home page."""

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self) -> None:
            path, _, query = self.path.partition("?")
            if path != f"/{program.name}":
                return super().do_GET()
            request = {"REQUEST_METHOD": "GET", "SCRIPT_NAME": path, "QUERY_STRING": query, **variables}
            answer = subprocess.run([program], env=request, stdin=subprocess.DEVNULL, capture_output=True, check=False)
            self.wfile.write(b"HTTP/1.0 200 OK\r\n" + answer.stdout)
            return None

        def log_message(self, *_: object) -> None:
            """Requests are not worth a line."""

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=str(site))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{program.name}"
        finally:
            server.shutdown()


@contextmanager
def php(root: Path, port: int, *options: str) -> Iterator[str]:
    command = ["php", *options, "-S", f"127.0.0.1:{port}", "-t", str(root)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}/"
        finally:
            server.terminate()


def omega(folder: Path) -> AbstractContextManager[str]:
    site = write_site(folder)
    run("omindex", "--db", folder / "default", "--url", "/", site)
    (folder / "omega.conf").write_text(f"database_dir {folder}\ntemplate_dir /usr/share/xapian-omega/templates\n")
    return cgi(OMEGA, site, {"OMEGA_CONFIG_FILE": str(folder / "omega.conf")})


def namazu(folder: Path) -> AbstractContextManager[str]:
    site = write_site(folder)
    run("mknmz", "-O", folder, site)
    (folder / "namazurc").write_text(f"Index {folder}\nTemplate {folder}\nReplace {site}/ /\nLang en\n")
    return cgi(NAMAZU, site, {"NAMAZURC": str(folder / "namazurc")})


def dokuwiki(folder: Path) -> AbstractContextManager[str]:
    for name in [
        "pages",
        "attic",
        "media",
        "media_attic",
        "media_meta",
        "meta",
        "cache",
        "index",
        "locks",
        "tmp",
        "log",
    ]:
        (folder / "data" / name).mkdir(parents=True)
    for name, title, paragraphs in [*articles(), ("start", "Welcome", ["This wiki has a few short articles."])]:
        (folder / "data" / "pages" / f"{name}.txt").write_text("\n\n".join([f"====== {title} ======", *paragraphs]))
    run("cp", "-rL", "/etc/dokuwiki", folder / "conf")
    (folder / "conf" / "local.php").write_text(f"<?php $conf['savedir'] = '{folder}/data'; $conf['updatecheck'] = 0;")
    (folder / "first.php").write_text(f"<?php define('DOKU_CONF', '{folder}/conf/');")
    option = f"-dauto_prepend_file={folder}/first.php"
    run("php", option, DOKUWIKI / "bin" / "indexer.php")
    return php(DOKUWIKI, free_port(), option)


@contextmanager
def mediawiki(folder: Path) -> Iterator[str]:
    port, scripts = free_port(), MEDIAWIKI / "maintenance"
    os.environ["MW_CONFIG_FILE"] = str(folder / "LocalSettings.php")
    places = [f"--dbpath={folder}", f"--confpath={folder}", f"--server=http://127.0.0.1:{port}", "--scriptpath="]
    run("php", scripts / "install.php", "--dbtype=sqlite", *places, f"--pass={os.urandom(12).hex()}", "Demo", "Admin")
    for _, title, paragraphs in articles():
        (folder / f"{title}.txt").write_text("\n\n".join(paragraphs))
    run("php", scripts / "importTextFiles.php", *sorted(folder.glob("*.txt")))
    run("php", scripts / "rebuildtextindex.php")
    with php(MEDIAWIKI, port) as home:
        yield home


PROGRAMS = [
    Program("Omega", OMEGA, omega, r'<td><b><a href="(.*?)">(.*?)</a>'),
    Program("Namazu", NAMAZU, namazu, r'<dt>\d+\. <strong><a href="(.*?)">(.*?)</a>'),
    Program("DokuWiki", DOKUWIKI, dokuwiki, r'<dt><a href="(.*?)".*?>(.*?)</a>'),
    Program("MediaWiki", MEDIAWIKI, mediawiki, r'mw-search-result-heading.><a href="(.*?)".*?>(.*?)</a>'),
]
