// The official conformance suite must find the same through the relay as directly.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, program, STDIO_SERVER, test, tool } from "./rig";

type Check = { id: string; status: string };

/** Those that the revision requires of a server. The suite also runs some for extensions. */
function required(revision: string): string[] {
  const file = tool(`node_modules/@modelcontextprotocol/conformance/requirements/${revision}.yaml`);
  const list = readFileSync(file, "utf8").split("\nserver:")[1]?.split("\nclient:")[0] ?? "";
  return list.match(/(?<=^ {2}- )\S+/gm) ?? [];
}

for (const [revision, count] of [
  ["2025-11-25", 30],
  ["2026-07-28", 37],
] as const) {
  test(`the conformance suite for ${revision} finds the same through the relay`, async ({ mcp, home }) => {
    test.slow();
    mcp.allow('server = "my-notes"\nup_to = "critical"');
    const run = async (name: string, url: string) => {
      const folder = join(home.path, name);
      await mcp.start([
        ...program("conformance"),
        "server",
        "--url",
        url,
        "--requirements",
        revision,
        "-o",
        folder,
      ]).exit;
      const scenarios = readdirSync(folder).map((scenario) => {
        const checks: Check[] = JSON.parse(readFileSync(join(folder, scenario, "checks.json"), "utf8"));
        const results = checks
          .filter(({ status }) => status !== "INFO")
          .map(({ id, status }) => `${id}: ${status}`);
        return [scenario.replace(/^server-|-\d{4}-\d\d-\d\dT.*$/g, ""), results] as const;
      });
      return Object.fromEntries(scenarios);
    };

    // A check that applies only to a stream is left out where the answer is plain JSON.
    const faults = (results: Record<string, string[]>) =>
      required(revision).map((name) => [name, results[name]?.filter((check) => !check.endsWith("SUCCESS"))]);

    const server = await mcp.httpServer();
    const direct = await run("direct", server);
    expect(faults(direct)).toEqual(required(revision).map((name) => [name, []]));
    expect(faults(direct)).toHaveLength(count);
    expect(await run("HTTP to HTTP", await mcp.listen(server))).toEqual(direct);

    // The suite speaks only HTTP, so a second relay stands behind the first to have a stdio client.
    for (const [name, upstream] of Object.entries({
      "stdio to stdio": STDIO_SERVER,
      "stdio to HTTP": server,
    })) {
      expect(faults(await run(name, await mcp.listen(mcp.relay(upstream)))), name).toEqual(faults(direct));
    }
  });
}
