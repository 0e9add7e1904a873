#!/usr/bin/env python3
"""Fills a record with a year of calls, and times History, Analytics and the hook on it.

    bench/record.py --corpus sessions-*.jsonl

The corpus is that of bench/hook.py. A sample of it goes through the hook as JSON, so verdicts, causes and lessons
are real. Those rows are then copied across working hours, projects and agents, with made-up answers. Every other
copy gets a word of its own, so that the text does not merely repeat. No command is run.
"""

import argparse
import http.client
import json
import random
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from hook import ROOT, Bench, Json, since, table

DAY, QUARTER = 86_400_000, 900_000
PROJECTS = ["storefront", "billing-api", "mobile", "infra", "docs", "data-pipeline"]
AGENTS = ["claude"] * 6 + ["codex"] * 3 + ["gemini"]
STATES = {"approved": 78, "answered-at-terminal": 9, "denied": 7, "expired": 4, "withdrawn": 2}
# The usual seconds to an answer.
CHANNELS = {"browser": 14, "terminal": 6, "telegram": 35}
RARE = "kubectl rollout undo deploy/needle"
CHANGE = {"type": "add", "rule": {"outcome": "ask", "command": ["git status"]}}
SEARCHES = ["git", "needle", "terraform+destroy", "git+status+git+status", "%E4%B8%AD%E6%96%87", "e"]
READS = [
    "record",
    *(f"record?outcome={outcome}" for outcome in ["allow", "ask", "deny"]),
    *(f"record?risk={risk}" for risk in ["read", "routine", "sensitive", "critical"]),
    *(f"record?state={state}" for state in ["pending", *STATES]),
    "record?session=session-3",
    "record?state=approved&risk=read",
    *(f"record?search={search}" for search in SEARCHES),
    "record?search=git&state=withdrawn&risk=critical",
    "record?search=git&outcome=allow&risk=critical",
    *(f"stats?period={period}" for period in ["day", "week", "month", "year", "all"]),
    "stats?period=all&agent=codex&project=/work/mobile",
    "suggestions",
    "digest",
    "policy/choices",
]


class Desk:
    def __init__(self, bench: Bench, pid: int) -> None:
        self.bench, self.pid = bench, pid
        self.address = json.loads(bench.run(bench.sayso, "status", "--json"))["url"].removeprefix("http://")

    def time(self, path: str, body: Json | None = None) -> float:
        token = (data(self.bench) / "terminal-token").read_text()
        headers = {"authorization": f"Bearer {token}", "content-type": "application/json"}
        with closing(http.client.HTTPConnection(self.address)) as connection:
            start = time.perf_counter_ns()
            connection.request("POST" if body else "GET", f"/api/{path}", body and json.dumps(body), headers)
            response = connection.getresponse()
            if response.status != 200:
                raise SystemExit(f"{path}: {response.read().decode()}")
            while response.read(1 << 16):
                pass
            return since(start)

    def megabytes(self) -> float:
        return int(self.bench.run("ps", "-o", "rss=", "-p", str(self.pid))) / 1024


def data(bench: Bench) -> Path:
    return bench.home / ".local/share/sayso"


@contextmanager
def serving(bench: Bench) -> Iterator[Desk]:
    with bench.serve() as daemon:
        try:
            yield Desk(bench, daemon.pid)
        finally:
            daemon.terminate()


def hook_times(bench: Bench, calls: list[Json]) -> list[float]:
    payloads = (
        bench.payload("PreToolUse", tool_name=call["tool"], tool_input=call["input"], tool_use_id=f"toolu_{number}")
        for number, call in enumerate(calls)
    )
    return [bench.time([bench.hook, "claude"], payload)[0] for payload in payloads]


def moments(count: int, days: int, rng: random.Random) -> list[int]:
    """Ten hours a day, and little at weekends."""
    today = int(time.time() * 1000) // DAY
    past = range(today - days, today)
    weights = [rng.uniform(0.4, 1.6) * (0.1 if (day + 3) % 7 >= 5 else 1) for day in past]
    return sorted(
        day * DAY + rng.randrange(DAY * 8 // 24, DAY * 18 // 24) for day in rng.choices(past, weights, k=count)
    )


def insert(database: sqlite3.Connection, name: str, row: Json) -> None:
    database.execute(f"INSERT INTO {name} ({','.join(row)}) VALUES ({','.join('?' * len(row))})", list(row.values()))


def answer(database: sqlite3.Connection, call: Json, rng: random.Random) -> None:
    state = rng.choices(list(STATES), list(STATES.values()))[0]
    channel = rng.choices(list(CHANNELS), [6, 3, 1])[0]
    created = call["judged_at"] + rng.randint(2, 9)
    waited = 600_000 if state == "expired" else min(int(rng.lognormvariate(0, 1) * CHANNELS[channel] * 1000), 590_000)
    device = channel if state in ("approved", "denied") else None
    times = {"created_at": created, "deadline": created + 600_000, "settled_at": created + waited}
    insert(database, "requests", {"id": call["id"], "digest": "0" * 64, "state": state, "device_id": device, **times})
    insert(database, "cards", {"request_id": call["id"], "card": json.dumps(call)})
    call["delivered_at"] = device and created + waited + rng.randint(1, 6)
    call["result"] = "ran" if state in ("approved", "answered-at-terminal") else None


def fill(database: sqlite3.Connection, count: int, days: int, rng: random.Random) -> None:
    database.executescript("PRAGMA synchronous = OFF; PRAGMA cache_size = -1000000")
    database.row_factory = sqlite3.Row
    models = [dict(row) for row in database.execute("SELECT * FROM record")]
    lessons = {row["id"]: dict(row) for row in database.execute("SELECT * FROM lessons")}
    database.executescript("DELETE FROM lessons; DELETE FROM record")
    for kind in CHANNELS:
        device = {"id": kind, "name": kind, "kind": kind, "token_hash": kind}
        insert(database, "devices", device | {"created_at": 0, "last_seen_at": 0, "revoked_at": 0})
    for seq, at in enumerate(moments(count, days, rng)):
        # Three sessions at a time.
        model, session = rng.choice(models), seq // 900 * 3 + rng.randrange(3)
        folder = f"/work/{PROJECTS[session * session % 11 % len(PROJECTS)]}"
        call = model | {"id": f"{rng.getrandbits(64):016x}", "seq": seq, "judged_at": at, "result": "ran"}
        call |= {"session": f"session-{session}", "agent": AGENTS[session * 7 % 10], "project": folder, "cwd": folder}
        call["subject"] += f" {rng.getrandbits(28):07x}" if seq % 2 else ""
        if seq % (count // 5) == 7:
            call["subject"] = RARE
        if call["outcome"] == "ask":
            answer(database, call, rng)
        if model["id"] in lessons:
            insert(database, "lessons", lessons[model["id"]] | {"id": call["id"], "judged_at": at})
        insert(database, "record", call)
    database.execute(f"INSERT OR REPLACE INTO stale_quarters SELECT DISTINCT judged_at / {QUARTER}, 0 FROM record")
    database.commit()


def await_sums(file: Path) -> None:
    with closing(sqlite3.connect(file)) as database:
        behind = "SELECT 1 FROM stale_quarters WHERE quarter < ? AND changed_at = 0"
        while database.execute(behind, [time.time() * 1000 // QUARTER]).fetchall():
            time.sleep(1)


def measure(bench: Bench, calls: list[Json], arguments: argparse.Namespace, rng: random.Random) -> None:
    file, hooks = data(bench) / "desk.db", {}
    with serving(bench) as desk:
        idle = desk.megabytes()
        hook_times(bench, calls)
        hooks["Small record"] = hook_times(bench, calls[:500])
    with closing(sqlite3.connect(file)) as database:
        fill(database, arguments.entries, arguments.days, rng)
    with serving(bench):
        start = time.perf_counter_ns()
        hooks["While the record is summed up"] = hook_times(bench, calls[:500])
        await_sums(file)
    print(f"Summed up and indexed in {since(start) / 1000:.0f} s. The file has {file.stat().st_size / 1e6:.0f} MB.")
    with serving(bench) as desk:
        print(f"Memory at the start: {idle:.1f} MB with no record, {desk.megabytes():.1f} MB with it.")
        hooks["Full record"] = hook_times(bench, calls[:500])
        table("The hook", hooks)
        bench.run(bench.sayso, "away", "1h")
        times = {path: [desk.time(path) for _ in range(arguments.rounds)] for path in READS}
        times["policy/impact"] = [desk.time("policy/impact", CHANGE) for _ in range(arguments.rounds)]
        table("Route", times)
        seconds = desk.time("record/export?format=csv") / 1000
        print(f"\nExported in {seconds:.0f} s, with {desk.megabytes():.1f} MB of memory at the end.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--corpus", type=Path, nargs="+", required=True)
    parser.add_argument("--binaries", type=Path, default=ROOT / "target/release")
    parser.add_argument("--entries", type=int, default=1_000_000)
    parser.add_argument("--days", type=int, default=365)
    parser.add_argument("--sample", type=int, default=5000, help="how many calls of the corpus to copy from")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--home", type=Path, help="a new folder to keep the record in, for a look at it")
    arguments, rng = parser.parse_args(), random.Random(1)
    with tempfile.TemporaryDirectory() as temporary:
        home = (arguments.home or Path(temporary)).resolve()
        home.mkdir(exist_ok=True)
        lines = [line for path in sorted(arguments.corpus) for line in path.read_text().split("\n") if line]
        sample = rng.sample(lines, min(len(lines), arguments.sample))
        bench = Bench(arguments.binaries.resolve(), home)
        bench.fill(files=0, rules=4)
        measure(bench, [json.loads(line.replace("/home/dev", str(home))) for line in sample], arguments, rng)


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        raise SystemExit(error.stderr) from error
