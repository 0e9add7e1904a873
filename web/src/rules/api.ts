// The policy's routes, and the policy as this page last saw it.

import { computed, signal } from "@preact/signals";
import { send } from "../api/client";
import { spaceName } from "../team/state";
import { parse, stringify } from "./exact";
import type {
  Change,
  Choices,
  Impact,
  Sample,
  Suggestion,
  Trial,
  Version,
  VersionDetail,
  Written,
} from "./types";

async function call<Reply>(method: string, path: string, body?: object): Promise<Reply> {
  return parse(await (await send(method, path, body && stringify(body))).text());
}

export const written = signal<Written | undefined>(undefined);
export const rules = computed(() => written.value?.document?.rule ?? []);
export const choices = signal<Choices | undefined>(undefined);

spaceName.subscribe(() => {
  written.value = undefined;
  choices.value = undefined;
});

let queue: Promise<unknown> = Promise.resolve();

/** One at a time, so that no slow reply undoes a later one, and a page never takes its own save for a conflict. */
function take(method: string, path: string, body?: object): Promise<void> {
  const space = spaceName.value;
  const taken = queue.then(async () => {
    // A change that is still in line must not land in a space that was chosen later.
    if (space !== spaceName.value) return;
    const now = await call<Written>(method, path, body);
    if (space === spaceName.value) written.value = now;
  });
  queue = taken.catch(() => {});
  return taken;
}

export const rulesApi = {
  refresh: () => take("GET", "policy"),
  change: (change: Change) => take("POST", "policy", change),
  restore: ({ number, current }: VersionDetail) =>
    take("POST", `policy/versions/${number}/restore`, { current }),
  impact: (change: Change) => call<Impact>("POST", "policy/impact", change),
  sample: (sample: Sample) => call<Trial>("POST", "policy/sample", sample),
  choices: () => call<Choices>("GET", "policy/choices"),
  versions: (limit: number) => call<Version[]>("GET", `policy/versions?limit=${limit}`),
  version: (number: number) => call<VersionDetail>("GET", `policy/versions/${number}`),
  suggestions: () => call<Suggestion[]>("GET", "suggestions"),
  dismiss: (id: string) => send("DELETE", `suggestions/${encodeURIComponent(id)}`),
};
