import { bash } from "../rig/claude";
import { expect, test } from "../rig/fixtures";
import type { Home } from "../rig/home";
import { sendCall } from "../rig/hook";
import { expectNoSidewaysScroll, markup } from "../rig/page";

type Case = { command: string; prepare(home: Home): void; says: string[] };

const CASES: Record<string, Case> = {
  "a delete": {
    command: "rm -rf src",
    prepare(home) {
      home.commit("Start", { "src/kept.txt": "In git." });
      home.write(`project/src/${markup("file")}`, "Nowhere else.");
    },
    says: ["Deletes 2 files", "Git cannot restore 1 file", markup("file")],
  },
  "a reset": {
    command: "git reset --hard HEAD~1",
    prepare(home) {
      home.commit("Start", { "notes.txt": "First." });
      home.commit(markup("subject"));
      home.write("project/notes.txt", "Second.");
    },
    says: ["Discards uncommitted work in 1 file", "notes.txt", "Drops 1 commit", markup("subject")],
  },
  "a forced push": {
    command: "git push --force origin main",
    prepare: (home) => home.diverge([markup("ours"), "Tidy"], [markup("theirs")]),
    says: [
      "Sends 2 commits to origin",
      markup("ours"),
      "Overwrites 1 commit",
      markup("theirs"),
      "last fetch",
    ],
  },
  "a script": {
    command: "./deploy.sh",
    prepare: (home) => home.write("project/deploy.sh", `#!/bin/sh\nfrobnicate '${markup("body")}'\n`, 0o755),
    says: ["Runs", markup("body")],
  },
  "a delete that is known only when it runs": {
    command: 'rm -rf "$(frobnicate)"',
    prepare() {},
    says: ["Sayso could not work"],
  },
};

for (const [name, { command, prepare, says }] of Object.entries(CASES)) {
  test(`the card says what ${name} will do @both-sizes`, async ({ app, home }) => {
    prepare(home);
    sendCall(home, bash(command));
    for (const text of says) await expect(app.cards.locator(".forecasts")).toContainText(text);
    await expect(app.page.locator("img")).toHaveCount(0);
    await expectNoSidewaysScroll(app.page);
  });
}

test("an edit is a diff against the disk, with the call as sent in reach @both-sizes", async ({
  app,
  home,
}) => {
  home.write("notes/list.txt", `one\ntwo\n${markup("line")}\nfour`);
  const input = { file_path: `${home.path}/notes/list.txt`, old_string: "wo", new_string: "welve" };
  sendCall(home, { tool: "Edit", input });
  await expect(app.cards.locator("del")).toHaveText(["two"]);
  await expect(app.cards.locator("ins")).toHaveText(["twelve"]);
  await expect(app.cards.locator(".line[data-number='3']")).toHaveText(markup("line"));
  await expect(app.cards).toContainText("No line feed at the end of the file");
  await app.button("list.txt", "Show the call as sent").click();
  await expect(app.cards.locator("ins")).toHaveText(["twelve", "welve"]);
});

test("a settled card keeps its preview, so nothing moves", async ({ app, home }) => {
  home.diverge(["Ours"], ["Theirs"]);
  const call = sendCall(home, bash("git push --force origin main"));
  await expect(app.cards).toContainText("Theirs");
  await app.ready("git push", "Deny");
  const place = await app.cards.boundingBox();
  await app.page.clock.install();
  await app.page.clock.pauseAt(Date.now() + 5000);
  call.signal("SIGTERM");
  await expect(app.cards.getByRole("status")).toHaveText("Withdrawn");
  expect(await app.cards.boundingBox()).toEqual(place);
});
