// What the builder knows of each kind of condition.

import { RISKS } from "../domain";
import type { IconName } from "../ui/Icon";
import { isPlain, say } from "../words";
import { choices } from "./api";
import type { Kind, ValueKind } from "./model";

/** In the order of the palette. */
export const ICONS: Record<Exclude<Kind, "all" | "any" | "not">, IconName> = {
  command: "terminal",
  directory: "folder",
  tool: "key",
  server: "plug",
  effect: "pulse",
  risk: "warning",
  argument: "list",
  project: "branch",
  agent: "message",
  tool_type: "file",
  target: "globe",
};

export const GROUPS = ["any", "not", "all"] as const;

const words = (text: string) => text.split(/, */);

/** Offered after what the record has seen. */
const COMMON: Partial<Record<ValueKind, readonly string[]>> = {
  command: words("git status, git diff, git commit, git push, gh pr create, npm test, npm install, docker"),
  tool: words("Bash, Read, Write, Edit, WebFetch"),
  agent: words("claude, codex, gemini"),
  tool_type: words("shell, read, write, fetch, web-search, mcp, bookkeeping, other"),
  effect: words("read, write, delete, run, git, install, network, remote, secret, system, unknown"),
  risk: RISKS,
};

/** Whether the values are Sayso's own words, as against text that a person may type. */
export const isFixed = (kind: ValueKind) => kind === "effect" || kind === "tool_type" || kind === "risk";

export function offered(kind: ValueKind): string[] {
  const seen: Partial<Record<ValueKind, string[]>> = choices.value ?? {};
  const lists = [seen[kind] ?? [], COMMON[kind] ?? []];
  return [...new Set((isFixed(kind) ? lists.reverse() : lists).flat())];
}

/** One of Sayso's own words, in the device's language. */
export function wordFor(kind: ValueKind, value: string): string | undefined {
  const id = kind === "risk" ? `risk-${value}` : `rules-${kind}-${value}`;
  return isFixed(kind) && isPlain(id) ? say(id) : undefined;
}

/** What a reason code means. */
export function noteFor(kind: ValueKind, value: string): string | undefined {
  const id = `reason-${value}`;
  return kind === "effect" && isPlain(id) ? say(id) : undefined;
}
