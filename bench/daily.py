#!/usr/bin/env python3
"""Times each feature through the hook, the API and the command line, at the usual size and at ten times it.

bench/features/workplace.py states the sizes.
"""

import os
import signal
import time
from pathlib import Path

from features import asking, commands, routes, verdicts
from features.workplace import Size, fill, get_busy
from rig import Times, mebibytes, parser, side_by_side, throw_away

PARTS = {"Hook": verdicts, "Request": asking, "API": routes, "Command": commands}


def measure(binaries: Path, parts: list[str], size: Size) -> dict[str, Times]:
    with throw_away(binaries) as bench:
        fill(bench, size)
        with bench.serving() as api:
            idle, waiting = mebibytes(bench.daemon.pid), get_busy(bench, api, size)
            times = {part: PARTS[part].measure(bench, api, size) for part in parts}
            time.sleep(6)  # It gives memory back every five seconds.
            used = mebibytes(bench.daemon.pid)
            for hook in waiting:
                os.kill(hook.pid, signal.SIGTERM)
                hook.wait()
        if "Command" in parts:
            times["Command"] |= commands.service(bench)
    print(f"\nWith {size.files:,} files the daemon is resident in {idle:.0f} MiB at first, {used:.0f} MiB at the end.")
    return times


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    options = arguments.parse_args()
    usual, large = (measure(options.binaries, options.only, Size().times(factor)) for factor in (1, 10))
    for part in options.only:
        side_by_side(part, usual[part], large[part])


if __name__ == "__main__":
    main()
