#!/usr/bin/env python3
"""Loads shared desks with many gates and pending requests, and times an answer's way to its gate.

The gates here speak the real link, but judge nothing. One real gate with a real hook waits among them, and gives the
whole time from an answer to the hook's exit. With PostgreSQL there are two desks, and half of the answers cross.
"""

# ruff: noqa: ASYNC220, ASYNC221 (processes are started between measurements)

import argparse
import asyncio
import json
import random
import resource
import secrets
import struct
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

from rig import Api, Json, Times, mebibytes, now, parser, since, spread


class Desk:
    def __init__(self, sayso: Path, database: str, home: str) -> None:
        argv = [sayso, "desk", "--database", database, "--listen", "127.0.0.1:0"]
        self.process = subprocess.Popen(argv, env={"HOME": home}, stdout=subprocess.PIPE, text=True)
        self.url = self.process.stdout.readline().split()[-1]
        self.port = int(self.url.rsplit(":", 1)[1])
        self.api = Api(self.url)

    def call(self, method: str, path: str, token: str = "", body: Json | None = None) -> Any:
        self.api.token = token
        return self.api.call(method, path, body)

    def metric(self, name: str) -> int:
        self.api.connection.request("GET", "/metrics")
        lines = self.api.response().read().decode().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(f"sayso_{name} "))


class Gate:
    """One link. It keeps when each decision came."""

    def __init__(self, desk: Desk, token: str) -> None:
        self.desk, self.token = desk, token
        self.decided: dict[str, asyncio.Future[int]] = {}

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
        created = int(time.time() * 1000)
        ask = {"id": secrets.token_hex(8), "digest": secrets.token_hex(32), "card": card}
        self.decided[ask["id"]] = asyncio.get_running_loop().create_future()
        self.send({"type": "ask", "created_at": created, "deadline": created + 3_600_000, **ask})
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
                self.decided[message["id"]].set_result(now())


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
        print(f"Resident memory {when}:", ", ".join(f"{mebibytes(desk.process.pid):.0f} MiB" for desk in desks))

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
    start = now()
    for first in range(0, len(gates), 100):
        await asyncio.gather(*(gate.link() for gate in gates[first : first + 100]))
    print(f"{len(gates)} gates linked in {since(start) / 1000:.1f} s")
    await asyncio.sleep(3)
    memory("with them")

    start = now()
    asks = [(gate, gate.ask(sample["card"])) for gate in (gates[n % len(gates)] for n in range(options.pending))]
    await until(desks, "pending_requests", options.pending)
    print(f"{options.pending} requests known to every desk in {since(start) / 1000:.1f} s")
    memory("with those too")

    times: Times = defaultdict(list)
    for gate, ask in random.sample(asks, min(options.answers, len(asks))):
        desk, start = random.choice(desks), now()
        await asyncio.to_thread(approve, desk, ask)
        name = "To its gate, at the same desk" if desk is gate.desk else "To its gate, from the other desk"
        times[name].append((await gate.decided[ask["id"]] - start) / 1e6)
        gate.ask(sample["card"])
        await asyncio.sleep(0.01)

    for _ in range(30):
        hook, request = await hook_asks()
        start = now()
        approve(screen, request)
        hook.wait()
        times["To a real hook's exit"].append(since(start))
    memory("at the end")
    spread(f"From an answer, with {options.gates} gates", times)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--database", required=True, metavar="URL", help="an empty one, since this fills it")
    arguments.add_argument("--gates", type=int, default=1000)
    arguments.add_argument("--pending", type=int, default=5000)
    arguments.add_argument("--answers", type=int, default=1000)
    options = arguments.parse_args()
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
