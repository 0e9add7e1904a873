"""The echo server of bench/mcp.py: on stdio, or with a port as its argument on loopback HTTP."""

import json
import socketserver
import sys

TOOL = {"name": "echo", "description": "Repeats a text", "inputSchema": {"type": "object"}}


def answer(line: bytes) -> bytes:
    message = json.loads(line)
    params = message.get("params", {})
    if "id" not in message:
        return b""
    if message["method"] == "initialize":
        about = {"name": "echo", "version": "1"}
        result = {"protocolVersion": params["protocolVersion"], "capabilities": {"tools": {}}, "serverInfo": about}
    elif message["method"] == "tools/call":
        result = {"content": [{"type": "text", "text": params["arguments"]["text"] * params["arguments"]["times"]}]}
    else:
        result = {"tools": [TOOL]}
    # The id comes last, as from the TypeScript SDK.
    return json.dumps({"result": result, "jsonrpc": "2.0", "id": message["id"]}).encode()


class Connection(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self) -> None:
        while first := self.rfile.readline():
            headers = dict(line.lower().split(b":", 1) for line in iter(self.rfile.readline, b"\r\n"))
            is_post = first.startswith(b"POST")
            body = answer(self.rfile.read(int(headers[b"content-length"]))) if is_post else b""
            status = 200 if body else 202 if is_post else 405
            head = f"HTTP/1.1 {status} -\r\ncontent-type: application/json\r\ncontent-length: {len(body)}\r\n\r\n"
            self.wfile.write(head.encode() + body)


if sys.argv[1:]:
    socketserver.ThreadingTCPServer(("127.0.0.1", int(sys.argv[1])), Connection).serve_forever()
for line in sys.stdin.buffer:
    if reply := answer(line):
        sys.stdout.buffer.write(reply + b"\n")
        sys.stdout.buffer.flush()
