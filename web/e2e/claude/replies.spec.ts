// Answers that are more than yes or no, and what the card knows of a real session.

import { ask, bash, PROMPT } from "../rig/claude";
import { expect, test } from "../rig/fixtures";
import { ALL_DONE } from "../rig/model";

test("a command edited while Claude prompts is what runs, and the model is told", async ({
  claude,
  app,
  home,
}) => {
  claude.model.script.push(bash("leave-mark proposed"));
  await claude.interactive();
  await app.edit("leave-mark proposed", "leave-mark edited");
  await app.choose("leave-mark edited", "Approve edit");
  await claude.terminal.shows(ALL_DONE);
  expect([home.has("proposed"), home.has("edited")]).toEqual([false, true]);
  expect(claude.heard).toContain("leave-mark edited");
  await app.settled("leave-mark edited", "Edited › Approved › Delivered › Ran");
});

test("the card shows the prompt, the agent's words and the tmux pane", async ({ claude, app }) => {
  claude.model.script.push({ ...bash("leave-mark told"), saying: "I will leave a mark first." });
  await claude.interactive();
  for (const text of [
    PROMPT,
    "I will leave a mark first.",
    "tmux 0:0.0",
    "main",
    "also asked at the terminal",
  ]) {
    await expect(app.card("leave-mark told")).toContainText(text);
  }
  await app.open("Sessions");
  await expect(app.page.getByRole("listitem")).toContainText(["Waiting for you"]);
  await claude.terminal.dismiss("Do you want to proceed?", "1");
  await expect(app.page.getByRole("listitem")).toContainText(["Finished"]);
});

test("a question is answered from the browser", async ({ claude, app }) => {
  claude.model.script.push(
    ask(
      ["Which colour?", { Red: "Warm", Blue: "Cold" }],
      ["Which checks?", { Lint: "Fast", Tests: "Slow" }, "several"],
    ),
  );
  await claude.interactive();
  for (const label of ["Blue", "Lint"]) await app.cards.getByLabel(label).check();
  await app.cards.getByLabel("Anything else").fill("Spelling");
  await app.choose("Which colour?", "Send answer");
  await claude.terminal.shows(ALL_DONE);
  expect(claude.model.results).toMatchObject([
    { failed: false, text: expect.stringMatching(/Blue.*Lint, Spelling/s) },
  ]);
  await app.settled("Which colour?", "Delivered");
});

test("a plan is sent back, then approved, from the browser", async ({ claude, app }) => {
  // Claude shows the plan in the file that it names to the model.
  const write = (title: string) => () => ({
    tool: "Write",
    input: {
      file_path: claude.heard.match(/\/\S+\/plans\/[\w-]+\.md/)?.[0],
      content: `# ${title}\n\n- Sweep`,
    },
  });
  const present = { tool: "ExitPlanMode", input: {} };
  claude.model.script.push(write("First plan"), present, write("Second plan"), present);
  await claude.interactive("plan");
  await expect(app.cards.getByRole("heading")).toHaveText(["Review a plan", "First plan"]);
  await app.denyWith("First plan", "Dust first.");
  await app.settled("First plan", "Denied");
  await app.choose("Second plan", "Approve plan");
  await claude.terminal.shows(ALL_DONE);
  expect(claude.model.results).toMatchObject([
    { failed: false },
    { failed: true, text: expect.stringContaining("Dust first.") },
    { failed: false },
    { failed: false, text: expect.stringMatching(/approved.*Second plan/is) },
  ]);
});
