// The real clients start the servers that `sayso mcp wrap` has rewritten.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CLIENTS, expect, test } from "../rig/fixtures";
import { ALL_DONE } from "../rig/model";
import { PROGRAM, serveTools } from "../rig/tools";

const TOKEN = "a-token-for-the-loopback-server";
const [command, script] = PROGRAM;

const merged = (text: string, mcpServers: object) =>
  JSON.stringify({ ...JSON.parse(text), mcpServers }, null, 2);
// biome-ignore lint/suspicious/noTemplateCurlyInString: the client fills it in.
const headers = { Authorization: "Bearer ${MAIL_TOKEN}" };

const SETTINGS = {
  claude: {
    file: ".claude/.claude.json",
    add: (text: string, args: unknown[], url: string) =>
      merged(text, { "my-db": { command, args }, mail: { type: "http", url, headers } }),
    call: (server: string) => ({ tool: `mcp__${server}__note` }),
    flags: ["--allowedTools", "mcp__my-db,mcp__mail"],
  },
  codex: {
    file: ".codex/config.toml",
    add: (text: string, args: unknown[], url: string) =>
      `${text}\n[mcp_servers.my-db]\ncommand = "${command}"\nargs = ${JSON.stringify(args)}\n` +
      `[mcp_servers.mail]\nurl = "${url}"\nbearer_token_env_var = "MAIL_TOKEN"\n`,
    call: (server: string) => ({ namespace: `mcp__${server.replace("-", "_")}`, tool: "note" }),
    flags: ["--dangerously-bypass-approvals-and-sandbox"],
  },
  gemini: {
    file: ".gemini/settings.json",
    add: (text: string, args: unknown[], httpUrl: string) =>
      merged(text, { "my-db": { command, args }, mail: { httpUrl, headers } }),
    call: (server: string) => ({ tool: `mcp_${server}_note` }),
    flags: ["--yolo"],
  },
};

for (const agent of ["claude", "codex", "gemini"] as const) {
  test(`${agent} reaches a wrapped local and a wrapped remote server through the gate`, async ({
    home,
    sayso,
  }) => {
    home.write(
      "tools.json",
      JSON.stringify([{ name: "note", description: "Notes.", inputSchema: { type: "object" } }]),
    );
    const url = await serveTools(home, TOKEN);

    const [client, { file, add, call, flags }] = [new CLIENTS[agent](home), SETTINGS[agent]];
    const read = (name: string) => readFileSync(join(home.path, name), "utf8");
    await client.startModel();
    client.env.MAIL_TOKEN = TOKEN;
    home.write(file, add(read(file), [script, home.path], url));
    await sayso.run("mcp", "wrap", agent, "--yes");
    await sayso.run("mcp", "review", "my-db", "note=read");
    client.model.script.push({ ...call("my-db"), input: {} }, { ...call("mail"), input: {} });
    const { exit } = client.headless(...flags);

    await expect.poll(() => sayso.pending()).toMatchObject([{ card: { action: { server: "mail" } } }]);
    expect(read("calls")).toBe("note\n");
    for (const { id } of await sayso.pending()) await sayso.run("approve", id);
    expect((await exit).stdout).toContain(ALL_DONE);
    expect(client.heard.match(/note ran/g)).toHaveLength(2);
    await client.stop();

    await sayso.run("mcp", "unwrap", "--yes");
    expect(read(file)).toContain(url);
    expect(read(file)).not.toContain("--name");
  });
}
