#!/usr/bin/env python3
"""Times an allowed MCP call through Sayso's relay, beside two bridges that judge nothing.

The call echoes its argument. In each round it takes every path once, in a fresh random order, so that the
machine's noise falls on all of them alike. What a path adds is its time less that of the direct call: over
HTTP if the path has an HTTP leg, else over stdio.

The peers are `mcp-proxy` and `supergateway`, where they are on the PATH. The second listens on every interface, so on
Linux bench/all.py runs this in a network of its own.
"""

import contextlib
import json
import os
import random
import shlex
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from rig import ROOT, Bench, Connection, Json, mebibytes, now, parser, percentile, since, table, throw_away

SERVER = [sys.executable, str(ROOT / "bench/mcp_server.py")]
VERSION = "2025-11-25"
WARM_UP = 200
Exchange = Callable[[bytes, bool], bytes]


class Route:
    """One way from the client to the server."""

    def __init__(self, exchange: Exchange, between: subprocess.Popen[bytes] | None) -> None:
        self.exchange, self.between, self.calls = exchange, between, 0
        client = {"name": "bench", "version": "1"}
        self.request("initialize", {"protocolVersion": VERSION, "capabilities": {}, "clientInfo": client})
        exchange(b'{"jsonrpc":"2.0","method":"notifications/initialized"}', False)
        self.request("tools/list", {})

    def request(self, method: str, params: Json) -> tuple[float, Json]:
        self.calls += 1
        message = json.dumps({"jsonrpc": "2.0", "id": self.calls, "method": method, "params": params}).encode()
        start = now()
        reply = self.exchange(message, True)
        return since(start), json.loads(reply[reply.index(b"{") :])["result"]

    def echo(self, sent: int, returned: int) -> float:
        arguments = {"text": "x" * sent, "times": returned // sent}
        took, result = self.request("tools/call", {"name": "echo", "arguments": arguments})
        assert len(result["content"][0]["text"]) == returned, str(result)[:500]
        return took

    def memory(self) -> str:
        """In MiB: resident now, and on Linux the most so far."""
        if not self.between:
            return ""
        resident = mebibytes(self.between.pid)
        status = Path(f"/proc/{self.between.pid}/status")
        if not status.exists():
            return f"{resident:.1f}"
        return f"{resident:.1f} ({int(status.read_text().split('VmHWM:')[1].split()[0]) / 1024:.1f})"


def over_stdio(process: subprocess.Popen[bytes]) -> Exchange:
    def exchange(message: bytes, is_request: bool) -> bytes:
        process.stdin.write(message + b"\n")
        process.stdin.flush()
        return process.stdout.readline() if is_request else b""

    return exchange


def over_http(port: int, token: str = "") -> Exchange:
    for _ in range(600):
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            break
        time.sleep(0.1)
    connection = Connection("127.0.0.1", port, timeout=120)
    headers = {"content-type": "application/json", "accept": "application/json, text/event-stream"}
    headers |= {"mcp-protocol-version": VERSION, "authorization": f"Bearer {token}"}

    def exchange(message: bytes, _is_request: bool) -> bytes:
        connection.request("POST", "/mcp", message, headers)
        response = connection.getresponse()
        if session := response.getheader("mcp-session-id"):
            headers["mcp-session-id"] = session
        return response.read()

    return exchange


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def open_paths(bench: Bench, cleanup: contextlib.ExitStack) -> dict[str, Route]:
    def start(*argv: object) -> subprocess.Popen[bytes]:
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        env = bench.env | {"PATH": os.environ["PATH"]}
        process = subprocess.Popen(map(str, argv), env=env, bufsize=1 << 16, start_new_session=True, **streams)
        cleanup.callback(os.killpg, process.pid, signal.SIGTERM)
        return process

    def stdio(*argv: object) -> Route:
        process = start(*argv)
        return Route(over_stdio(process), process)

    def listening(argv: Callable[[int], list[object]]) -> Route:
        port = free_port()
        process = start(*argv(port))
        return Route(over_http(port, token), process)

    token, token_file, port = "token-of-the-benchmark", bench.home / "token", free_port()
    token_file.write_text(token)
    start(*SERVER, port)
    url, relay = f"http://127.0.0.1:{port}/mcp", [bench.sayso, "mcp", "--name", "bench"]
    endpoint = [*relay, "--token-file", token_file, "--listen"]
    paths = {
        "direct, stdio": Route(over_stdio(start(*SERVER)), None),
        "direct, HTTP": Route(over_http(port), None),
        "sayso, stdio to stdio": stdio(*relay, "--", *SERVER),
        "sayso, stdio to HTTP": stdio(*relay, "--url", url),
        "sayso, HTTP to stdio": listening(lambda port: [*endpoint, f"127.0.0.1:{port}", "--", *SERVER]),
        "sayso, HTTP to HTTP": listening(lambda port: [*endpoint, f"127.0.0.1:{port}", "--url", url]),
    }
    if found := shutil.which("mcp-proxy"):
        proxy = [found, "--log-level", "ERROR"]
        paths["mcp-proxy, stdio to HTTP"] = stdio(*proxy, "--transport", "streamablehttp", url)
        paths["mcp-proxy, HTTP to stdio"] = listening(lambda port: [*proxy, "--port", port, "--", *SERVER])
    if found := shutil.which("supergateway"):
        gateway = [found, "--logLevel", "none"]
        serving = [*gateway, "--stdio", shlex.join(SERVER), "--outputTransport", "streamableHttp", "--stateful"]
        paths["supergateway, stdio to HTTP"] = stdio(*gateway, "--streamableHttp", url)
        paths["supergateway, HTTP to stdio"] = listening(lambda port: [*serving, "--port", port])
    return paths


def measure(title: str, paths: dict[str, Route], sizes: tuple[int, int], rounds: int, rng: random.Random) -> int:
    """Returns how many calls went through Sayso."""
    times, warm_up = defaultdict(list), min(WARM_UP, rounds // 5)
    for _ in range(warm_up + rounds):
        for name in rng.sample(list(paths), len(paths)):
            times[name].append(paths[name].echo(*sizes))
    p50, p99 = ({name: percentile(times[name][warm_up:], share) for name in paths} for share in (0.5, 0.99))
    added = {name: p50[name] - p50["direct, HTTP" if "HTTP" in name else "direct, stdio"] for name in paths}
    rows = ([name, p50[name], p99[name], added[name], path.memory()] for name, path in paths.items())
    table([f"{title}, {rounds} calls", "p50 ms", "p99 ms", "Added p50 ms", "MiB (most)"], rows)
    ours = [name for name in paths if name.startswith("sayso")]
    if peers := [name for name in paths if not name.startswith(("sayso", "direct"))]:
        fastest = min(peers, key=added.get)
        shares = ", ".join(f"{added[name] / added[fastest]:.2f}x ({name.split(', ')[1]})" for name in ours)
        print(f"\nOf what the fastest peer adds ({fastest}), Sayso adds {shares}")
    return len(ours) * (warm_up + rounds)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("-n", type=int, default=2000, help="small calls on each path")
    arguments.add_argument("--seed", type=int, default=1)
    options = arguments.parse_args()

    rng = random.Random(options.seed)
    with throw_away(options.binaries) as bench, contextlib.ExitStack() as cleanup:
        bench.write_policy(0, '[[rule]]\noutcome = "allow"\ntool = "echo"\n')
        cleanup.enter_context(bench.serving())
        paths = open_paths(bench, cleanup)
        calls = measure("100 bytes each way", paths, (100, 100), options.n, rng)
        calls += measure("10 kB each way", paths, (10_000, 10_000), options.n // 4, rng)
        calls += measure("100 kB each way", paths, (100_000, 100_000), options.n // 10, rng)
        calls += measure("A 10 MB result", paths, (100, 10_000_000), 5, rng)
        ran = "SELECT COUNT(*) FROM record WHERE result = 'ran'"
        bench.run(bench.sayso, "log", "--limit", "1")
        with contextlib.closing(sqlite3.connect(bench.data / "desk.db")) as record:
            print(f"\nThe record has {record.execute(ran).fetchone()[0]} of Sayso's {calls} calls with their results")


if __name__ == "__main__":
    main()
