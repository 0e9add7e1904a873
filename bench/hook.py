#!/usr/bin/env python3
"""Times Sayso's hook beside its peers on recorded agent commands, and counts how often each asks.

Each time is one whole process, from spawn to exit. For every command all hooks run once, in a fresh random order, so
that the machine's noise falls on all of them alike. The peers are `rippy` and `longline`, where they are on the PATH.
"""

import random
import shutil
from collections import defaultdict
from pathlib import Path

from rig import Bench, Json, parser, percentile, recorded, table, throw_away

PEERS = {"rippy": ["--mode", "claude"], "longline": []}
WARM_UP = 20


def sample(corpus: list[Path] | None, count: int, home: Path, rng: random.Random) -> list[Json]:
    """An equal number of shell calls from each file. A count of 0 takes all."""
    files = [[call for call in calls if call["tool"] == "Bash"] for calls in recorded(corpus, home)]
    calls = []
    for shell in files:
        calls += rng.sample(shell, min(len(shell), count // len(files))) if count else shell
    rng.shuffle(calls)
    return calls


def verdicts(title: str, bench: Bench, calls: list[Json], rng: random.Random) -> None:
    peers = {name: [found, *flags] for name, flags in PEERS.items() if (found := shutil.which(name))}
    hooks = {"sayso-hook": [bench.hook, "claude"], "installed command line": bench.installed("PreToolUse"), **peers}
    times, asks = defaultdict(list), defaultdict(int)
    for index, call in enumerate(calls[:WARM_UP] + calls):
        payload = bench.call("Bash", call["input"], session_id=call["session"], cwd=call["cwd"])
        for name in rng.sample(list(hooks), len(hooks)):
            took, allowed = bench.time(payload, hooks[name])
            if index >= WARM_UP:
                times[name].append(took)
                asks[name] += not allowed
    p50, p99 = ({name: percentile(times[name], share) for name in hooks} for share in (0.5, 0.99))
    rows = ([name, p50[name], p99[name], f"{asks[name] / len(calls):.1%}"] for name in hooks)
    table([f"{len(calls)} shell commands, {title}", "p50 ms", "p99 ms", "Asks"], rows)
    for name in peers:
        shares = [each["sayso-hook"] / each[name] for each in (p50, p99)]
        print(f"sayso-hook takes {shares[0]:.2f}x the p50 and {shares[1]:.2f}x the p99 of {name}")


def main() -> None:
    arguments = parser(__doc__, corpus=True)
    arguments.add_argument("-n", type=int, default=2400, help="commands in the sample; 0 for all")
    arguments.add_argument("--seed", type=int, default=1)
    options = arguments.parse_args()
    for title, files, rules in [("an empty repository", 0, 0), ("100,000 files and 1,000 rules", 100_000, 1000)]:
        rng = random.Random(options.seed)
        with throw_away(options.binaries) as bench:
            bench.add_files(files)
            bench.write_policy(rules)
            bench.run(bench.sayso, "install", "claude", "--yes")
            with bench.serving():
                verdicts(title, bench, sample(options.corpus, options.n, bench.home, rng), rng)


if __name__ == "__main__":
    main()
