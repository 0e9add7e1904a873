// Serves on a free loopback port, and prints its address. With `--oauth`, a client has to log in first.
import { randomUUID } from "node:crypto";
import { createServer as createHttpServer } from "node:http";
import type { AddressInfo } from "node:net";
import { toNodeHandler } from "@modelcontextprotocol/node";
import {
  createMcpHandler,
  hostHeaderValidationResponse,
  isLegacyRequest,
  localhostAllowedHostnames,
  type McpHttpHandler,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { authorize } from "./oauth.ts";
import { createServer } from "./server.ts";

const sessions = new Map<string, WebStandardStreamableHTTPServerTransport>();
const modern: McpHttpHandler = createMcpHandler(
  () => createServer((list) => modern.notify[`${list}Changed`]()),
  {
    legacy: "reject",
  },
);

async function legacy(request: Request): Promise<Response> {
  const id = request.headers.get("mcp-session-id");
  if (id) return sessions.get(id)?.handleRequest(request) ?? new Response(null, { status: 404 });
  const transport = new WebStandardStreamableHTTPServerTransport({
    sessionIdGenerator: randomUUID,
    onsessioninitialized: (id) => void sessions.set(id, transport),
    onsessionclosed: (id) => void sessions.delete(id),
  });
  await createServer().connect(transport);
  return transport.handleRequest(request);
}

async function fetch(request: Request): Promise<Response> {
  return (
    hostHeaderValidationResponse(request, localhostAllowedHostnames()) ??
    (process.argv.includes("--oauth") ? await authorize(request) : undefined) ??
    ((await isLegacyRequest(request)) ? legacy(request) : modern.fetch(request))
  );
}

const http = createHttpServer(toNodeHandler({ fetch })).listen(0, "127.0.0.1", () => {
  console.log(`http://127.0.0.1:${(http.address() as AddressInfo).port}/mcp`);
});
