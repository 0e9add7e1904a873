"""The HTTP API, on a connection that is open. bench/record.py has the routes that read a long record."""

from collections import defaultdict

from rig import Api, Bench, Times

from .workplace import Size

ROUNDS = 15
READS = ["status", "requests", "sessions", "devices", "servers", "policy", "policy/choices", "policy/versions"]


def measure(_bench: Bench, api: Api, _size: Size) -> Times:
    rule = {"outcome": "ask", "command": ["cargo test"]}
    request = api.call("GET", "requests")[0]["id"]
    writes = {
        "Trying a sample call": (
            "policy/sample",
            {"action": {"type": "shell", "command": "git status", "unsandboxed": False}},
        ),
        "What a draft rule would change": ("policy/impact", {"type": "add", "rule": rule}),
        "Saving a rule": ("policy", {"type": "add", "rule": rule}),
        "Removing it": ("policy", {"type": "remove", "old": rule}),
        "Judging an edited command": (f"requests/{request}/edit", {"command": "frobnicate --dry-run"}),
        "A mode for all sessions": ("controls", {"type": "mode", "mode": "safe"}),
        "Ending it": ("controls", {"type": "end-mode"}),
    }
    times: Times = defaultdict(list)
    for _ in range(ROUNDS):
        for path in READS:
            times[f"`GET /api/{path}`"].append(api.time(path))
        for name, (path, body) in writes.items():
            times[name].append(api.time(path, body))
        newest = api.call("GET", "policy/versions?limit=1")[0]["number"]
        times["A version's changes"].append(api.time(f"policy/versions/{newest}"))
    return times
