"""A scheduler, two executors and MinIO, each in a network namespace of its own. It needs root and iproute2."""

import os
import secrets
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from benches.corpus import require
from benches.growth import made_up
from benches.process import Run, measure, show

# The switch is a namespace too, so nothing touches the machine's own network.
ADDRESSES = {name: f"10.77.0.{number}" for number, name in enumerate(["minio", "scheduler", "one", "two", "driver"], 1)}
CUT_SECONDS = 60
TABLES = ("keywords", "keyphrases", "words", "edges", "related", "communities")


def namespace(host: str) -> str:
    return f"wordloom-{os.getpid()}-{host}"


def ip(host: str, *arguments: str) -> None:
    subprocess.run(["ip", "-n", namespace(host), *arguments], check=True)


@contextmanager
def network() -> Iterator[None]:
    with ExitStack() as undo:
        for host in ["switch", *ADDRESSES]:
            subprocess.run(["ip", "netns", "add", namespace(host)], check=True)
            undo.callback(subprocess.run, ["ip", "netns", "delete", namespace(host)], check=False)
        ip("switch", "link", "add", "bridge0", "up", "type", "bridge")
        for host, address in ADDRESSES.items():
            ip("switch", "link", "add", host, "type", "veth", "peer", "name", "eth0", "netns", namespace(host))
            ip("switch", "link", "set", "dev", host, "master", "bridge0", "up")
            ip(host, "address", "add", f"{address}/24", "dev", "eth0")
            for device in ("lo", "eth0"):
                ip(host, "link", "set", device, "up")
        yield


class Cluster:
    def __init__(self, binary: Path, scratch: Path) -> None:
        self.binary, self.scratch, secret = binary.resolve(), scratch, secrets.token_hex()
        keys = ["AWS_ACCESS_KEY_ID=bench", f"AWS_SECRET_ACCESS_KEY={secret}"]
        of_minio = ["MINIO_ROOT_USER=bench", f"MINIO_ROOT_PASSWORD={secret}", "MINIO_UPDATE=off", "MINIO_BROWSER=off"]
        self.variables = [*keys, *of_minio, f"AWS_ENDPOINT_URL=http://{ADDRESSES['minio']}:9000", f"HOME={scratch}"]
        self.scheduler = f"{ADDRESSES['scheduler']}:50050"

    def on(self, host: str, *command: str | Path) -> list[str | Path]:
        return ["ip", "netns", "exec", namespace(host), "env", "-i", *self.variables, *command]

    @contextmanager
    def serving(self, host: str, ready: str, *command: str | Path) -> Iterator[None]:
        with (log := self.scratch / f"{host}.log").open("w") as file:
            server = subprocess.Popen(self.on(host, *command), stdout=file, stderr=file)
        try:
            while ready not in log.read_text():
                if server.poll() is not None:
                    sys.exit(f"{host} did not start:\n{log.read_text()}")
                time.sleep(0.1)
            yield
        finally:
            server.kill()
            server.wait()

    def drive(self, store: str, *arguments: str | Path) -> Run:
        return measure(*self.on("driver", self.binary, "--store", store, *arguments))

    def rows(self, store: str) -> list[str]:
        def digest(table: str) -> str:
            columns = self.drive(store, "sql", f"SELECT * FROM {table} LIMIT 1", "--format", "csv").output.split()[0]
            query = f"SELECT count(*), bit_xor(hash_of(concat_ws(' ', {columns}))) FROM {table}"
            return self.drive(store, "sql", query, "--format", "csv").output

        return [digest(table) for table in TABLES]


def cut_link(after: float) -> None:
    """Packets are dropped at the switch, so neither end is told."""
    time.sleep(after)
    ip("switch", "link", "set", "dev", "two", "nomaster")
    time.sleep(CUT_SECONDS)
    ip("switch", "link", "set", "dev", "two", "master", "bridge0")


def report(binary: Path, scratch: Path, count: int = 10_000) -> None:
    minio = shutil.which("minio")
    if not (minio and shutil.which("ip") and os.geteuid() == 0):
        print("\n`namespaces` needs root, iproute2 and minio on the PATH, so it is left out.")
        return
    own, file = Cluster(binary, scratch), made_up(scratch, 0, count)
    (scratch / "disk/bucket").mkdir(parents=True)
    with network(), ExitStack() as servers:
        servers.enter_context(own.serving("minio", "API:", minio, "server", scratch / "disk", "--address", ":9000"))
        role = ("cluster", "scheduler", "--bind", ADDRESSES["scheduler"])
        servers.enter_context(own.serving("scheduler", "listens on", own.binary, *role))
        for host in ("one", "two"):
            flags = ("--scheduler", own.scheduler, "--bind", ADDRESSES[host], "--cores", "1", "--memory", "3GB")
            servers.enter_context(own.serving(host, "works for", own.binary, "cluster", "executor", *flags))
        stores = [str(scratch / "local"), "s3://bucket/whole", "s3://bucket/cut"]
        for store in stores:
            own.drive(store, "import", file)
        runs = {"in one process": own.drive(stores[0], "graph")}
        whole = runs["on two executors"] = own.drive(stores[1], "graph", "--cluster", own.scheduler)
        (cutter := threading.Thread(target=cut_link, args=[whole.seconds / 3])).start()
        runs[f"with one's link cut for {CUT_SECONDS} s"] = own.drive(stores[2], "graph", "--cluster", own.scheduler)
        cutter.join()
        expected = own.rows(stores[0])
        for store in stores[1:]:
            require(own.rows(store) == expected, f"the rows of {store}")
        said = (scratch / "scheduler.log").read_text()
        require("is gone" in said, "the scheduler never missed the executor")
    show(f"{count:,} documents across five hosts, with the same rows", runs)
    print("The executor joined again." if said.count("joined") > 2 else "The executor did not join again.")
