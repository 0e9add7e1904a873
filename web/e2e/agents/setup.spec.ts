// Setting up with the real clients on PATH: what they say of their own settings, and where they skip hooks.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Client } from "../rig/client";
import { expect, test } from "../rig/fixtures";
import type { Home } from "../rig/home";
import { ALL_DONE } from "../rig/model";
import { tap } from "../rig/page";
import { Terminal } from "../rig/terminal";

const read = (home: Home, file: string) => readFileSync(join(home.path, file), "utf8");

async function faults(home: Home, client: Client): Promise<string[]> {
  const { stdout } = await home.start("sayso", ["doctor", "--json"], { env: client.env }).exit;
  const lines = stdout.split("\n").filter(Boolean);
  const findings: { level: string; what: string }[] = lines.map((line) => JSON.parse(line));
  expect(findings.map(({ what }) => what)).toContainEqual(expect.stringMatching(/^Version \d/));
  return findings.filter(({ level }) => level === "fault").map(({ what }) => what);
}

test("a new user gets from nothing to a first approval on a device", async ({ home, sayso, page }) => {
  const terminal = new Terminal(home);
  await terminal.open(["sh", "-c", "sayso setup; read -r _"], {});
  for (const question of ["second prompt?", "Make these changes?", "Choose [6]"]) {
    await terminal.shows(question);
    await terminal.press("Enter");
  }
  await terminal.shows("Waiting for the device");
  await page.goto((await sayso.pairingCode()).link);
  await terminal.shows("Answer it on your device");
  await tap(page.getByRole("button", { name: "Approve" }).first());
  await terminal.shows("New sessions of Claude Code, Codex and Gemini CLI are gated");
  await terminal.close();
});

test("typing no at the practice request denies it", async ({ home, sayso }) => {
  expect(await sayso.run("pair")).toMatch(/^Open http/);
  const terminal = new Terminal(home);
  await terminal.open(["sh", "-c", "sayso setup --yes --agent claude --pair none --practice; read -r _"], {});
  await terminal.shows("or type `no`");
  await terminal.press("n");
  await terminal.press("Enter");
  await terminal.shows("Denied on the terminal");
  await terminal.close();
});

test("the doctor asks Claude whether it takes its settings", async ({ claude, home }) => {
  expect(await faults(home, claude)).toEqual([]);
  const file = ".claude/settings.json";
  home.write(file, JSON.stringify({ ...JSON.parse(read(home, file)), model: 5 }));
  expect(await faults(home, claude)).toEqual([expect.stringContaining("model: Expected string")]);
});

test("Codex's trust is recorded, its loss is found, and installing mends it", async ({
  codex,
  home,
  sayso,
}) => {
  expect(await faults(home, codex)).toEqual([]);
  const table = JSON.parse(read(home, ".codex/hooks.json"));
  table.hooks.Stop.unshift({ hooks: [{ type: "command", command: "true" }] });
  home.write(".codex/hooks.json", JSON.stringify(table));
  expect(await faults(home, codex)).toEqual([expect.stringContaining("does not trust")]);
  await sayso.run("install", "codex", "--yes");
  expect(await faults(home, codex)).toEqual([]);
});

test("in a project that switches hooks off, Gemini prompts by itself", async ({ gemini, home }) => {
  home.write("project/.gemini/settings.json", JSON.stringify({ hooksConfig: { enabled: false } }));
  expect(await faults(home, gemini)).toEqual([expect.stringContaining("not gated")]);
  gemini.model.script.push(gemini.shell("leave-mark unguarded"));
  await gemini.interactive();
  await gemini.terminal.shows("Allow once");
  expect(home.has("unguarded")).toBe(false);
});

test("an approval unblocks all of a command in Gemini, but not one that its own rules deny", async ({
  gemini,
  home,
  sayso,
}) => {
  const rule =
    'toolName = "run_shell_command"\ncommandPrefix = "touch denied"\ndecision = "deny"\npriority = 0';
  // As low a priority as Sayso's own rules have.
  home.write(".gemini/policies/work.toml", `[[rule]]\n${rule}\n`);
  home.write("project/old/draft.txt", "");
  gemini.model.script.push(gemini.shell("touch first; touch denied"));
  gemini.model.script.push(gemini.shell("rm -rf old && leave-mark approved > $(echo out)"));
  await gemini.interactive();
  const [request] = await sayso.waiting();
  await sayso.run("approve", request.id);
  await gemini.terminal.shows(ALL_DONE);
  expect(["first", "denied", "old", "approved"].filter((file) => home.has(file))).toEqual(["approved"]);
  expect(gemini.heard).not.toMatch(/sayso-\w{12}/);
});
