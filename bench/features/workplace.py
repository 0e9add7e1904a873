"""A developer's machine after some months, at a chosen multiple of the usual size."""

import json
from dataclasses import dataclass

from rig import Api, Bench, Hook, Json

LINE = "let value = compute(input);\n"
RULES = '[[rule]]\noutcome = "allow"\ntool = "echo"\n'


@dataclass
class Size:
    """The usual ones, each to be multiplied."""

    files: int = 10_000
    rules: int = 100
    sessions: int = 10
    waiting: int = 10
    calls: int = 500
    lines: int = 400
    steps: int = 10
    patched_files: int = 5
    transcript_lines: int = 1000
    servers: int = 5

    def times(self, factor: int) -> "Size":
        return Size(**{name: value * factor for name, value in vars(self).items()})


def fill(bench: Bench, size: Size) -> None:
    scripts = {"test": "vitest run", **{f"step{n}": f"tsc -p part{n}" for n in range(size.steps)}}
    (bench.project / "package.json").write_text(json.dumps({"scripts": scripts}))
    (bench.project / "Makefile").write_text("".join(f"step{n}:\n\tcargo test -p p{n}\n" for n in range(size.steps)))
    (bench.project / ".gitignore").write_text("node_modules\n.env\n")
    bench.add_files(size.files)
    (bench.project / ".env").write_text("DEBUG=1\n")
    for number in range(size.files // 10):
        for top in (bench.project / "node_modules", bench.project / "drafts"):
            (folder := top / f"p{number // 20}").mkdir(parents=True, exist_ok=True)
            (folder / f"f{number}.js").write_text(LINE)
    (bench.home / "long.rs").write_text("".join(f"// {n}\n{LINE}" for n in range(size.lines // 2)))
    bench.write_policy(size.rules, RULES)

    def row(kind: str, block: Json) -> str:
        return json.dumps({"type": kind, "sessionId": "bench", "message": {"role": kind, "content": [block]}}) + "\n"

    step = row("assistant", {"type": "text", "text": "Next I will look at the tests."})
    step += row("user", {"type": "tool_result", "tool_use_id": "t", "content": LINE * 70})
    prompt = row("user", {"type": "text", "text": "Tidy the project."})
    (bench.home / "transcript.jsonl").write_text(prompt + step * (size.transcript_lines // 2))
    servers = {f"server{n}": {"command": "npx", "args": [f"server{n}"]} for n in range(size.servers)}
    (bench.home / ".claude.json").write_text(json.dumps({"mcpServers": servers}))
    bench.run(bench.sayso, "install", "claude", "--yes")


def get_busy(bench: Bench, api: Api, size: Size) -> list[Hook]:
    """Opens the sessions, fills the record, and returns the hooks that it leaves waiting."""
    for number in range(size.calls):
        bench.time(bench.shell(f"cargo test -p part{number}", session_id=f"session-{number % size.sessions}"))
    waiting = [bench.hold(bench.shell(f"frobnicate {n}", session_id=f"session-{n}")) for n in range(size.waiting)]
    while len(api.call("GET", "requests")) < size.waiting:
        pass
    return waiting
