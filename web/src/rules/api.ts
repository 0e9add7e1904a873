// The policy's routes, and the policy as this page last saw it.

import { computed, signal } from "@preact/signals";
import { send } from "../api/client";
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

let latest = 0;

/** A slow reply must not undo a later one. */
async function take(reply: Promise<Written>) {
  const turn = ++latest;
  const policy = await reply;
  if (turn === latest || !written.value) written.value = policy;
}

export const rulesApi = {
  refresh: () => take(call("GET", "policy")),
  change: (change: Change) => take(call("POST", "policy", change)),
  restore: ({ number, current }: VersionDetail) =>
    take(call("POST", `policy/versions/${number}/restore`, { current })),
  impact: (change: Change) => call<Impact>("POST", "policy/impact", change),
  sample: (sample: Sample) => call<Trial>("POST", "policy/sample", sample),
  choices: () => call<Choices>("GET", "policy/choices"),
  versions: (limit: number) => call<Version[]>("GET", `policy/versions?limit=${limit}`),
  version: (number: number) => call<VersionDetail>("GET", `policy/versions/${number}`),
  suggestions: () => call<Suggestion[]>("GET", "suggestions"),
  dismiss: (id: string) => send("DELETE", `suggestions/${encodeURIComponent(id)}`),
};
