#!/usr/bin/env python3
"""Times `sayso replay`, and shows its peak memory as one transcript grows.

    bench/replay.py sessions-*.jsonl

A corpus has one call a line: {"session", "task", "cwd", "tool", "input"}. It is replayed as it is, and then as one
session of Claude Code's with a result for each call, repeated. Nothing here runs its commands.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RESULT = "A line of what the tool printed.\n" * 30


def calls(files: list[Path]) -> Iterator[dict]:
    for file in files:
        with file.open() as lines:
            yield from map(json.loads, lines)


def write_transcript(path: Path, files: list[Path], times: int) -> None:
    with path.open("w") as out:

        def row(kind: str, cwd: str, content: object) -> None:
            print(json.dumps({"type": kind, "sessionId": "one", "cwd": cwd, "message": {"content": content}}), file=out)

        task = None
        for repeat in range(times):
            for number, call in enumerate(calls(files)):
                if task != (task := (call["session"], call["task"])):
                    row("user", call["cwd"], "Go on.")
                name, cwd = f"call-{repeat}-{number}", call["cwd"]
                arguments = {"url": "https://example.com/", **call["input"]}
                row("assistant", cwd, [{"type": "tool_use", "id": name, "name": call["tool"], "input": arguments}])
                row("user", cwd, [{"type": "tool_result", "tool_use_id": name, "content": RESULT}])


def measure(label: str, sayso: Path, home: str, files: list[Path]) -> None:
    started = time.perf_counter()
    command = [sayso, "replay", "--json", *files]
    with subprocess.Popen(command, env={"HOME": home}, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
        assert child.stdout
        report = child.stdout.read()
        _, _, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - started
    count = json.loads(report.splitlines()[-1])["calls"]
    size = sum(file.stat().st_size for file in files) / 1e6
    peak = usage.ru_maxrss / (1e6 if os.uname().sysname == "Darwin" else 1e3)
    busy = usage.ru_utime + usage.ru_stime
    print(f"{label:16}{size:8.0f}{count:10,}{count / seconds:10,.0f}{count / busy:16,.0f}{peak:10.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", nargs="+", type=Path)
    parser.add_argument("--sayso", type=Path, default=ROOT / "target/release/sayso")
    options = parser.parse_args()
    print(f"{'':16}{'MB':>8}{'calls':>10}{'a second':>10}{'a CPU second':>16}{'peak MB':>10}")
    with tempfile.TemporaryDirectory() as home:
        measure("corpus", options.sayso, home, options.corpus)
        transcript = Path(home, "transcript.jsonl")
        for times in (1, 10):
            write_transcript(transcript, options.corpus, times)
            measure(f"transcript x{times}", options.sayso, home, [transcript])


if __name__ == "__main__":
    main()
