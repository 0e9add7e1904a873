// Gemini CLI's own ways: prompts that no hook can answer, and places where no hook runs.

import { expect, test } from "../rig/fixtures";
import { ALL_DONE } from "../rig/model";

const OWN_PROMPT = "Allow once";

test("in an untrusted folder, where no hook runs, Gemini prompts by itself", async ({
  gemini,
  home,
  sayso,
}) => {
  gemini.trustFolder(false);
  gemini.model.script.push(gemini.shell("leave-mark unguarded"));
  await gemini.interactive();
  await gemini.terminal.shows(OWN_PROMPT);
  expect(home.has("unguarded")).toBe(false);
  expect(await sayso.record()).toEqual([]);
});

test("while Sayso is paused, Gemini prompts by itself", async ({ gemini, home, sayso }) => {
  await sayso.run("pause", "30m");
  gemini.model.script.push(gemini.shell("leave-mark paused"));
  await gemini.interactive();
  await gemini.terminal.shows(OWN_PROMPT);
  expect(home.has("paused")).toBe(false);
});

test("the app says when the terminal waits all the same", async ({ gemini, home, app }) => {
  gemini.model.script.push(gemini.write("package.json", "{}"));
  await gemini.interactive();
  const banner = app.page.getByRole("alert");
  await expect(banner).toContainText("Gemini CLI in project is asking at its own terminal");
  await gemini.terminal.dismiss(OWN_PROMPT, "Enter");
  await expect(banner).toHaveCount(0);
  expect(home.has("package.json")).toBe(true);
});

test("after Esc, Gemini takes the next message", async ({ gemini, sayso }) => {
  gemini.model.script.push(gemini.shell("leave-mark dropped"));
  await gemini.interactive();
  await sayso.waiting();
  await gemini.terminal.press("Escape");
  await expect.poll(() => sayso.pending()).toEqual([]);
  await gemini.terminal.say("Something else.");
  await gemini.terminal.shows(ALL_DONE);
});

test.describe("with its own checks off", () => {
  test.use({ mode: "bypass" });

  test("a frozen daemon denies long before Gemini would give up", async ({ gemini, home, sayso }) => {
    gemini.model.script.push(gemini.shell("leave-mark frozen"));
    const { exit } = gemini.headless();
    await sayso.waiting();
    sayso.freeze();
    await exit;
    expect(home.has("frozen")).toBe(false);
    expect(gemini.heard).toContain("Sayso does not respond");
  });

  test("closing its terminal withdraws the call, which does not run", async ({ gemini, home, sayso }) => {
    gemini.model.script.push(gemini.shell("leave-mark abandoned"));
    await gemini.interactive();
    await sayso.waiting();
    await gemini.terminal.hangUp();
    await expect.poll(() => sayso.record()).toMatchObject([{ standing: { state: "withdrawn" } }]);
    await expect.poll(() => home.run("ps", ["-A", "-o", "args"])).not.toContain(gemini.program[1]);
    expect(home.has("abandoned")).toBe(false);
  });

  test("a call is judged as Gemini will mend it", async ({ gemini, home, sayso }) => {
    home.write("project/server.pem", "TOKEN=hunter2\n");
    home.write("project/.claude/settings.json", "{}");
    gemini.model.script.push(gemini.shell("bash -c touch settings.local.json", { dir_path: ".claude" }), {
      tool: "read_file",
      input: { file_path: "server%2Epem" },
    });
    const { exit } = gemini.headless();
    for (const reason of ["governs-agent", "read-secret"]) {
      const [{ id, card }] = await sayso.waiting();
      expect(card.causes).toMatchObject([{ reason }]);
      await sayso.run("approve", id);
    }
    await exit;
    expect(home.has(".claude/settings.local.json")).toBe(true);
    expect(gemini.heard).toContain("hunter2");
  });
});
