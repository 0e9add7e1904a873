// Codex's own ways: its sandbox, its patches, and a model that does not wait.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ESCALATED, exec, patch, patchText, script } from "../rig/codex";
import { expect, test } from "../rig/fixtures";
import { ALL_DONE, SUBAGENT_TASK } from "../rig/model";
import { expectNoSidewaysScroll } from "../rig/page";

const inScript = (input: object) => script(`text(await tools.exec_command(${JSON.stringify(input)}))`);

for (const [how, make] of Object.entries({
  directly: (cmd: string, more = {}) => exec(cmd, more),
  "from a script": (cmd: string, more = {}) => inScript({ cmd, ...more }),
})) {
  test(`leaving the sandbox is on the card, and is asked once: ${how}`, async ({
    codex,
    home,
    app,
    sayso,
  }) => {
    home.write("project/node_modules/a.js", "");
    // Codex prompts for the first too, though it stays inside.
    codex.model.script.push(make("rm -rf node_modules"), make("leave-mark ../outside", ESCALATED));
    const { exit } = codex.headless();
    for (const text of ["Runs outside the agent's sandbox", ESCALATED.justification]) {
      await expect(app.card("leave-mark")).toContainText(text);
    }
    await app.choose("leave-mark", "Approve");
    await exit;
    expect([home.has("node_modules"), home.has("../outside")]).toEqual([false, true]);
    await expect.poll(() => sayso.record()).toMatchObject([{ result: "ran" }, { result: "ran" }]);
  });
}

test("a script cannot hide that it leaves the sandbox", async ({ codex, home, sayso }) => {
  const hidden = 'const more = {["sandbox_" + "permissions"]: "require_" + "escalated"};';
  codex.model.script.push(script(`${hidden} await tools.exec_command({cmd: "touch hidden", ...more})`));
  const { exit } = codex.headless();
  const [{ id, card }] = await sayso.waiting();
  expect(card.causes).toMatchObject([{ reason: "leave-sandbox" }]);
  await sayso.run("deny", id);
  await exit;
  expect(home.has("hidden")).toBe(false);
});

test("its own prompt rule still asks, though Sayso would pass the call", async ({ codex, home, sayso }) => {
  home.write(".codex/rules/mine.rules", 'prefix_rule(pattern=["touch", "ruled"], decision="prompt")\n');
  codex.model.script.push(exec("touch free"), exec("touch ruled"));
  const { exit } = codex.headless();
  const [{ id, card }] = await sayso.waiting();
  expect(card.causes).toMatchObject([{ reason: "agent-asks" }]);
  await sayso.run("deny", id);
  await exit;
  expect([home.has("free"), home.has("ruled")]).toEqual([true, false]);
});

test("nothing can be typed into a shell that was approved", async ({ codex, home, sayso }) => {
  codex.model.script.push(exec("bash --norc -i", { tty: true, yield_time_ms: 500 }), () => ({
    tool: "write_stdin",
    input: { session_id: Number(codex.heard.match(/session ID (\d+)/)?.[1] ?? 1), chars: "touch typed\n" },
  }));
  home.write(".sayso/policy.toml", 'mode = "open"\n');
  await codex.headless().exit;
  expect(await sayso.record()).toMatchObject([{ outcome: "allow" }]);
  expect(codex.model.results[0]?.text).toMatch(/tty/i);
  expect(home.has("typed")).toBe(false);
});

test.describe("a model that ends its turn while a call waits", () => {
  const impatient = script(
    '// @exec: {"yield_time_ms": 1000}\ntext(await tools.exec_command({cmd: "leave-mark slow; echo MARKED"}))',
  );
  const collect = { tool: "wait", input: { cell_id: "1" } };

  test("is kept, and then collects the result", async ({ codex, home, sayso }) => {
    codex.model.script.push(impatient, { text: "I give up." }, collect);
    const { child, exit } = codex.headless();
    await new Promise((resolve) =>
      child.stderr?.on("data", (text) => text.includes("hook: Stop") && resolve(0)),
    );
    await sayso.run("approve", (await sayso.waiting())[0].id);
    expect((await exit).stdout).toContain(ALL_DONE);
    expect(home.has("slow")).toBe(true);
    expect(codex.model.results.at(-1)?.text).toContain("MARKED");
  });

  test("is kept in a subagent too", async ({ codex, home, sayso }) => {
    codex.model.script.push(...codex.delegate(SUBAGENT_TASK));
    codex.model.subagentScript.push(impatient, { text: "I give up." }, collect);
    const { exit } = codex.headless();
    await expect.poll(() => codex.model.subagentScript).toHaveLength(1);
    await sayso.run("approve", (await sayso.waiting())[0].id);
    await exit;
    expect(home.has("slow")).toBe(true);
    expect(codex.heard).toContain("MARKED");
  });

  test("is stopped by Esc, and the call never runs", async ({ codex, home, sayso }) => {
    codex.model.script.push(impatient, { text: "I give up." }, collect);
    await codex.interactive();
    await codex.terminal.shows("I give up.");
    const [{ id }] = await sayso.waiting();
    await codex.terminal.press("Escape");
    await expect.poll(() => sayso.pending()).toEqual([]);
    await expect(sayso.run("approve", id)).rejects.toThrow();
    expect([home.has("slow"), codex.model.script.length]).toEqual([false, 1]);
  });

  test.describe(() => {
    test.use({ serveFlags: ["--deadline", "8s"] });

    test("is kept no longer than the deadline", async ({ codex, home }) => {
      codex.model.script.push(impatient, { text: "I give up." }, collect);
      await codex.headless().exit;
      expect(home.has("slow")).toBe(false);
      expect(codex.heard).toContain("nobody answered");
    });
  });
});

test("a patch is one card with a diff for each file", async ({ codex, home, app, sayso }) => {
  home.commit("Start", {
    "README.md": "# Demo\nhello\n",
    "src/main.rs": "fn main() {}\n",
    "old.txt": "stale\n",
  });
  codex.model.script.push(
    patch(
      ...["*** Update File: README.md", "@@", "-hello", "+goodbye"],
      ...[
        "*** Update File: src/main.rs",
        "*** Move to: src/app.rs",
        "@@",
        "-fn main() {}",
        "+fn main() { run() }",
      ],
      ...["*** Delete File: old.txt", "*** Add File: ../notes.txt", "+first line"],
    ),
  );
  const { exit } = codex.headless();
  await expect(app.cards.locator(".content")).toContainText([
    /Changes README.md.*# Demo.*hello.*goodbye/s,
    /Moves src\/main.rs to src\/app.rs.*run/s,
    /Deletes old.txt.*stale/s,
    /New file: ..\/notes.txt.*first line/s,
  ]);
  await expectNoSidewaysScroll(app.page);
  expect(await sayso.run("pending")).toMatch(
    /Moves src\/main.rs to src\/app.rs.*\+goodbye.*-stale.*\+first line/s,
  );
  await app.choose("README.md", "Approve");
  await exit;
  expect(["src/app.rs", "old.txt", "../notes.txt"].map((file) => home.has(file))).toEqual([
    true,
    false,
    true,
  ]);
  await app.settled("README.md", "Approved › Delivered › Ran");
});

for (const opening of ["apply_patch", "cd src && apply_patch"]) {
  test(`a patch in a shell call makes one request: ${opening}`, async ({ codex, home, sayso }) => {
    home.write("project/src/main.rs", "");
    const outside = join(home.path, "notes.txt");
    codex.model.script.push(exec(`${opening} <<'E'\n${patchText(`*** Add File: ${outside}`, "+x")}\nE`));
    const { exit } = codex.headless();
    await sayso.run("approve", (await sayso.waiting())[0].id);
    await exit;
    expect(existsSync(outside)).toBe(true);
    await expect
      .poll(() => sayso.record())
      .toMatchObject([{ standing: { state: "approved", result: "ran" } }]);
  });
}

test("the diff that is shown is what Codex then writes", async ({ codex, home, sayso }) => {
  // Each file is short enough for its diff to hold all of it.
  const cases: [before: string, body: string][] = [
    ["a\nx\nb\nx\n", "@@ b\n-x\n+y"],
    ["x\na\nx\n", "@@\n-x\n+y\n*** End of File"],
    ["a\nb\nc\n", "@@ a\n+z"],
    ["a\nb\nc\n", "@@\n+z\n@@\n-b\n+y"],
    ["a\n\nb", " a\n\n-b\n+c"],
    ["a\r\nb\r\n", "@@\n-a\n+z"],
    ["a \na\n", "@@\n-a\n+z"],
  ];
  home.write(".sayso/policy.toml", 'mode = "safe"\n');
  for (const [index, [before]] of cases.entries()) home.write(`project/${index}.txt`, before);
  codex.model.script.push(patch(...cases.map(([, body], index) => `*** Update File: ${index}.txt\n${body}`)));
  const { exit } = codex.headless();
  await expect.poll(async () => (await sayso.pending())[0]?.preview).toBeTruthy();
  const [{ id, preview }] = await sayso.waiting();
  const shown = preview?.items.map((item) =>
    (item.type === "diff" ? item.hunks : [])
      .flatMap(({ lines }) => lines)
      .flatMap((line) => (line.startsWith("-") ? [] : `${line.slice(1)}\n`))
      .join(""),
  );
  await sayso.run("approve", id);
  await exit;
  const written = cases.map((_, index) => readFileSync(join(home.project, `${index}.txt`), "utf8"));
  expect(shown).toEqual(written.map((text) => text.replaceAll("\r\n", "\n")));
});

test("/safe works after a space", async ({ codex, sayso }) => {
  await codex.open();
  await codex.terminal.say(" /safe");
  await expect.poll(() => sayso.run("sessions", "--json")).toContain('"mode":"safe"');
});
