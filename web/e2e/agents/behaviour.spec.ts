// What Sayso promises of every agent, tried on each real client with its own checks on and off.

import { copyFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Client } from "../rig/client";
import { CLIENTS, expect, test } from "../rig/fixtures";
import { ALL_DONE, PROMPT, SUBAGENT_TASK } from "../rig/model";

const AGENTS = Object.keys(CLIENTS) as (keyof typeof CLIENTS)[];

/** Starts a turn, and returns a wait for its end. */
async function turn(client: Client): Promise<() => Promise<unknown>> {
  const { exit } = client.headless();
  return async () => expect((await exit).stdout).toContain(ALL_DONE);
}

function behaviour() {
  test("routine work passes, an approved call runs once, and feedback reaches the model", async ({
    client,
    home,
    app,
    sayso,
  }) => {
    const { shell, model } = client;
    const feedback = 'Use the "staging" folder instead';
    model.script.push(
      shell("touch routine"),
      { ...shell("leave-mark approved"), saying: "I will leave a mark first." },
      shell("leave-mark approved"),
    );
    const over = await turn(client);
    for (const text of [client.title, PROMPT, "I will leave a mark first."]) {
      await expect(app.card("leave-mark approved")).toContainText(text);
    }
    expect([home.has("routine"), home.has("approved")]).toEqual([true, false]);
    await app.choose("leave-mark approved", "Approve");
    await expect(app.receipts).toContainText(["Approved › Delivered › Ran"]);
    rmSync(join(home.project, "approved"));

    await app.denyWith("leave-mark approved", feedback);
    await over();
    expect(home.has("approved")).toBe(false);
    expect(model.results.at(-1)?.text).toContain(feedback);
    await expect
      .poll(async () =>
        (await sayso.record()).map(({ standing, result }) => [standing?.state, result]).sort(),
      )
      .toEqual([
        [undefined, "ran"],
        ["approved", "ran"],
        ["denied", null],
      ]);
  });

  test.describe(() => {
    test.use({ serveFlags: ["--deadline", "2s"] });

    test("a call that nobody answers is denied", async ({ client, home, sayso }) => {
      client.model.script.push(client.shell("leave-mark late"));
      await (await turn(client))();
      expect(home.has("late")).toBe(false);
      expect(client.heard).toContain("nobody answered");
      expect(await sayso.record()).toMatchObject([{ standing: { state: "expired" } }]);
    });
  });

  test("a daemon that crashes denies the call that waits, and the next", async ({ client, home, sayso }) => {
    client.model.script.push(client.shell("leave-mark orphan"), client.shell("touch routine"));
    const over = await turn(client);
    await sayso.waiting();
    await sayso.kill();
    await over();
    expect([home.has("orphan"), home.has("routine")]).toEqual([false, false]);
    const wayOut = { text: expect.stringMatching(`sayso uninstall ${client.name}.*user's language`) };
    expect(client.model.results).toMatchObject([wayOut, wayOut]);

    await sayso.serve();
    await expect.poll(() => sayso.record()).toMatchObject([{ standing: { state: "withdrawn" } }]);
  });

  test("a missing hook denies with the way out, and prompts still work", async ({ client, home, sayso }) => {
    for (const name of ["sayso", "sayso-hook"]) {
      copyFileSync(join(process.env.SAYSO_BIN_DIR ?? "", name), join(home.path, "bin", name));
    }
    await sayso.run("install", client.name, "--yes");
    rmSync(join(home.path, "bin/sayso-hook"));

    client.model.script.push(client.shell("touch unguarded"));
    await (await turn(client))();
    expect(home.has("unguarded")).toBe(false);
    expect(client.model.results).toMatchObject([{ text: expect.stringContaining("reinstall Sayso") }]);
  });

  test("Esc withdraws the request", async ({ client, home, sayso }) => {
    client.model.script.push(client.shell("leave-mark interrupted"));
    await client.interactive();
    const [request] = await sayso.waiting();
    await expect(async () => {
      await client.terminal.press("Escape");
      await expect.poll(() => sayso.pending(), { timeout: 5000 }).toEqual([]);
    }).toPass({ timeout: 40_000 });
    await expect(sayso.run("approve", request.id)).rejects.toThrow();
    expect(home.has("interrupted")).toBe(false);
  });

  test("a subagent's call waits for an answer", async ({ client, home, sayso }) => {
    client.model.script.push(...client.delegate(SUBAGENT_TASK));
    client.model.subagentScript.push(client.shell("leave-mark delegated"), ...client.report);
    const over = await turn(client);
    const [request] = await sayso.waiting();
    expect(home.has("delegated")).toBe(false);
    await sayso.run("approve", request.id);
    await over();
    expect(home.has("delegated")).toBe(true);
  });

  test("calls of one reply each get their own answer", async ({ client, home, sayso }) => {
    const names = ["first", "second", "third"];
    client.model.script.push({ calls: names.map((name) => client.shell(`leave-mark ${name}`)) });
    const over = await turn(client);
    for (const _ of names) {
      const [{ id, card }] = await sayso.waiting();
      await sayso.run(JSON.stringify(card.action).includes("second") ? "deny" : "approve", id);
    }
    await over();
    expect(names.map((name) => home.has(name))).toEqual([true, false, true]);
  });
}

function trust() {
  test("a grant lasts for its task, and /safe stops the next edit", async ({ client, home, sayso }) => {
    const { shell, model, terminal } = client;
    model.script.push(shell("leave-mark first"), shell("leave-mark granted"), { text: "FIRST_DONE" });
    await client.interactive();
    await sayso.run("approve", (await sayso.waiting())[0].id, "--for", "task");
    await terminal.shows("FIRST_DONE");
    expect([home.has("first"), home.has("granted")]).toEqual([true, true]);

    model.script.push(shell("leave-mark next"), { text: "SECOND_DONE" });
    await terminal.say("Bitte räume jetzt auch noch den zweiten Ordner auf.");
    await sayso.run("deny", (await sayso.waiting())[0].id);
    await terminal.shows("SECOND_DONE");
    expect(model.results.at(-1)?.text).toContain("abgelehnt");

    model.script.push(client.write(join(home.project, "notes.txt"), "Hello"));
    await terminal.say(client.safe);
    await terminal.shows(/\[Sayso\][^[]*safe/i);
    expect(model.script).toHaveLength(1);
    await terminal.say("Weiter.");
    await sayso.waiting();
    expect(home.has("notes.txt")).toBe(false);
  });

  test("/safe is not lost in silence while Sayso is down", async ({ client, sayso }) => {
    client.model.script.push({ text: "The model was asked." });
    await client.open();
    await sayso.kill();
    await client.terminal.say(client.safe);
    await client.terminal.shows(/did not\s+take\s+effect/);
    expect(client.model.script).toHaveLength(1);
  });

  test("files written by one reply take one review", async ({ client, home, sayso }) => {
    const paths = ["a", "b", "c"].map((name) => `${home.path}/${name}.txt`);
    client.model.script.push({ calls: paths.map((path) => client.write(path, "Hello")) });
    const { exit } = client.headless(...client.reaching(home.path));
    await expect.poll(async () => (await sayso.pending())[0]?.siblings).toHaveLength(2);
    const [{ id, siblings }] = await sayso.waiting();
    await sayso.run("approve", id, "--with", siblings.map(({ digest }) => digest).join());
    await exit;
    expect(paths.map((path) => home.has(`../${path.split("/").at(-1)}`))).toEqual([true, true, true]);
  });

  test("an edited command is what runs, and the model is told", async ({ client, app, home }) => {
    client.model.script.push(client.shell("leave-mark proposed"));
    const over = await turn(client);
    await app.edit("leave-mark proposed", "leave-mark edited");
    await app.choose("leave-mark edited", "Approve edit");
    await over();
    expect([home.has("proposed"), home.has("edited")]).toEqual([false, true]);
    expect(client.heard).toContain("leave-mark edited");
    await app.settled("leave-mark edited", "Edited › Approved › Delivered › Ran");
  });
}

for (const agent of AGENTS) {
  test.describe(agent, () => {
    test.use({ agent });
    for (const mode of ["default", "bypass"] as const) {
      test.describe(`${mode} mode`, () => {
        test.use({ mode });
        behaviour();
      });
    }
    trust();
  });
}
