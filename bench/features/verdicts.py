"""Events that the gate answers by itself. A time is the hook's, from spawn to exit."""

import time
from collections.abc import Callable

from rig import Api, Bench, Json, Times

from .workplace import LINE, RULES, Size

ROUNDS = 40
PAUSES = 5


def measure(bench: Bench, _api: Api, size: Size) -> Times:
    def repeat(payload: Json, agent: str = "claude", *flags: str) -> list[float]:
        return [bench.time(payload, [bench.hook, agent, *flags])[0] for _ in range(ROUNDS)]

    def event(name: str, **fields: object) -> list[float]:
        return [bench.time(bench.payload(name, **fields), bench.installed(name))[0] for _ in range(ROUNDS)]

    def after(prepare: Callable[[int], object], payload: Json) -> list[float]:
        return [(prepare(number), bench.time(payload)[0])[1] for number in range(PAUSES)]

    def pause(_round: int) -> None:
        # By then the gate no longer trusts what it knew of the disk.
        time.sleep(2.2)

    file, text = str(bench.project / "src/m0/p0/f0.rs"), LINE * size.lines
    added = "".join(f"+{LINE}" for _ in range(80))
    patch = "".join(f"*** Add File: src/new{n}.rs\n{added}" for n in range(size.patched_files))
    steps = " && ".join(f"git log -3 --oneline -- src/m{n} | head -2" for n in range(size.steps))
    script = "".join(f"print(len(open('src/m0/p0/f{n}.rs').read()))\n" for n in range(size.steps))
    query = " UNION ".join(f"SELECT id, name FROM users WHERE team = {n}" for n in range(size.steps))
    ran = {"tool_name": "Bash", "tool_input": {"command": "ls"}, "tool_use_id": "t", "tool_response": text}
    search, status = bench.shell("grep -rn TODO src"), bench.shell("git status")
    return {
        "The first recursive search": [bench.time(search)[0]],
        "A recursive search": repeat(search),
        "The same after a pause": after(pause, search),
        "`git status`, from Claude Code": repeat(status),
        "From Codex": repeat(status | {"turn_id": "t"}, "codex"),
        "From Gemini CLI": repeat(
            status | {"hook_event_name": "BeforeTool", "tool_name": "run_shell_command"}, "gemini"
        ),
        "From any program": repeat({"session": "s", "tool": "shell", "input": {"command": "git status"}}, "generic"),
        "As a session's first call": [bench.time(status | {"session_id": f"new-{n}"})[0] for n in range(PAUSES)],
        "Right after the policy was edited": after(lambda n: bench.write_policy(size.rules, f"{RULES}#{n}\n"), status),
        "A command of many steps": repeat(bench.shell(steps)),
        "An inline script": repeat(bench.shell(f"python3 - <<'EOF'\n{script}EOF")),
        "`npm test`": repeat(bench.shell("npm test")),
        "`make`": repeat(bench.shell("make step1")),
        "A glob over many folders": repeat(bench.shell("wc -l src/*/p1/*.rs")),
        "Removing a committed file": repeat(bench.shell(f"rm {file}")),
        "Removing a committed folder": repeat(bench.shell("rm -r src/m1")),
        "Removing `node_modules`": repeat(bench.shell("rm -rf node_modules")),
        "`git add -A && git commit`": repeat(bench.shell("git add -A && git commit -m 'Tidy up'")),
        "`git checkout -- .`": repeat(bench.shell("git checkout -- .")),
        "Reading a file": repeat(bench.call("Read", {"file_path": file})),
        "Writing a file": repeat(bench.call("Write", {"file_path": file, "content": text})),
        "Writing it by a heredoc": repeat(bench.shell(f"cat > {file} <<'EOF'\n{text}EOF")),
        "A Codex patch": repeat(
            bench.call("apply_patch", {"command": f"*** Begin Patch\n{patch}*** End Patch\n"}), "codex"
        ),
        "An MCP call with SQL": repeat(bench.call("mcp__db__query", {"sql": query})),
        "`PostToolUse`, as installed": event("PostToolUse", **ran),
        "`UserPromptSubmit`, as installed": event("UserPromptSubmit", prompt="Please tidy the project. " * size.steps),
        "`/safe`, as installed": event("UserPromptSubmit", prompt="/safe", session_id="careful"),
        "`Stop`, as installed": event("Stop"),
    }
