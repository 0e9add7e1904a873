import { App } from "../rig/app";
import { bash } from "../rig/claude";
import { expect, test } from "../rig/fixtures";
import { Conversation, sendCall } from "../rig/hook";
import { tapWire } from "../rig/page";

const FORCE_PUSH = "git push --force origin main";

for (const [result, shown] of [
  ["ran", "Ran"],
  ["failed", "Failed"],
] as const) {
  test(`an approval shows as delivered, then ${result} @both-sizes`, async ({ app, home }) => {
    const call = sendCall(home, bash("frobnicate"));
    await expect(app.page).toHaveTitle("(1) Sayso");
    await app.choose("frobnicate", "Approve");
    expect((await call.answer).decision).toBe("allow");
    await app.settled("frobnicate", "Approved › Delivered");
    await expect(app.receipts).not.toContainText(`› ${shown}`);

    await call.report(result);
    await app.settled("frobnicate", `Approved › Delivered › ${shown}`);
    await expect(app.page).toHaveTitle("Sayso");
  });
}

test("delivered shows only once the hook has the answer", async ({ app, home, sayso }) => {
  const call = sendCall(home, bash("frobnicate"));
  await app.ready("frobnicate", "Approve");
  // A hook that is stopped for four seconds may give up, so this does not wait for the card to leave.
  call.signal("SIGSTOP");
  await app.choose("frobnicate", "Approve");
  await expect(app.page.getByText("Approved", { exact: true })).toBeVisible();
  expect(await sayso.record()).toMatchObject([{ standing: { state: "approved", delivered_at: null } }]);
  await expect(app.page.getByRole("main")).not.toContainText("› Delivered");
  call.signal("SIGCONT");
  await app.settled("frobnicate", "Approved › Delivered");
});

test("a critical action takes a hold or a confirmation @both-sizes", async ({ app, home, sayso }) => {
  const confirmed = sendCall(home, bash(FORCE_PUSH));
  await app.button(FORCE_PUSH, "Hold to approve").dblclick();
  await expect(app.button(FORCE_PUSH, "Hold to approve")).toBeVisible();
  expect(await sayso.pending()).toHaveLength(1);
  await app.choose(FORCE_PUSH, "Hold to approve");
  await app.choose(FORCE_PUSH, "Yes, approve");
  expect((await confirmed.answer).decision).toBe("allow");
  await expect(app.cards).toHaveCount(0);

  const held = sendCall(home, bash(FORCE_PUSH));
  await app.ready(FORCE_PUSH, "Hold to approve");
  await app.button(FORCE_PUSH, "Hold to approve").hover();
  await app.page.mouse.down();
  expect((await held.answer).decision).toBe("allow");
});

test("a card that moves under a finger takes no press", async ({ app, home, sayso }) => {
  const { page } = app;
  const first = sendCall(home, bash("frobnicate leaving"));
  await expect(app.card("leaving")).toContainText("0 approved");
  await expect(app.button("leaving", "Approve")).toBeEnabled();
  const place = await app.button("leaving", "Approve").boundingBox();
  const second = sendCall(home, bash("frobnicate staying"));
  await expect(app.button("staying", "Approve")).toBeEnabled();
  expect(await app.button("leaving", "Approve").boundingBox()).toEqual(place);

  // With the page's timers in hand, the tap lands right after the move however slow the machine is.
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 5000);
  first.signal("SIGTERM");
  await expect(app.card("leaving").getByRole("status")).toHaveText("Withdrawn");
  await page.clock.runFor(1250);
  await expect(async () => {
    await page.clock.runFor(20);
    expect(await app.button("staying", "Approve").boundingBox()).toEqual(place);
    expect(await app.button("staying", "Approve").isDisabled()).toBe(true);
  }).toPass({ intervals: [50] });
  await app.button("staying", "Approve").click({ force: true });

  // Nor does a press count that began too early.
  await page.mouse.down();
  await page.clock.resume();
  await expect(app.button("staying", "Approve")).toBeEnabled();
  await page.mouse.up();
  expect(await sayso.pending()).toHaveLength(1);
  await app.choose("staying", "Deny");
  expect((await second.answer).decision).toBe("deny");
});

for (const late of ["context", "preview"]) {
  test(`a card takes no press just after its ${late} arrives`, async ({ page, home, sayso }) => {
    const wire = await tapWire(page);
    wire.holding = late;
    await page.clock.install();
    const app = new App(page);
    await app.pair(sayso);
    home.write("notes/old.txt", "Old notes.");
    const talk = await new Conversation(home).begin("Clear the notes.");
    talk.send({ tool: "Write", input: { file_path: `${home.path}/notes/old.txt`, content: "" } });
    await expect.poll(() => wire.held).not.toHaveLength(0);
    await expect(app.cards).toContainText(late === "context" ? "Old notes." : "Working out what it will do");
    await expect(app.button("old.txt", "Deny")).toBeEnabled();

    await page.clock.pauseAt(Date.now() + 5000);
    for (const release of wire.held) release();
    await expect(app.cards).toContainText(late === "context" ? "Clear the notes." : "Old notes.");
    await expect(app.button("old.txt", "Deny")).toBeDisabled();
    await app.button("old.txt", "Deny").click({ force: true });
    await page.clock.resume();
    await expect(app.button("old.txt", "Deny")).toBeEnabled();
    expect(await sayso.pending()).toHaveLength(1);
  });
}

test("a recent denial message is one tap, even after a reload @both-sizes", async ({ app, home }) => {
  sendCall(home, bash("frobnicate first"));
  await app.denyWith("first", "Use <b>staging</b>.");
  await app.settled("first", "Denied");
  await app.page.reload();
  const call = sendCall(home, bash("frobnicate second"));
  await app.choose("second", "Deny with a message");
  await app.choose("second", "Use <b>staging</b>.");
  expect(await call.answer).toMatchObject({
    decision: "deny",
    reason: expect.stringContaining("Use <b>staging</b>."),
  });
});

test("of two simultaneous answers one wins, and the other is told", async ({ app, otherApp, home }) => {
  const call = sendCall(home, bash("frobnicate"));
  // The denial is on its way when the approval arrives.
  await otherApp.page.route("**/decision", async (route) => {
    await call.answer;
    await route.continue();
  });
  await otherApp.choose("frobnicate", "Deny");
  await app.choose("frobnicate", "Approve");

  expect((await call.answer).decision).toBe("allow");
  await expect(otherApp.card("frobnicate").getByRole("alert")).toContainText(/too late.*Chrome on/);
  await otherApp.choose("frobnicate", "OK");
  await otherApp.settled("frobnicate", "Approved");
});

test("a card leaves every screen when the agent stops waiting", async ({ app, otherApp, home }) => {
  const call = sendCall(home, bash("frobnicate"));
  for (const device of [app, otherApp]) await expect(device.card("frobnicate")).toBeVisible();
  call.signal("SIGTERM");
  for (const device of [app, otherApp]) await device.settled("frobnicate", "Withdrawn");
});

test.describe("with a short deadline", () => {
  test.use({ serveFlags: ["--deadline", "3s"] });

  test("an unanswered request expires and is denied", async ({ app, home }) => {
    const call = sendCall(home, bash("frobnicate"));
    await app.settled("frobnicate", "Expired");
    expect((await call.answer).decision).toBe("deny");
  });
});
