"""A request's way: from the hook to the desk, to its preview, and from the answer back to the hook."""

import shlex
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable

from rig import Api, Bench, Hook, Json, Times, now, since

from .workplace import LINE, RULES, Size

ROUNDS = 10


def measure(bench: Bench, api: Api, size: Size) -> Times:
    times: Times = defaultdict(list)

    def ask(payload: Json) -> tuple[Hook, Json]:
        """Finds the request in the record, since listing all that wait would slow what is timed."""
        session = f"asking-{now()}"
        hook = bench.hold(payload | {"session_id": session})
        while not (entries := api.call("GET", f"record?session={session}&state=pending")):
            time.sleep(0.0002)
        return hook, api.call("GET", f"requests/{entries[0]['id']}")

    def by_api(request: Json, **fields: object) -> Callable[[], object]:
        api.send(
            "POST", f"requests/{request['id']}/decision", {"digest": request["digest"], "answer": "approve", **fields}
        )
        return lambda: api.response().read()

    def by_terminal(flags: str) -> Callable[[Json], Callable[[], object]]:
        def answer(request: Json) -> Callable[[], object]:
            argv = [bench.sayso, "approve", request["id"], *shlex.split(flags)]
            return subprocess.Popen(argv, env=bench.env, stdout=subprocess.DEVNULL).wait

        return answer

    def release(name: str, hook: Hook, request: Json, answer: Callable[[Json], Callable[[], object]]) -> None:
        start = now()
        finish = answer(request)
        took, allowed = hook.wait(start)
        finish()
        if not allowed:
            raise RuntimeError(f"{name}: an approved call was not allowed")
        times[name].append(took)

    ways = {
        "the API": by_api,
        "`sayso approve`": by_terminal(""),
        "`sayso approve --for task`": by_terminal("--for task"),
        "`sayso approve --for project`": by_terminal("--for project"),
    }
    for way, answer in list(ways.items()) * ROUNDS:
        hook, request = ask(bench.shell(f"frobnicate{now()} --all"))
        times["Hook start to the request"].append(since(hook.start))
        release(f"Answer to hook exit, by {way}", hook, request, answer)
    bench.write_policy(size.rules, RULES)

    rewritten = "".join(f"// {n * (n % 3)}\n{LINE}" for n in range(size.lines // 2))
    previews = {
        "a diff": bench.call("Write", {"file_path": str(bench.home / "long.rs"), "content": rewritten}),
        "a delete": bench.shell("rm -rf drafts"),
        "`git reset --hard`": bench.shell("git reset --hard"),
    }
    for name, payload in list(previews.items()) * ROUNDS:
        hook, request = ask(payload)
        while not (request["preview"] and request["context"]):
            time.sleep(0.0005)
            request = api.call("GET", f"requests/{request['id']}")
        times[f"Hook start to the context and preview of {name}"].append(since(hook.start))
        release(f"Answer to hook exit, for {name}", hook, request, by_api)
    return times
