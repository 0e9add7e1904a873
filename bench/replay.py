#!/usr/bin/env python3
"""Times `sayso replay`, and shows its peak memory as one transcript grows.

The corpus is replayed as it is, and then as one session of Claude Code's with a result for each call, repeated.
"""

import json
import os
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from rig import Json, parser, recorded, table

RESULT = "A line of what the tool printed.\n" * 30


def write_transcript(path: Path, calls: list[Json], times: int) -> None:
    with path.open("w") as out:

        def row(kind: str, cwd: str, content: object) -> None:
            print(json.dumps({"type": kind, "sessionId": "one", "cwd": cwd, "message": {"content": content}}), file=out)

        task = None
        for repeat in range(times):
            for number, call in enumerate(calls):
                if task != (task := (call["session"], call["task"])):
                    row("user", call["cwd"], "Go on.")
                name, cwd = f"call-{repeat}-{number}", call["cwd"]
                row("assistant", cwd, [{"type": "tool_use", "id": name, "name": call["tool"], "input": call["input"]}])
                row("user", cwd, [{"type": "tool_result", "tool_use_id": name, "content": RESULT}])


def measure(label: str, sayso: Path, home: str, files: list[Path]) -> list[object]:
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
    return [label, f"{size:.0f}", f"{count:,}", f"{count / seconds:,.0f}", f"{count / busy:,.0f}", f"{peak:.0f}"]


def prepare(corpus: list[Path] | None, home: Path) -> dict[str, list[Path]]:
    files = list(recorded(corpus, Path("/home/dev")))
    inputs = {"The corpus": [home / f"{number}.jsonl" for number in range(len(files))]}
    for path, calls in zip(inputs["The corpus"], files, strict=True):
        path.write_text("".join(f"{json.dumps(call)}\n" for call in calls))
    for label, times in [("One transcript", 1), ("Ten times as long", 10)]:
        inputs[label] = [home / f"transcript-{times}.jsonl"]
        write_transcript(inputs[label][0], [call for calls in files for call in calls], times)
    return inputs


def main() -> None:
    options = parser(__doc__, corpus=True).parse_args()
    with tempfile.TemporaryDirectory() as home:
        # In another process, since a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1) as pool:
            inputs = pool.submit(prepare, options.corpus, Path(home)).result()
        rows = [measure(label, options.binaries / "sayso", home, files) for label, files in inputs.items()]
    table(["Replay", "MB", "Calls", "A second", "A CPU second", "Peak MB"], rows)


if __name__ == "__main__":
    main()
