#!/usr/bin/env python3
"""Builds Sayso and runs every benchmark, each at the usual size and at ten times it. Prints Markdown.

Peers take part where they are on the PATH: rippy (the crate rippy-cli) and longline from crates.io, mcp-proxy from
PyPI, and supergateway from npm. The app needs Chromium and the shared desk PostgreSQL, which scripts/test installs.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rig import ROOT, parser

PARTS = ["hook", "daily", "app", "mcp", "replay", "record", "fleet"]
PEERS = ["rippy", "longline", "mcp-proxy", "supergateway"]
OWN_NETWORK = ["unshare", "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"] if sys.platform == "linux" else []


@contextmanager
def postgres() -> Iterator[str]:
    """A server on a socket in a throw-away folder. Yields the URL of its empty database."""
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not initdb:
        raise SystemExit("The fleet needs PostgreSQL, and initdb was not found.")
    # It refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program: str, *arguments: str) -> None:
            argv = [Path(initdb).with_name(program), "-D", f"{folder}/data", *arguments]
            subprocess.run(argv, user=user, cwd=folder, env={}, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "--username=bench", "--auth=trust", "--encoding=UTF8")
        run("pg_ctl", "start", "-l", f"{folder}/log", "-o", f"-k {folder} -c listen_addresses=")
        try:
            yield f"postgres://bench@localhost/postgres?host={folder}"
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


def run_part(part: str, binaries: Path, corpus: list[Path] | None) -> None:
    script = [sys.executable, ROOT / f"bench/{part}.py", "--binaries", binaries]
    if part == "app":
        env = os.environ | {"SAYSO_BIN_DIR": str(binaries)}
        subprocess.run(["npm", "run", "--silent", "--prefix", ROOT / "web", "bench"], env=env, check=True)
    elif part == "mcp":
        subprocess.run([*OWN_NETWORK, *script], check=True)
    elif part == "fleet":
        for gates in (100, 1000):
            with postgres() as url:
                subprocess.run([*script, "--database", url, f"--gates={gates}", f"--pending={5 * gates}"], check=True)
    else:
        subprocess.run([*script, *(["--corpus", *corpus] if corpus and part != "daily" else [])], check=True)


def main() -> None:
    arguments = parser(__doc__, corpus=True)
    arguments.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    options = arguments.parse_args()
    if options.binaries == arguments.get_default("binaries"):
        subprocess.run(["cargo", "build", "--release", "--locked"], cwd=ROOT, check=True)
    if missing := [peer for peer in PEERS if not shutil.which(peer)]:
        print(f"Not on the PATH, and so left out: {', '.join(missing)}. See --help.")
    for part in options.only:
        print(f"\n## {part}, from a load average of {os.getloadavg()[0]:.1f}", flush=True)
        run_part(part, options.binaries, options.corpus)


if __name__ == "__main__":
    main()
