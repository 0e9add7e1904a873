"""Calls `note` through the Python SDK, and repeats the call for as long as it is told to.

Arguments: the SDK's mode (`legacy` or `auto`), its timeout in seconds, and an address or a command.
"""

import asyncio
import sys

from mcp import Client, StdioServerParameters, stdio_client


async def main(mode: str, timeout: str, command: str, *args: str) -> None:
    is_address = command.startswith("http:")
    server = command if is_address else stdio_client(StdioServerParameters(command=command, args=list(args)))
    async with Client(server, mode=mode) as client:
        while True:
            result = await client.call_tool("note", {"text": "hello"}, read_timeout_seconds=float(timeout))
            print(result.content[0].text, flush=True)
            if not (result.is_error and "Repeat the identical call" in result.content[0].text):
                return


asyncio.run(main(*sys.argv[1:]))
