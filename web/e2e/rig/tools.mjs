// A small MCP server: `tools.mjs FOLDER [TOKEN]`. It offers FOLDER/tools.json and notes each call in
// FOLDER/calls. With a token it serves HTTP on loopback and prints its address, else it speaks stdio.

import { appendFileSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";

const [folder, token] = process.argv.slice(2);

function answer({ id, method, params }) {
  if (id === undefined) return undefined;
  const reply = (result) => JSON.stringify({ jsonrpc: "2.0", id, result });
  switch (method) {
    case "initialize":
      return reply({
        protocolVersion: params.protocolVersion,
        capabilities: { tools: {} },
        serverInfo: { name: "tools", version: "1" },
      });
    case "tools/list":
      return reply({ tools: JSON.parse(readFileSync(join(folder, "tools.json"), "utf8")) });
    case "tools/call":
      appendFileSync(join(folder, "calls"), `${params.name}\n`);
      return reply({ content: [{ type: "text", text: `${params.name} ran` }] });
    default:
      return JSON.stringify({ jsonrpc: "2.0", id, error: { code: -32601, message: "Method not found" } });
  }
}

if (token) {
  const server = createServer(async (request, response) => {
    if (request.headers.authorization !== `Bearer ${token}`) return response.writeHead(401).end();
    if (request.method !== "POST") return response.writeHead(405).end();
    const reply = answer(await json(request));
    response.writeHead(reply ? 200 : 202, { "content-type": "application/json" }).end(reply);
  });
  server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}/mcp`));
} else {
  createInterface(process.stdin).on("line", (line) => {
    const reply = answer(JSON.parse(line));
    if (reply) console.log(reply);
  });
}
