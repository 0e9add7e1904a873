"""What the benchmarks share: a throw-away home, a running Sayso, clocks and tables.

A corpus has one call a line: {"session", "task", "cwd", "tool", "input"}, with the user in /home/dev and the project
in /home/dev/project. Its commands only ever reach a hook as JSON: nothing here runs them.
"""

import argparse
import http.client
import json
import math
import os
import select
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO, Any

ROOT = Path(__file__).resolve().parent.parent
# With these a call that asks is handed to Claude's own prompt, and the hook returns at once.
ATTENDED = {"CLAUDE_CODE_SESSION_ATTENDED": "1", "CLAUDE_CODE_ENTRYPOINT": "cli"}
Json = dict[str, Any]
Times = dict[str, list[float]]


class Connection(http.client.HTTPConnection):
    """Opens again if the server has closed it for being idle."""

    def putrequest(self, *arguments: Any, **options: Any) -> None:
        if self.sock and select.select([self.sock], [], [], 0)[0]:
            self.close()
        super().putrequest(*arguments, **options)


class Api:
    """One connection to a desk."""

    def __init__(self, url: str, token: str = "") -> None:
        self.connection, self.token = Connection(url.removeprefix("http://")), token

    def send(self, method: str, path: str, body: Json | None = None) -> None:
        headers = {"authorization": f"Bearer {self.token}", "content-type": "application/json"}
        self.connection.request(method, f"/api/{path}", body and json.dumps(body).encode(), headers)

    def response(self) -> http.client.HTTPResponse:
        response = self.connection.getresponse()
        if response.status >= 300:
            raise RuntimeError(f"{response.status}: {response.read().decode()}")
        return response

    def call(self, method: str, path: str, body: Json | None = None) -> Any:
        self.send(method, path, body)
        return json.loads(self.response().read() or "null")

    def time(self, path: str, body: Json | None = None) -> float:
        start = now()
        self.send("POST" if body else "GET", path, body)
        response = self.response()
        while response.read(1 << 16):
            pass
        return since(start)


class Hook:
    """A hook that has been started."""

    def __init__(self, argv: list[str], payload: Json, env: dict[str, str]) -> None:
        with tempfile.TemporaryFile() as stdin, open(os.devnull, "w") as stderr:
            self.stdout: IO[bytes] = tempfile.TemporaryFile()  # noqa: SIM115 (`wait` closes it)
            stdin.write(json.dumps(payload).encode())
            stdin.seek(0)
            files = enumerate([stdin, self.stdout, stderr])
            streams = [(os.POSIX_SPAWN_DUP2, file.fileno(), fd) for fd, file in files]
            self.start = now()
            self.pid = os.posix_spawn(argv[0], argv, env, file_actions=streams)

    def wait(self, start: int | None = None) -> tuple[float, bool]:
        """Returns the milliseconds until its exit, and whether it allowed the call."""
        os.waitpid(self.pid, 0)
        took = since(start or self.start)
        with self.stdout:
            self.stdout.seek(0)
            reply = json.loads(self.stdout.read().strip() or "{}")
        return took, reply.get("hookSpecificOutput", {}).get("permissionDecision", reply.get("decision")) == "allow"


class Bench:
    """A throw-away home with a git project."""

    def __init__(self, binaries: Path, home: Path) -> None:
        self.home, self.project = home, home / "project"
        self.config, self.data = home / ".config/sayso", home / ".local/share/sayso"
        self.sayso, self.hook = str(binaries / "sayso"), str(binaries / "sayso-hook")
        self.env = {"HOME": str(home), "PATH": "/usr/local/bin:/usr/bin:/bin", "LANG": "C.UTF-8"}
        self.env["CLAUDE_PROJECT_DIR"] = str(self.project)
        self.project.mkdir()
        self.config.mkdir(parents=True)
        settings = 'listen = "127.0.0.1:0"\n[notify]\ndesktop = false\nkeep_awake = false\n'
        (self.config / "config.toml").write_text(settings)
        self.run("git", "init", "-q")
        os.chdir(self.project)

    def run(self, *argv: str) -> str:
        done = subprocess.run(argv, env=self.env, cwd=self.project, check=False, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"{' '.join(argv)}: {done.stdout}{done.stderr}")
        return done.stdout

    def add_files(self, count: int) -> None:
        for number in range(count):
            folder = self.project / "src" / f"m{number // 1000}" / f"p{number // 20 % 50}"
            folder.mkdir(parents=True, exist_ok=True)
            (folder / f"f{number}.rs").write_text(f"// {number}\n")
        if count:
            self.run("git", "add", "-A")
            author = ["-c", "user.name=bench", "-c", "user.email=b@example.com"]
            self.run("git", *author, "-c", "gc.auto=0", "commit", "-qm.")

    def write_policy(self, rules: int, more: str = "") -> None:
        conditions = ['command = "tool{} run"', 'command = "git alias{}"', 'directory = "/srv/{}"', 'tool = "T{}"']
        outcomes = ["allow", "ask", "deny"]
        policy = (f'[[rule]]\noutcome = "{outcomes[n % 3]}"\n{conditions[n % 4].format(n)}\n' for n in range(rules))
        (self.config / "policy.toml").write_text('mode = "normal"\n' + "".join(policy) + more)

    @contextmanager
    def serving(self) -> Iterator[Api]:
        with subprocess.Popen([self.sayso, "serve"], env=self.env, stdout=subprocess.PIPE) as self.daemon:
            try:
                self.daemon.stdout.readline()
                api = Api(json.loads(self.run(self.sayso, "status", "--json"))["url"])
                api.token = (self.data / "terminal-token").read_text()
                with closing(api.connection):
                    yield api
            finally:
                self.daemon.terminate()

    def installed(self, event: str) -> list[str]:
        """The command line that Claude Code runs for an event."""
        hooks = json.loads((self.home / ".claude/settings.json").read_text())["hooks"]
        return ["/bin/sh", "-c", hooks[event][0]["hooks"][0]["command"]]

    def payload(self, event: str, **fields: Any) -> Json:
        common = {"session_id": "bench", "cwd": str(self.project), "permission_mode": "default"}
        return {"hook_event_name": event, "transcript_path": str(self.home / "transcript.jsonl"), **common, **fields}

    def call(self, tool: str, arguments: Json, **fields: Any) -> Json:
        name = f"toolu_{os.urandom(8).hex()}"
        return self.payload("PreToolUse", **{"tool_name": tool, "tool_input": arguments, "tool_use_id": name, **fields})

    def shell(self, command: str, **fields: Any) -> Json:
        return self.call("Bash", {"command": command}, **fields)

    def time(self, payload: Json, argv: list[str] | None = None) -> tuple[float, bool]:
        return Hook(argv or [self.hook, "claude"], payload, self.env | ATTENDED).wait()

    def hold(self, payload: Json) -> Hook:
        """Starts a hook that waits for a person if its call asks."""
        return Hook([self.hook, "claude"], payload, self.env)


@contextmanager
def throw_away(binaries: Path) -> Iterator[Bench]:
    # Not in the system's temporary folder, which hooks treat more kindly than a home.
    (ROOT / "target").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=ROOT / "target") as home:
        try:
            yield Bench(binaries, Path(home))
        finally:
            os.chdir(ROOT)


def absolute(path: str) -> Path:
    return Path(path).absolute()


def parser(description: str | None, *, corpus: bool = False) -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    made.add_argument("--binaries", type=absolute, default=ROOT / "target/release", metavar="FOLDER")
    if corpus:
        made.add_argument("--corpus", nargs="+", type=absolute, help="default: the tests' model-labelled cases")
    return made


def recorded(corpus: list[Path] | None, home: Path) -> Iterator[list[Json]]:
    """The calls of each file, moved into `home`."""
    for path in sorted(corpus or ROOT.glob("crates/gate/tests/judging/*.jsonl")):
        lines = path.read_text().replace("/home/dev", str(home)).split("\n")
        usual = {"session": path.stem, "task": 0, "cwd": str(home / "project")}
        calls = [usual | json.loads(line) for line in lines if line]
        for fetch in (call for call in calls if call["tool"] == "WebFetch"):
            # A corpus may leave addresses out.
            fetch["input"].setdefault("url", "https://example.com/")
        yield calls


now = time.perf_counter_ns


def since(start: int) -> float:
    return (now() - start) / 1e6


def timed(work: Callable[..., object], *arguments: object) -> float:
    start = now()
    work(*arguments)
    return since(start)


def percentile(times: Iterable[float], share: float) -> float:
    ordered = sorted(times)
    return ordered[math.ceil(share * len(ordered)) - 1]


def mebibytes(pid: int) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024


def table(header: list[str], rows: Iterable[Iterable[object]]) -> None:
    """In Markdown."""
    print(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print("|", " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row), "|", flush=True)


def spread(title: str, times: Times) -> None:
    rows = ([name, percentile(each, 0.5), percentile(each, 0.99)] for name, each in times.items())
    table([title, "p50 ms", "p99 ms"], rows)


def side_by_side(title: str, usual: Times, large: Times) -> None:
    rows = ([name, percentile(usual[name], 0.5), percentile(large[name], 0.5)] for name in usual)
    table([title, "Usual, p50 ms", "Ten times, p50 ms"], rows)
