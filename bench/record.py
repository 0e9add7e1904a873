#!/usr/bin/env python3
"""Fills a record with a year of calls, and times History, Analytics and the hook on it.

A sample of the corpus goes through the hook, so verdicts, causes and lessons are real. Those rows are then copied
across working hours, projects and agents, with made-up answers. Every other copy gets a word of its own, so that the
text does not merely repeat.
"""

import json
import random
import shlex
import sqlite3
import time
from contextlib import closing
from pathlib import Path

from rig import Bench, Json, Times, mebibytes, now, parser, recorded, side_by_side, since, throw_away, timed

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
COMMANDS = ["log", "log --limit 1000", "stats", "suggest"]
DAYS, SAMPLE, ROUNDS = 365, 5000, 5


def hook_times(bench: Bench, calls: list[Json]) -> list[float]:
    return [bench.time(bench.call(call["tool"], call["input"]))[0] for call in calls]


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


def measure(bench: Bench, corpus: list[Path] | None, entries: int) -> Times:
    rng, file = random.Random(1), bench.data / "desk.db"
    calls = [call for calls in recorded(corpus, bench.home) for call in calls]
    calls = rng.sample(calls, min(len(calls), SAMPLE))
    bench.write_policy(4)
    with bench.serving():
        hook_times(bench, calls)
        times = {"The hook, before the record is filled": hook_times(bench, calls[:500])}
    with closing(sqlite3.connect(file)) as database:
        fill(database, entries, DAYS, rng)
    with bench.serving():
        start = now()
        times["The hook, while it is summed up"] = hook_times(bench, calls[:500])
        await_sums(file)
    print(f"\n{entries:,} calls take {file.stat().st_size / 1e6:.0f} MB. Indexed in {since(start) / 1000:.0f} s.")
    with bench.serving() as api:
        times["The hook, afterwards"] = hook_times(bench, calls[:500])
        bench.run(bench.sayso, "away", "1h")
        times |= {f"`{path}`": [api.time(path) for _ in range(ROUNDS)] for path in READS}
        times["`policy/impact`"] = [api.time("policy/impact", CHANGE) for _ in range(ROUNDS)]
        for line in COMMANDS:
            times[f"`sayso {line}`"] = [timed(bench.run, bench.sayso, *shlex.split(line)) for _ in range(ROUNDS)]
        times["`record/export`"] = [api.time("record/export?format=csv")]
        print(f"The daemon is resident in {mebibytes(bench.daemon.pid):.0f} MiB at the end.")
    return times


def main() -> None:
    arguments = parser(__doc__, corpus=True)
    arguments.add_argument("--entries", type=int, default=100_000, help="the usual size")
    options, sizes = arguments.parse_args(), []
    for entries in (options.entries, 10 * options.entries):
        with throw_away(options.binaries) as bench:
            sizes.append(measure(bench, options.corpus, entries))
    side_by_side("The record", *sizes)


if __name__ == "__main__":
    main()
