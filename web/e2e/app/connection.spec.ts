import type { Page } from "@playwright/test";
import { App } from "../rig/app";
import { bash } from "../rig/claude";
import { expect, test } from "../rig/fixtures";
import { sendCall } from "../rig/hook";
import { tapWire } from "../rig/page";

test("a browser that connects late sees everything pending", async ({ page, sayso, home }) => {
  for (const [index, name] of ["first", "second"].entries()) {
    sendCall(home, bash(`frobnicate ${name}`));
    await expect.poll(() => sayso.pending()).toHaveLength(index + 1);
  }
  // The device's clock is a day ahead.
  await page.clock.install({ time: Date.now() + 86_400_000 });
  const app = new App(page);
  await app.pair(sayso);
  await expect(app.cards).toContainText(["frobnicate first", "frobnicate second"]);
  await expect(app.card("first").getByRole("timer")).toHaveText(/^(10:00|[89]:\d\d)$/);
});

test("offline it says so and queues nothing, then catches up @both-sizes", async ({ page, sayso, home }) => {
  const wire = await tapWire(page);
  const app = new App(page);
  await app.pair(sayso);
  const leaving = sendCall(home, bash("frobnicate leaving"));
  sendCall(home, bash("frobnicate staying"));
  await expect(app.button("staying", "Approve")).toBeEnabled();
  await expect(app.cards).toHaveCount(2);

  wire.refusing = true;
  for (const socket of wire.sockets) await socket.close();
  await expect(page.getByRole("alert")).toContainText("Offline");
  await app.button("staying", "Approve").click({ force: true });
  leaving.signal("SIGTERM");
  await expect.poll(() => sayso.pending()).toHaveLength(1);
  sendCall(home, bash("frobnicate arriving"));
  await expect.poll(() => sayso.pending()).toHaveLength(2);

  wire.refusing = false;
  await app.settled("leaving", "Withdrawn");
  await expect(app.cards).toContainText(["staying", "arriving"]);
  await expect(page.getByRole("alert")).toHaveCount(0);
  expect(await sayso.pending()).toHaveLength(2);
});

const REMEDIES: Record<string, (page: Page) => Promise<unknown>> = {
  "pings stop": (page) => page.clock.fastForward(30_000),
  "the tab wakes": (page) => page.evaluate(() => document.dispatchEvent(new Event("visibilitychange"))),
};

for (const [name, remedy] of Object.entries(REMEDIES)) {
  test(`a silent connection is replaced when ${name}`, async ({ page, sayso, home }) => {
    const wire = await tapWire(page);
    await page.clock.install();
    const app = new App(page);
    await app.pair(sayso);
    wire.muted = new Set(wire.sockets);
    sendCall(home, bash("frobnicate"));
    await expect.poll(() => sayso.pending()).toHaveLength(1);
    await expect(app.cards).toHaveCount(0);
    await remedy(page);
    // Sooner than the app would notice the silence unaided.
    await expect(app.card("frobnicate")).toBeVisible({ timeout: 15_000 });
  });
}

test("an answer that does not get through says so", async ({ app, home }) => {
  const call = sendCall(home, bash("frobnicate"));
  await app.page.route("**/decision", (route) => route.abort(), { times: 1 });
  await app.choose("frobnicate", "Approve");
  await expect(app.card("frobnicate").getByRole("alert")).toContainText("did not confirm");
  await app.choose("frobnicate", "Deny");
  expect((await call.answer).decision).toBe("deny");
});

test("an answer that the desk cannot take just now can be given again", async ({ app, home }) => {
  const call = sendCall(home, bash("frobnicate"));
  const json = { error: "conflict", message: "The policy keeps changing." };
  await app.page.route("**/decision", (route) => route.fulfill({ status: 409, json }), { times: 1 });
  await app.choose("frobnicate", "Approve");
  await expect(app.card("frobnicate").getByRole("alert")).toContainText("The policy has changed");
  await app.choose("frobnicate", "Deny");
  expect((await call.answer).decision).toBe("deny");
});

test("a policy that does not load is a banner until it is mended", async ({ app, home }) => {
  home.write(".sayso/policy.toml", 'mode = "<b>lax</b>"\n');
  await sendCall(home, bash("ls")).answer;
  await expect(app.page.getByRole("alert")).toContainText(/policy\.toml.*<b>lax<\/b>/s);
  home.write(".sayso/policy.toml", 'mode = "safe"\n');
  await sendCall(home, bash("ls")).answer;
  await expect(app.page.getByText("Safe mode")).toBeVisible();
  await expect(app.page.getByRole("alert")).toHaveCount(0);
});
