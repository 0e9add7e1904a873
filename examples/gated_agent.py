#!/usr/bin/env python3
"""Runs a shell command as an agent of your own would: only after Sayso has let it through.

examples/gated_agent.py 'git push'
"""

import json
import subprocess
import sys
import uuid

SESSION = str(uuid.uuid4())


class Refused(Exception):
    """Its text is meant for the model."""


def send(**message: object) -> subprocess.CompletedProcess[str]:
    payload = json.dumps({"session": SESSION, **message})
    return subprocess.run(["sayso-hook", "generic"], input=payload, capture_output=True, text=True, check=False)


def ask(tool: str, arguments: dict) -> dict:
    """Waits for the verdict, and returns the arguments to use. A person may have edited them."""
    hook = send(tool=tool, input=arguments)
    if hook.returncode != 0:
        raise Refused(hook.stderr or "sayso-hook failed.")
    reply = json.loads(hook.stdout)
    if reply["decision"] != "allow":
        raise Refused(reply["reason"])
    return reply.get("input", arguments)


def run_shell(command: str) -> int:
    arguments = ask("shell", {"command": command})
    code = subprocess.run(arguments["command"], shell=True, check=False).returncode
    send(event="ran" if code == 0 else "failed", tool="shell", input=arguments)
    return code


if __name__ == "__main__":
    try:
        sys.exit(run_shell(" ".join(sys.argv[1:])))
    except Refused as refusal:
        sys.exit(str(refusal))
    finally:
        send(event="stop")
