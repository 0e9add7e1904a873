import type { App } from "../rig/app";
import { bash } from "../rig/claude";
import { expect, test } from "../rig/fixtures";
import { sendCall } from "../rig/hook";
import { inspect } from "../rig/looks";
import { tap } from "../rig/page";
import { Reply } from "../rig/reply";

const write = (name: string) => ({
  tool: "Write",
  input: { file_path: `/srv/site/${name}.html`, content: `<h1>${name}</h1>\n` },
});
const rowOf = (app: App, text: string) =>
  app.cards
    .getByRole("list", { name: /in the same reply/ })
    .getByRole("listitem")
    .filter({ hasText: text });

test("five writes are one review, from which any can be left out @both-sizes", async ({
  page,
  app,
  home,
}) => {
  const reply = new Reply(home, ["index", "about", "shop", "help", "legal"].map(write));
  const first = reply.send(0);
  await expect(app.card("index")).toContainText("New file");
  await app.ready("index", "Approve");
  const place = await app.button("index", "Approve").boundingBox();
  reply.write();
  await expect(app.button("index", "Review 4 more")).toBeVisible();
  expect(await app.button("index", "Approve").boundingBox()).toEqual(place);
  await inspect(page, "arrived");

  await app.choose("index", "Review 4 more");
  await rowOf(app, "<h1>shop</h1>").getByRole("checkbox").uncheck();
  await expect(app.button("index", "Approve 4")).toBeEnabled();
  await inspect(page, "review");
  await app.choose("index", "Approve 4");
  const decisions = [(await first.answer).decision];
  for (const index of [1, 2, 3, 4]) decisions.push((await reply.send(index).answer).decision);
  expect(decisions).toEqual(["allow", "allow", "deny", "allow", "allow"]);
});

test("the card's own call can be left out too", async ({ app, home }) => {
  const reply = new Reply(home, ["index", "about"].map(write));
  const first = reply.send(0);
  await expect(app.cards).toHaveCount(1);
  reply.write();
  await app.choose("index", "Review 1 more");
  await rowOf(app, "The call above").getByRole("checkbox").uncheck();
  await app.choose("index", "Approve 1");
  expect((await first.answer).decision).toBe("deny");
  expect((await reply.send(1).answer).decision).toBe("allow");
});

test("a call that came after the review opened, or a critical one left closed, asks by itself", async ({
  page,
  app,
  home,
}) => {
  const reply = new Reply(home, [write("index"), write("about"), bash("sudo reboot"), write("late")]);
  const first = reply.send(0);
  await expect(app.cards).toHaveCount(1);
  reply.write(3);
  await app.choose("index", "Review 2 more");
  await expect(rowOf(app, "reboot").getByRole("checkbox")).toBeDisabled();
  reply.write();
  await expect(app.button("index", "Review 1 more")).toBeVisible();
  await inspect(page, "critical");
  await app.choose("index", "Approve 2");
  await first.answer;
  await app.settled("index", "A batch");
  expect((await reply.send(1).answer).decision).toBe("allow");
  reply.send(2);
  reply.send(3);
  await expect(app.cards).toHaveCount(2);
});

test("a critical call that is opened and ticked needs the confirmation", async ({
  page,
  app,
  home,
  sayso,
}) => {
  const reply = new Reply(home, [write("index"), bash("sudo reboot")]);
  reply.write();
  const first = reply.send(0);
  await expect.poll(async () => (await sayso.pending())[0]?.siblings.length).toBe(1);
  await page.reload();
  await rowOf(app, "reboot").getByRole("button", { name: "Open it" }).click();
  await rowOf(app, "reboot").getByRole("checkbox").check();
  await app.choose("index", "Hold to approve");
  await app.choose("index", "Yes, approve");
  await first.answer;
  expect((await reply.send(1).answer).decision).toBe("allow");
});

test("one denial covers the whole review", async ({ app, home }) => {
  const reply = new Reply(home, ["index", "about"].map(write));
  const first = reply.send(0);
  await expect(app.cards).toHaveCount(1);
  reply.write();
  await app.choose("index", "Review 1 more");
  await expect(app.button("index", "Deny 2")).toBeVisible();
  await app.denyWith("index", "Use ./out.");
  await first.answer;
  expect((await reply.send(1).answer).reason).toContain("Use ./out.");
});

test("selected cards are answered together, but a critical one is never approved so @both-sizes", async ({
  page,
  app,
  home,
}) => {
  const calls = ["frob", "sudo reboot", "twiddle", "tweak"].map((command) => sendCall(home, bash(command)));
  await expect(app.cards).toHaveCount(4);
  await page.getByRole("button", { name: "Select", exact: true }).click();
  await page.getByRole("button", { name: "Select all" }).click();
  await app.card("tweak").getByRole("checkbox").uncheck();
  await expect(page.getByRole("button", { name: "Deny 3" })).toBeEnabled();
  await inspect(page, "selecting");
  await tap(page.getByRole("button", { name: "Approve 2" }));
  await expect(app.cards).toHaveCount(2);

  await page.keyboard.type("jvjv");
  await expect(page.getByRole("button", { name: "Deny 2" })).toBeEnabled();
  await page.keyboard.type("d");
  const answers = await Promise.all(calls.map(({ answer }) => answer));
  expect(answers.map(({ decision }) => decision)).toEqual(["allow", "deny", "allow", "deny"]);
});
