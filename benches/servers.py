"""The servers that the benchmarks crawl, all on loopback."""

import asyncio
import resource
import shutil
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from eval.wordloom import free_port


@contextmanager
def nginx(site: Path, scratch: Path) -> Iterator[str]:
    """Gives the site's URL."""
    program = shutil.which("nginx") or shutil.which("/usr/sbin/nginx") or sys.exit("install nginx first")
    port = free_port()
    temporary = "".join(f"{kind}_temp_path tmp;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (scratch / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {} "
        f"http {{ access_log off; {temporary} types {{ text/html html; }} default_type application/octet-stream; "
        f'server {{ listen 127.0.0.1:{port}; root "{site.resolve()}"; }} }}'
    )
    server = subprocess.Popen([program, "-p", scratch, "-c", "nginx.conf", "-e", "errors.log"])
    try:
        while server.poll() is None:
            with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.05)
        yield f"http://127.0.0.1:{port}/"
    finally:
        server.terminate()
        server.wait()


@contextmanager
def made_up(addresses: Sequence[str], wait: float, page: Callable[[str], str]) -> Iterator[tuple[int, list[float]]]:
    """Answers each path with `page(path)` after a wait. Gives the port, and a list of the times of the requests."""
    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (limit, limit))
    arrivals: list[float] = []

    async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                path = (await reader.readuntil(b"\r\n\r\n")).split()[1].decode()
                arrivals.append(time.perf_counter())
                await asyncio.sleep(wait)
                body = b"" if path == "/robots.txt" else page(path).encode()
                writer.write(
                    b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: %d\r\n\r\n%b" % (len(body), body)
                )
        writer.close()

    async def run() -> None:
        async with await asyncio.start_server(serve, addresses, port):
            started.set()
            await asyncio.to_thread(done.wait)
            await asyncio.sleep(wait + 0.5)

    port, started, done = free_port(), threading.Event(), threading.Event()
    thread = threading.Thread(target=asyncio.run, args=[run()])
    thread.start()
    try:
        if not started.wait(60):
            sys.exit("cannot listen on the loopback addresses")
        yield port, arrivals
    finally:
        done.set()
        thread.join()
