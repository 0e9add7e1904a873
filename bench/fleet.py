#!/usr/bin/env python3
"""Loads shared desks with many gates and pending requests, and times an answer's way to its gate.

    bench/fleet.py --database postgres://USER@HOST/EMPTY_DATABASE

The gates here speak the real link, but judge nothing. One real gate with a real hook waits among them, and gives the
whole time from an answer to the hook's exit. With PostgreSQL there are two desks, and half of the answers cross.
"""

# ruff: noqa: ASYNC220, ASYNC221 (processes are started between measurements)

import argparse
import asyncio
import http.client
import json
import os
import random
import resource
import secrets
import struct
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
Json = dict[str, Any]


class Desk:
    def __init__(self, sayso: Path, database: str, home: str) -> None:
        argv = [sayso, "desk", "--database", database, "--listen", "127.0.0.1:0"]
        self.process = subprocess.Popen(argv, env={"HOME": home}, stdout=subprocess.PIPE, text=True)
        self.url = self.process.stdout.readline().split()[-1]
        self.port = int(self.url.rsplit(":", 1)[1])
        self.connection = http.client.HTTPConnection("127.0.0.1", self.port)

    def call(self, method: str, path: str, token: str = "", body: Json | None = None) -> Any:
        headers = {"authorization": f"Bearer {token}", "content-type": "application/json"}
        self.connection.request(method, f"/api/{path}", body and json.dumps(body).encode(), headers)
        response = self.connection.getresponse()
        answer = json.load(response)
        if response.status != 200:
            raise RuntimeError(f"{method} {path}: {answer}")
        return answer

    def mebibytes(self) -> int:
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.process.pid)])) // 1024

    def metric(self, name: str) -> int:
        self.connection.request("GET", "/metrics")
        lines = self.connection.getresponse().read().decode().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(f"sayso_{name} "))


class Gate:
    """One link. It keeps when each decision came."""

    def __init__(self, desk: Desk, token: str) -> None:
        self.desk, self.token = desk, token
        self.decided: dict[str, asyncio.Future[float]] = {}

    async def link(self) -> None:
        self.reader, self.writer = await asyncio.open_connection("127.0.0.1", self.desk.port)
        self.writer.write(
            f"GET /api/link HTTP/1.1\r\nhost: 127.0.0.1\r\nauthorization: Bearer {self.token}\r\n"
            "connection: upgrade\r\nupgrade: websocket\r\nsec-websocket-version: 13\r\n"
            "sec-websocket-key: AAAAAAAAAAAAAAAAAAAAAA==\r\nsec-websocket-protocol: sayso-link-1\r\n\r\n".encode()
        )
        if b" 101 " not in (head := await self.reader.readuntil(b"\r\n\r\n")):
            raise RuntimeError(head.decode())
        self.send({"type": "hello", "held": []})
        self.send({"type": "sessions", "sessions": []})
        self.tasks = [asyncio.create_task(work) for work in (self.listen(), self.ping())]

    def send(self, message: Json) -> None:
        text = json.dumps(message).encode()
        length = bytes([0x80 | len(text)]) if len(text) < 126 else struct.pack(">BH", 0xFE, len(text))
        self.writer.write(b"\x81" + length + bytes(4) + text)

    def ask(self, card: Json) -> Json:
        now = int(time.time() * 1000)
        ask = {"id": secrets.token_hex(8), "digest": secrets.token_hex(32), "card": card}
        self.decided[ask["id"]] = asyncio.get_running_loop().create_future()
        self.send({"type": "ask", "created_at": now, "deadline": now + 3_600_000, **ask})
        return ask

    async def ping(self) -> None:
        await asyncio.sleep(random.uniform(0, 10))
        while True:
            self.writer.write(b"\x89\x80" + bytes(4))
            await asyncio.sleep(10)

    async def listen(self) -> None:
        while True:
            kind, length = await self.reader.readexactly(2)
            if length > 125:
                length = int.from_bytes(await self.reader.readexactly(2 if length == 126 else 8))
            text = await self.reader.readexactly(length)
            message = json.loads(text) if kind == 0x81 else {}
            # Two desks may both pass a decision on.
            if message.get("type") == "decision" and not self.decided[message["id"]].done():
                self.decided[message["id"]].set_result(time.perf_counter())


def report(name: str, seconds: list[float]) -> None:
    p50, p99 = (sorted(seconds)[int(len(seconds) * share)] * 1000 for share in (0.5, 0.99))
    print(f"{name:<44} p50 {p50:7.1f} ms   p99 {p99:7.1f} ms   ({len(seconds)})")


async def until(desks: list[Desk], metric: str, wanted: int) -> None:
    while any(desk.metric(metric) < wanted for desk in desks):
        await asyncio.sleep(0.05)


async def run(
    options: argparse.Namespace, home: str, desks: list[Desk], processes: list[subprocess.Popen[Any]]
) -> None:
    sayso, env = options.binaries / "sayso", {"HOME": home}

    def invite(role: str, name: str) -> str:
        argv = [sayso, "desk", "invite", "--database", options.database, "--as", role, "--name", name]
        return subprocess.check_output(argv, env=env, text=True).strip()

    def memory(when: str) -> None:
        print(f"{'Resident memory ' + when:<44} " + ", ".join(f"{desk.mebibytes()} MiB" for desk in desks))

    admin = desks[0].call("POST", "join", body={"code": invite("admin", "admin"), "name": "bench"})["token"]
    subprocess.run([sayso, "join", desks[0].url, invite("gate", "real")], env=env, check=True, capture_output=True)
    processes.append(subprocess.Popen([sayso, "serve"], env=env, stdout=subprocess.PIPE))
    processes[-1].stdout.readline()
    screen = desks[-1]

    async def hook_asks() -> tuple[subprocess.Popen[bytes], Json]:
        call = {"hook_event_name": "PreToolUse", "session_id": "bench", "cwd": home, "tool_name": "Bash"}
        argv = [options.binaries / "sayso-hook", "claude"]
        waiting = screen.metric("pending_requests")
        hook = subprocess.Popen(argv, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        hook.stdin.write(json.dumps({**call, "tool_input": {"command": "git push origin work"}}).encode())
        hook.stdin.close()
        await until(desks, "pending_requests", waiting + 1)
        await asyncio.sleep(0.05)
        newest = await asyncio.to_thread(screen.call, "GET", "record?limit=1", admin)
        while not newest or (newest[0]["standing"] or {}).get("state") != "pending":
            await asyncio.sleep(0.05)
            newest = screen.call("GET", "record?limit=1", admin)
        return hook, screen.call("GET", f"requests/{newest[0]['id']}", admin)

    def approve(desk: Desk, ask: Json) -> None:
        desk.call("POST", f"requests/{ask['id']}/decision", admin, {"digest": ask["digest"], "answer": "approve"})

    hook, sample = await hook_asks()
    approve(screen, sample)
    hook.wait()
    memory("of each desk, idle")

    gates = []
    for number in range(options.gates):
        code = desks[0].call("POST", "space/invitations", admin, {"name": f"gate{number}"})["code"]["code"]
        token = desks[0].call("POST", "join", body={"code": code, "name": "bench"})["token"]
        gates.append(Gate(desks[number % len(desks)], token))
    start = time.perf_counter()
    for first in range(0, len(gates), 100):
        await asyncio.gather(*(gate.link() for gate in gates[first : first + 100]))
    print(f"{f'{len(gates)} gates linked in':<44} {time.perf_counter() - start:.1f} s")
    await asyncio.sleep(3)
    memory("with them")

    start = time.perf_counter()
    asks = [(gate, gate.ask(sample["card"])) for gate in (gates[n % len(gates)] for n in range(options.pending))]
    await until(desks, "pending_requests", options.pending)
    print(f"{f'{options.pending} requests known to every desk in':<44} {time.perf_counter() - start:.1f} s")
    memory("with those too")

    times: dict[bool, list[float]] = {True: [], False: []}
    for gate, ask in random.sample(asks, min(options.answers, len(asks))):
        desk, start = random.choice(desks), time.perf_counter()
        await asyncio.to_thread(approve, desk, ask)
        times[desk is gate.desk].append(await gate.decided[ask["id"]] - start)
        gate.ask(sample["card"])
        await asyncio.sleep(0.01)
    for is_same, name in ((True, "Answer to gate, at its own desk"), (False, "Answer to gate, from the other desk")):
        if times[is_same]:
            report(name, times[is_same])

    whole = []
    for _ in range(30):
        hook, request = await hook_asks()
        start = time.perf_counter()
        approve(screen, request)
        hook.wait()
        whole.append(time.perf_counter() - start)
    report("Answer to a real hook's exit", whole)
    memory("at the end")
    print(f"Load average: {os.getloadavg()[0]:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--database", required=True, help="an empty one, since this fills it")
    parser.add_argument("--binaries", type=lambda path: Path(path).resolve(), default=ROOT / "target/release")
    parser.add_argument("--gates", type=int, default=1000)
    parser.add_argument("--pending", type=int, default=5000)
    parser.add_argument("--answers", type=int, default=1000)
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_NOFILE, (options.gates + 256, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    with tempfile.TemporaryDirectory() as home:
        count = 1 if options.database.startswith("sqlite") else 2
        desks = [Desk(options.binaries / "sayso", options.database, home) for _ in range(count)]
        processes = [desk.process for desk in desks]
        try:
            asyncio.run(run(options, home, desks, processes))
        finally:
            for process in reversed(processes):
                process.terminate()
                process.wait()


if __name__ == "__main__":
    main()
