"""The command line, from spawn to exit. bench/record.py has the commands that read a long record."""

import shlex
from collections import defaultdict

from rig import Api, Bench, Times, timed

from .workplace import Size

ROUNDS = 10
# In this order each leaves things as the first one found them.
LINES = [
    "status",
    "pending",
    "sessions",
    "devices",
    "check -- 'git status && npm test'",
    "check -- 'grep -rn TODO src'",
    "rule list",
    "rule add allow frob --name frob",
    "rule remove frob",
    "policy versions",
    "sessions grant all write --for 15m",
    "sessions revoke all",
    "pair --json",
    "mcp tools",
    "mcp wrap claude --yes",
    "mcp unwrap claude --yes",
    "uninstall claude --yes",
    "install claude --yes",
    "doctor",
]


def measure(bench: Bench, _api: Api, _size: Size) -> Times:
    times: Times = defaultdict(list)
    for line in LINES * ROUNDS:
        times[f"`sayso {line}`"].append(timed(bench.run, bench.sayso, *shlex.split(line)))
    return times


def service(bench: Bench) -> Times:
    """In a home that is not the account's own, the service is a detached process."""
    times: Times = defaultdict(list)
    for verb in ["start", "restart", "stop"] * 3:
        times[f"`sayso {verb}`"].append(timed(bench.run, bench.sayso, verb))
    return times
