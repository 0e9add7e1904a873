// Calls `note` through a TypeScript SDK, and repeats the call for as long as it is told to.
// Arguments: the SDK (`1`, `2` or `2-modern`), its options as JSON, and an address or a command.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as OldStdio } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as OldHttp } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

type Options = { timeout: number; followsProgress?: boolean; approvesInChat?: boolean; tool?: string };
type Result = { content: { text: string }[]; isError?: boolean };

const [sdk, written = "", command = "", ...args] = process.argv.slice(2);
const { timeout, followsProgress, approvesInChat, tool = "note" }: Options = JSON.parse(written);
const options = {
  timeout,
  ...(followsProgress && { resetTimeoutOnProgress: true, onprogress: console.error }),
};
const call = { name: tool, arguments: { text: "hello" } };
const info = { name: "test", version: "1" };
const url = URL.parse(command);

async function connect(): Promise<[{ close(): Promise<void> }, () => Promise<unknown>]> {
  if (sdk === "1") {
    const client = new OldClient(info);
    await client.connect(url ? new OldHttp(url) : new OldStdio({ command, args }));
    await client.listTools();
    return [client, () => client.callTool(call, undefined, options)];
  }
  const versionNegotiation = sdk === "2-modern" ? { mode: { pin: "2026-07-28" } } : undefined;
  const client = new Client(info, { capabilities: { elicitation: {} }, versionNegotiation });
  client.setRequestHandler("elicitation/create", ({ params }) => {
    console.error(`Asked: ${params.message}`);
    return { action: "accept", content: { approve: Boolean(approvesInChat), name: "Ada", color: "red" } };
  });
  await client.connect(
    url ? new StreamableHTTPClientTransport(url) : new StdioClientTransport({ command, args }),
  );
  return [client, () => client.callTool(call, options)];
}

const [client, callTool] = await connect();
for (let waits = true; waits; ) {
  const { content, isError } = (await callTool()) as Result;
  console.log(content[0]?.text);
  waits = Boolean(isError && content[0]?.text.includes("Repeat the identical call"));
}
await client.close();
