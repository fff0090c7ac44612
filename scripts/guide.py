#!/usr/bin/env python3
"""Runs the commands of docs/guide.md in an empty folder, and writes what they print back into the page.

Every `sh` block is run, in order. A `text` block right below one is its output. A block that ends in `&` starts the
site's server. `console` blocks are only shown.
"""

import argparse
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

GUIDE = Path(__file__).resolve().parent.parent / "docs" / "guide.md"
PACKAGE = "postgresql-doc-15"
SITE = Path("/usr/share/doc", PACKAGE, "html")
# The port is in every URL, and so in the output.
HOST, PORT = "127.0.0.1", 8015
TABLE = GUIDE.parent.parent / "examples" / "dispatches.csv"
# What the guide's commands write, and the names under which the page shows it.
DRAWINGS = {"lock.svg": "guide.svg", "chart.svg": "guide-chart.svg"}

BLOCK = re.compile(r"^```sh\n(?P<commands>.*?)^```\n(?P<output>\n```text\n.*?^```\n)?", re.MULTILINE | re.DOTALL)

# What differs from run to run, and what stands in its place. The guide's last section owns up to each.
MASKS = [
    (r"^\w[\w/. ]*: [\d,]+( of [\d,]+)? \w+(, at \w+)?\n", ""),  # progress, on a slow machine
    (r" in (\d+\.\d s|\d+m( \d+s)?)\b", " in … s"),
    (r": [\d.]+ ([kM]B) in ", r": … \1 in "),  # `pages` holds the time of each fetch, so its size varies
    (r"\d{8}T\d{9}Z-[0-9a-f]{6}", "<id>"),
    (r" +$", ""),
]


class GuideError(Exception):
    """Says what went wrong, and what to do about it."""


def is_port_open() -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, PORT)) == 0


def check_setup(binary: Path) -> None:
    if not (binary.is_file() and os.access(binary, os.X_OK)):
        raise GuideError(f"{binary} is not a program; build one with `cargo build --release`")
    if not (SITE / "index.html").is_file():
        raise GuideError(
            f"the guide crawls {SITE}, which is missing; on Debian 12, run `apt-get install {PACKAGE}`. "
            "If it is installed, see whether /etc/dpkg/dpkg.cfg.d excludes /usr/share/doc, as slim images do."
        )
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((HOST, PORT))
        except OSError:
            raise GuideError(f"the guide needs port {PORT}; stop the program that listens there") from None


class Terminal:
    """A reader's shell in an empty folder, with `wordloom` on its PATH and none of the caller's settings."""

    def __init__(self, binary: Path, root: Path) -> None:
        self.folder, programs = root / "work", root / "bin"
        self.folder.mkdir()
        programs.mkdir()
        shutil.copy(TABLE, self.folder)
        (programs / "wordloom").symlink_to(binary)
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if not (name.startswith(("WORDLOOM_", "RUST_LOG")) or name.upper().endswith("_PROXY"))
        }
        self.environment["PATH"] = os.pathsep.join([str(programs), *os.get_exec_path()])

    def run(self, commands: str) -> str:
        """What the commands print on both streams, without what differs from run to run."""
        done = subprocess.run(
            ["bash", "-euo", "pipefail", "-c", commands],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            check=False,
        )
        if done.returncode != 0:
            raise GuideError(f"this block of the guide exited {done.returncode}:\n\n{commands}\n{done.stdout}")
        output = done.stdout.replace(f"{self.folder}/", "")
        for pattern, mask in MASKS:
            output = re.sub(pattern, mask, output, flags=re.MULTILINE)
        return output

    @contextmanager
    def serve(self, command: str) -> Iterator[None]:
        server = subprocess.Popen(
            ["bash", "-c", command], cwd=self.folder, env=self.environment, start_new_session=True
        )
        try:
            deadline = time.monotonic() + 30
            while not is_port_open():
                if server.poll() is not None or time.monotonic() > deadline:
                    raise GuideError(f"no server came up on port {PORT}; try it by hand:\n\n{command}")
                time.sleep(0.1)
            yield
        finally:
            with suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGTERM)
            server.wait()


def rewrite(page: str, terminal: Terminal) -> str:
    with ExitStack() as servers:

        def with_output(block: re.Match[str]) -> str:
            commands = block["commands"]
            if commands.endswith("&\n"):
                servers.enter_context(terminal.serve(commands.removesuffix("&\n")))
                return block[0]
            output = terminal.run(commands)
            return f"```sh\n{commands}```\n" + (f"\n```text\n{output}```\n" if output else "")

        return BLOCK.sub(with_output, page)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="wordloom, best from a release build")
    binary: Path = parser.parse_args().binary
    try:
        check_setup(binary)
        with tempfile.TemporaryDirectory() as root:
            terminal = Terminal(binary.resolve(), Path(root).resolve())
            page = rewrite(GUIDE.read_text(encoding="utf-8"), terminal)
            drawings = {shown: (terminal.folder / name).read_bytes() for name, shown in DRAWINGS.items()}
    except GuideError as error:
        sys.exit(f"error: {error}")
    GUIDE.write_text(page, encoding="utf-8")
    for name, drawing in drawings.items():
        GUIDE.with_name(name).write_bytes(drawing)


if __name__ == "__main__":
    main()
