// The SDKs' clients, the Inspector, the reference filesystem server and mcp-remote, through the relay.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, NODE, PYTHON, prints, program, STDIO_SERVER, STILL_WAITING, test, tool } from "./rig";

const TIMEOUT_SECONDS = 4;
const typescript = (sdk: string, options: object = {}) => [
  NODE,
  tool("clients/sdk.ts"),
  sdk,
  JSON.stringify({ timeout: TIMEOUT_SECONDS * 1000, ...options }),
];
const python = (mode: string) => [PYTHON, tool("clients/sdk.py"), mode, String(TIMEOUT_SECONDS)];

for (const [name, client, from, to] of [
  ["TypeScript SDK 1", typescript("1"), "stdio", "stdio"],
  ["TypeScript SDK 1", typescript("1"), "HTTP", "HTTP"],
  ["TypeScript SDK 2, legacy", typescript("2"), "HTTP", "stdio"],
  ["TypeScript SDK 2, modern", typescript("2-modern"), "stdio", "HTTP"],
  ["Python SDK, legacy", python("legacy"), "stdio", "HTTP"],
  ["Python SDK, modern", python("auto"), "HTTP", "stdio"],
] as const) {
  test(`the ${name} waits past its timeout, from ${from} to ${to}`, async ({ mcp, sayso }) => {
    const server = to === "HTTP" ? await mcp.httpServer() : STDIO_SERVER;
    const relay =
      from === "HTTP" ? [await mcp.listen(server, "--hold", "1s")] : mcp.relay(server, "--hold", "1s");
    const running = mcp.start([...client, ...relay]);
    await prints(running, new RegExp(`(${STILL_WAITING}[^]*){${TIMEOUT_SECONDS + 1}}`));
    const [request, ...others] = await sayso.waiting();
    expect([others, mcp.notes]).toEqual([[], []]);

    await sayso.run("approve", request.id);
    expect(await running.exit).toMatchObject({ code: 0, stdout: expect.stringMatching(/Noted: hello\n$/) });
    expect(mcp.notes).toEqual(["hello"]);
    expect(await sayso.record()).toMatchObject([{ agent: "mcp", outcome: "ask", result: "ran" }]);
  });
}

test("progress keeps a client waiting past its timeout", async ({ mcp, sayso }) => {
  const client = typescript("1", { timeout: 9000, followsProgress: true });
  const running = mcp.start([...client, await mcp.listen(await mcp.httpServer())]);
  const [request] = await sayso.waiting();
  await setTimeout(9500);
  await sayso.run("approve", request.id);
  expect(await running.exit).toMatchObject({ code: 0, stdout: "Noted: hello\n" });
});

test("a call of three rounds asks once", async ({ mcp, sayso }) => {
  const client = typescript("2-modern", { timeout: 60_000, tool: "test_input_required_result_multi_round" });
  const running = mcp.start([...client, ...mcp.relay(STDIO_SERVER)]);
  await sayso.run("approve", (await sayso.waiting())[0].id);
  expect((await running.exit).stdout).toContain("state-ok");
  expect(await sayso.record()).toMatchObject([
    { result: "ran", subject: expect.stringMatching(/step1.*step2/) },
  ]);
});

for (const sdk of ["2", "2-modern"]) {
  test(`the user can answer in the chat of SDK ${sdk}, where the settings say so`, async ({
    mcp,
    sayso,
    home,
  }) => {
    home.write(".sayso/config.toml", 'ask_in_chat = ["my-notes"]');
    await sayso.kill();
    await sayso.serve();
    const client = typescript(sdk, { timeout: 60_000, approvesInChat: true });
    const { stdout, stderr } = await mcp.start([...client, await mcp.listen(await mcp.httpServer())]).exit;
    expect([stdout, mcp.notes]).toEqual(["Noted: hello\n", ["hello"]]);
    expect(stderr).toMatch(/Asked: Sayso: may mcp__my-notes__note run.*"text": "hello"/s);
  });
}

test("the Inspector uses the reference filesystem server", async ({ mcp, sayso, home }) => {
  const [command, ...args] = mcp.relay([...program("mcp-server-filesystem"), home.project]);
  home.write("servers.json", JSON.stringify({ mcpServers: { files: { command, args } } }));
  const inspect = (...more: string[]) =>
    mcp.start([
      ...program("mcp-inspector"),
      "--cli",
      "--config",
      "../servers.json",
      "--server",
      "files",
      ...more,
    ]).exit;
  const path = join(home.project, "a.txt");
  const call = (name: string, ...more: string[]) =>
    inspect("--method", "tools/call", "--tool-name", name, "--tool-arg", `path=${path}`, ...more);
  mcp.allow('tool = "read_text_file"');
  expect(JSON.parse((await inspect("--method", "tools/list")).stdout).tools).toHaveLength(14);

  // Its tools have output schemas, against which a denial must not be checked.
  const denied = call("write_file", "content=first");
  await sayso.run("deny", (await sayso.waiting())[0].id, "-m", "Not that file.");
  expect((await denied).stdout).toContain("Not that file.");
  expect(home.has("a.txt")).toBe(false);

  const approved = call("write_file", "content=second");
  await sayso.run("approve", (await sayso.waiting())[0].id);
  await approved;
  expect(readFileSync(path, "utf8")).toBe("second");
  expect(JSON.parse((await call("read_text_file")).stdout).structuredContent).toEqual({ content: "second" });
});

test("a server that wants OAuth is reached through mcp-remote", async ({ mcp, sayso, home }) => {
  const server = await mcp.httpServer("--oauth");
  const client = typescript("1", { timeout: 60_000 });
  expect((await mcp.start([...client, ...mcp.relay(server)]).exit).stderr).toContain("let it run mcp-remote");

  // The test follows the link itself, so no browser may open.
  home.write("bin/open", "#!/bin/sh\n", 0o755);
  const remote = ["env", "BROWSER=open", ...program("mcp-remote"), server, "--host", "127.0.0.1"];
  const running = mcp.start([...client, ...mcp.relay(remote)]);
  await fetch(await prints(running, /http:\S+\/authorize\?\S+(?=\n)/, "stderr"));
  const [request] = await sayso.waiting();
  expect(mcp.notes).toEqual([]);
  await sayso.run("approve", request.id);
  expect((await running.exit).stdout).toBe("Noted: hello\n");
});
