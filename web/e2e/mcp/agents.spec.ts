// Claude Code, Codex and Gemini CLI as clients of the relay, with their hooks and without.

import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { script } from "../rig/codex";
import { CLIENTS } from "../rig/fixtures";
import type { Home } from "../rig/home";
import { ALL_DONE, type Step } from "../rig/model";
import { expect, STDIO_SERVER, STILL_WAITING, test } from "./rig";

type Agent = keyof typeof CLIENTS;

const input = { text: "hello" };
const NOTE: Record<Agent, Step> = {
  claude: { tool: "mcp__my-notes__note", input },
  codex: script(`text(await tools.mcp__my_notes__note(${JSON.stringify(input)}))`),
  gemini: { tool: "mcp_my-notes_note", input },
};
/** Without hooks, an agent has to be told to leave the asking to the relay. */
const UNGUARDED: Record<Agent, string[]> = {
  claude: ["--allowedTools", "mcp__my-notes,Bash"],
  codex: ["--dangerously-bypass-approvals-and-sandbox"],
  gemini: ["--yolo"],
};

function addServer(home: Home, agent: Agent, [command = "", ...args]: string[], seconds = 100) {
  const isAddress = command.startsWith("http:");
  if (agent === "codex") {
    const entry = isAddress ? `url = "${command}"` : `command = "${command}"\nargs = ${JSON.stringify(args)}`;
    const table = `\n[mcp_servers.my-notes]\n${entry}\nrequired = true\nstartup_timeout_sec = 60\ntool_timeout_sec = ${seconds}\n`;
    return appendFileSync(join(home.path, ".codex/config.toml"), table);
  }
  const file = agent === "claude" ? ".claude/.claude.json" : ".gemini/settings.json";
  const server = isAddress ? { type: "http", url: command } : { command, args };
  // Headless, Gemini hides the tools of a server that it does not trust.
  const entry = { ...server, timeout: seconds * 1000, ...(agent === "gemini" && { trust: true }) };
  const settings = JSON.parse(readFileSync(join(home.path, file), "utf8"));
  home.write(file, JSON.stringify({ ...settings, mcpServers: { "my-notes": entry } }));
}

for (const agent of Object.keys(CLIENTS) as Agent[]) {
  test.describe(agent, () => {
    test.use({ agent });

    test("a call that passes a hook and the relay asks once", async ({ client, mcp, sayso, home }) => {
      addServer(home, agent, mcp.relay(STDIO_SERVER));
      client.model.script.push(NOTE[agent]);
      const running = client.headless();
      await sayso.run("approve", (await sayso.waiting())[0].id);
      await running.exit;
      expect(client.heard).toContain("Noted: hello");
      expect(mcp.notes).toEqual(["hello"]);
      expect(await sayso.record()).toMatchObject([{ agent, outcome: "ask", result: "ran" }]);
    });

    test("without hooks, it waits past its timeout over HTTP", async ({ client, mcp, sayso, home }) => {
      await sayso.run("uninstall", agent, "--yes");
      addServer(home, agent, [await mcp.listen(await mcp.httpServer(), "--hold", "4s")], 7);
      const repeat = () => (client.heard.includes("Noted: hello") ? { text: ALL_DONE } : NOTE[agent]);
      client.model.script.push(...Array(60).fill(repeat));
      const running = client.headless(...UNGUARDED[agent]);
      const [request] = await sayso.waiting();
      // Two holds outlast the timeout. After a few more, Gemini would take the repeats for a loop.
      await expect.poll(() => client.model.results.length, { intervals: [100] }).toBeGreaterThan(1);
      await sayso.run("approve", request.id);
      await running.exit;
      expect(client.heard).toMatch(new RegExp(`${STILL_WAITING}[^]*Noted: hello`));
      expect(mcp.notes).toEqual(["hello"]);
      expect(await sayso.record()).toMatchObject([{ agent: "mcp", result: "ran" }]);
    });

    test("a call that it has given up on does not run", async ({ client, mcp, sayso, home }) => {
      await sayso.run("uninstall", agent, "--yes");
      addServer(home, agent, mcp.relay(STDIO_SERVER), 5);
      home.write("bin/wait-for-test", "#!/bin/sh\nuntil [ -e go-on ]; do sleep 0.1; done\n", 0o755);
      client.model.script.push(NOTE[agent], client.shell("wait-for-test"), NOTE[agent]);
      const running = client.headless(...UNGUARDED[agent]);
      const [request] = await sayso.waiting();
      await expect.poll(() => client.model.results).not.toEqual([]);
      await sayso.run("approve", request.id);
      await setTimeout(1000);
      expect(mcp.notes).toEqual([]);

      home.write("project/go-on", "");
      await running.exit;
      expect(mcp.notes).toEqual(["hello"]);
    });
  });
}

test("a yes at Claude Code's own prompt also passes the relay", async ({ claude, mcp, sayso, home }) => {
  addServer(home, "claude", mcp.relay(STDIO_SERVER));
  claude.model.script.push(NOTE.claude);
  await claude.interactive();
  await sayso.waiting();
  await claude.terminal.dismiss("Do you want to proceed?", "1");
  await claude.terminal.shows(ALL_DONE);
  expect(mcp.notes).toEqual(["hello"]);
  expect(await sayso.record()).toMatchObject([
    { result: "ran", standing: { state: "answered-at-terminal" } },
  ]);
});
