// `claude -p`: nobody is at a terminal, so the hook holds each call until a device answers.

import { join } from "node:path";
import { bash } from "../rig/claude";
import { expect, test } from "../rig/fixtures";
import { sendCall } from "../rig/hook";

test("a client killed while the hook holds takes the card away", async ({ claude, home, app }) => {
  claude.model.script.push(bash("leave-mark orphan"));
  const run = claude.headless();
  await expect(app.card("leave-mark orphan")).toBeVisible();
  run.child.kill("SIGKILL");
  await app.settled("leave-mark orphan", "Withdrawn");
  expect(home.has("orphan")).toBe(false);
});

test("an agent's own `sayso approve` is denied", async ({ claude, sayso, home, app }) => {
  sendCall(home, bash("leave-mark wanted"));
  await expect(app.card("leave-mark wanted")).toBeVisible();
  const [waiting] = await sayso.pending();

  claude.model.script.push(bash(`sayso approve ${waiting?.id}`), bash("sayso pair"));
  await claude.headless("--permission-mode", "bypassPermissions").exit;
  const refused = { failed: true, text: expect.stringContaining("an agent may not") };
  expect(claude.model.results).toMatchObject([refused, refused]);
  expect(await sayso.pending()).toMatchObject([{ id: waiting?.id }]);
});

test("a call that Claude also prompts for asks once", async ({ claude, home, app, sayso }) => {
  const file = ".claude/commands/tidy.md";
  claude.model.script.push({
    tool: "Write",
    input: { file_path: join(home.project, file), content: "Tidy up." },
  });
  const run = claude.headless();
  await app.choose(file, "Hold to approve");
  await app.choose(file, "Yes, approve");
  await run.exit;
  expect(home.has(file)).toBe(true);
  await expect.poll(() => sayso.record()).toMatchObject([{ standing: { state: "approved", result: "ran" } }]);
});
