// Grants, batches, /safe and the language rule, with Claude Code in its terminal.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { bash } from "../rig/claude";
import { expect, test } from "../rig/fixtures";
import { ALL_DONE } from "../rig/model";

const QUESTION = "Do you want to proceed?";

test("a four-step PDF task takes one approval, and is no blank cheque", async ({
  claude,
  app,
  home,
  sayso,
}) => {
  home.write("Documents/report.pdf", "%PDF");
  home.write("bin/pdf-check", "#!/bin/sh\necho converter-ready\n", 0o755);
  home.write("bin/pdf-convert", '#!/bin/sh\necho quarterly-figures > "$2"\n', 0o755);
  home.write("bin/pdf-view", '#!/bin/sh\ncat "$1"\n', 0o755);
  // Were it let through by mistake, this only leaves a mark.
  home.write("bin/rm", "#!/bin/sh\nleave-mark removed\n", 0o755);
  claude.model.script.push(
    bash("pdf-check"),
    bash("mkdir ~/summaries"),
    bash("pdf-convert ~/Documents/report.pdf ~/summaries/report.txt"),
    bash("pdf-view ~/summaries/report.txt"),
    bash("rm -rf ~/Documents"),
    { text: "SUMMARY_WRITTEN" },
    bash("pdf-view ~/summaries/report.txt again"),
  );
  await claude.interactive();
  await app.choose("pdf-check", "Trust this task…");
  await app.choose("pdf-check", "Approve task");

  await expect(app.card("rm -rf ~/Documents")).toBeVisible();
  expect(claude.model.results.map(({ failed }) => failed)).toEqual([false, false, false, false]);
  expect(claude.model.results[3]?.text).toContain("quarterly-figures");
  const granted = (await sayso.record()).filter(({ by }) => by?.type === "grant");
  expect(granted).toHaveLength(3);
  await app.choose("rm -rf", "Deny");
  await claude.terminal.shows("SUMMARY_WRITTEN");
  expect(home.has("removed")).toBe(false);

  await claude.terminal.say("Now show it to me once more.");
  await expect(app.card("report.txt again")).toBeVisible();
});

test("five writes outside the project take one review", async ({ claude, app, home, sayso }) => {
  const names = ["one", "two", "three", "four", "five"];
  // Claude makes the paths absolute before its hook, but not in its transcript.
  claude.model.script.push({ calls: names.map((name) => claude.write(`../site/${name}.txt`, `${name}\n`)) });
  await claude.interactive();
  await app.choose("one.txt", "Review 4 more");
  await app.cards
    .getByRole("listitem")
    .filter({ hasText: "three.txt" })
    .getByRole("checkbox")
    .first()
    .uncheck();
  await app.choose("one.txt", "Approve 4");
  await claude.terminal.shows(ALL_DONE);
  const written = names.filter((name) => existsSync(join(home.path, "site", `${name}.txt`)));
  expect(written).toEqual(["one", "two", "four", "five"]);
  expect((await sayso.record()).filter(({ standing }) => standing)).toHaveLength(1);
});

test("/safe is confirmed without the model, and stops the next edit", async ({ claude, app, home }) => {
  await claude.open();
  await claude.terminal.say("/safe");
  await claude.terminal.shows("Safe mode is on");
  expect(claude.heard).toBe("");
  claude.model.script.push(claude.write(join(home.project, "notes.txt"), "text\n"));
  await claude.terminal.say("Write the notes.");
  await expect(app.card("notes.txt")).toContainText(/safe/i);
  expect(home.has("notes.txt")).toBe(false);
});

test.describe("with the setting", () => {
  test.use({ serveFlags: ["--approval-covers-task"] });

  test("a yes at Claude's own prompt covers the task", async ({ claude, home }) => {
    claude.model.script.push(bash("leave-mark first"), bash("leave-mark second"));
    await claude.interactive();
    await claude.terminal.dismiss(QUESTION, "1");
    await claude.terminal.shows(ALL_DONE);
    expect(home.has("second")).toBe(true);
  });
});

test("a Chinese task is denied in Chinese after an English notification", async ({ claude, app }) => {
  claude.model.script.push(
    { tool: "Bash", input: { command: "sleep 1", description: "Wait a moment", run_in_background: true } },
    { text: "WAITING" },
    bash("leave-mark later"),
  );
  await claude.open();
  await claude.terminal.say("请在后台等一会儿，然后留下标记。");
  await app.choose("leave-mark later", "Deny");
  await claude.terminal.shows(ALL_DONE);
  expect(claude.heard).toContain("task-notification");
  expect(claude.model.results.at(-1)?.text).toContain("拒绝了此调用");
});
