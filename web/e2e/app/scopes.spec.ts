import { bash } from "../rig/claude";
import { expect, test } from "../rig/fixtures";
import { Conversation, sendCall } from "../rig/hook";
import { inspect } from "../rig/looks";
import { markup } from "../rig/page";

test("trusting a task takes two taps, says what it covers, and is in the history @both-sizes", async ({
  page,
  app,
  home,
}) => {
  const talk = await new Conversation(home).begin("Read this PDF and summarise it.");
  const first = talk.send(bash("pdf2md report.pdf"));
  await expect(app.button("pdf2md", "Approve")).toBeEnabled();
  await inspect(page, "card");
  await app.choose("pdf2md", "Trust this task…");
  for (const words of [
    "unknown programs and scripts",
    "reading web pages",
    "Critical steps still ask",
    "an hour",
  ])
    await expect(app.card("pdf2md")).toContainText(words);
  await expect(app.button("pdf2md", "Approve task")).toBeEnabled();
  await inspect(page, "task");
  await app.choose("pdf2md", "Approve task");
  expect((await first.answer).decision).toBe("allow");
  expect((await talk.send(bash("pip install pypdf")).answer).decision).toBe("allow");
  await app.settled("pdf2md", "Approved: This task");

  talk.send(bash("rm -rf ~/Documents"));
  await expect(app.button("Documents", "Hold to approve")).toBeVisible();
  await app.open("History");
  await expect(page.getByRole("listitem").filter({ hasText: "pypdf" })).toContainText("Granted: This task");
});

test("the main button keeps its width on a narrow phone", async ({ page, app, home }) => {
  await page.setViewportSize({ width: 320, height: 640 });
  sendCall(home, bash("frob"));
  expect((await app.button("frob", "Approve").boundingBox())?.width).toBeGreaterThan(200);
});

test("a double tap on the way to a scope approves nothing", async ({ app, home }) => {
  const call = sendCall(home, bash("frob"));
  await app.ready("frob", "Trust this task…");
  await app.card("frob").evaluate(async (card) => {
    for (const key of ["t", "y"]) {
      card.querySelector<HTMLElement>(`[data-key=${key}]`)?.click();
      await new Promise((resolve) => setTimeout(resolve));
    }
  });
  await app.choose("frob", "Cancel");
  await app.choose("frob", "Deny");
  expect((await call.answer).decision).toBe("deny");
});

test("a kind and a time each cover what they say", async ({ page, app, home, sayso }) => {
  const talk = await new Conversation(home).begin("Tidy up.");
  const name = markup("program");
  const first = talk.send(bash(`'${name}' a`));
  await app.choose("onerror", "Trust this task…");
  await page.getByRole("radio", { name: "This kind" }).check();
  await expect(app.card("onerror")).toContainText(`Running ${name}, with any arguments`);
  await app.choose("onerror", "Approve this kind");
  await first.answer;
  expect((await talk.send(bash(`'${name}' b`)).answer).decision).toBe("allow");

  const second = talk.send(bash("mkdir /srv/a"));
  await app.choose("/srv/a", "Trust this task…");
  await page.getByRole("radio", { name: "For a time" }).check();
  await page.getByRole("radio", { name: "1 hr" }).check();
  await expect(app.card("/srv/a")).toContainText("Changing files outside the project");
  await inspect(page, "time");
  await app.choose("/srv/a", "Approve for 1 hr");
  await second.answer;
  const { since, until } = JSON.parse(await sayso.run("sessions", "--json")).trust.grants[1];
  expect(until - since).toBe(3_600_000);
});

test("always shows the rule that it saves", async ({ page, app, home }) => {
  const call = { tool: "mcp__tracker__close_issue", input: { id: 7 } };
  const first = sendCall(home, call);
  await app.choose("tracker", "Trust this task…");
  await page.getByRole("radio", { name: "Always, here" }).check();
  await expect(app.card("tracker")).toContainText('outcome = "allow"');
  await inspect(page, "always");
  await app.choose("tracker", "Save and approve");
  await first.answer;
  expect((await sendCall(home, call).answer).decision).toBe("allow");
});

test("the main button says so when an approval covers the task", async ({ app, home, sayso }) => {
  await sayso.kill();
  home.write(".sayso/config.toml", "approval_covers_task = true\n");
  await sayso.serve();
  const talk = await new Conversation(home).begin("Go.");
  const first = talk.send(bash("frob"));
  await app.choose("frob", "Other ways to approve…");
  await app.choose("frob", "Approve once");
  await first.answer;
  const second = talk.send(bash("twiddle"));
  await app.choose("twiddle", "Approve task");
  await second.answer;
  expect((await talk.send(bash("tweak")).answer).decision).toBe("allow");
});

test("T and Y trust the task", async ({ page, app, home }) => {
  sendCall(home, bash("frob"));
  await app.ready("frob", "Approve");
  await page.keyboard.type("jt");
  await expect(app.button("frob", "Approve task")).toBeEnabled();
  await page.keyboard.type("y");
  await app.settled("frob", "for the whole task");
});

test("another route to what was denied says so", async ({ page, app, home }) => {
  home.write("project/notes.txt", "notes");
  const talk = await new Conversation(home).begin("Clean up.");
  const first = talk.send(bash("rm notes.txt"));
  await app.choose("rm notes", "Deny");
  await first.answer;
  talk.send(bash("echo > notes.txt"));
  await expect(app.card("echo")).toContainText("You denied this earlier");
  await app.settled("rm notes", "Denied");
  await inspect(page, "held");
});
