// An argument's tests, as rows of text that a person can edit.

import { isNumeral, parse, stringify } from "./exact";
import type { Comparison } from "./types";

export const TESTS = [
  "eq",
  "contains",
  "glob",
  "regex",
  "lt",
  "le",
  "gt",
  "ge",
  "exists",
  "missing",
] as const;
export type TestName = (typeof TESTS)[number];
export type Test = { name: TestName; text: string };

/** Several of these are alternatives. Each of the others can be there once. */
export const takesList = (name: TestName) => ["eq", "contains", "glob", "regex"].includes(name);
export const takesNothing = (name: TestName): name is "exists" | "missing" =>
  name === "exists" || name === "missing";
export const takesNumber = (name: TestName) => !takesList(name) && !takesNothing(name);

/** `50` is a number and `true` a boolean. In quotes, they are text. */
function scalarOf(text: string): unknown {
  try {
    return isNumeral(text) || /^(true|false|".*")$/s.test(text) ? parse(text) : text;
  } catch {
    return text;
  }
}

function textOf(name: string, value: unknown): string {
  const isPlain = typeof value === "string" && (name !== "eq" || (value !== "" && scalarOf(value) === value));
  return isPlain ? value : stringify(value);
}

export function testsOf({ exists, ...rest }: Comparison): Test[] {
  const presence: Test[] = exists == null ? [] : [{ name: exists ? "exists" : "missing", text: "" }];
  const others = Object.entries(rest).flatMap(([name, values]) =>
    [values ?? []].flat().map((value) => ({ name: name as TestName, text: textOf(name, value) })),
  );
  return [...presence, ...others];
}

export function comparisonOf(tests: Test[]): Comparison {
  const comparison: Record<string, unknown> = {};
  for (const [name, texts] of byName(tests)) {
    if (takesNothing(name)) comparison.exists = name === "exists";
    else if (takesNumber(name)) comparison[name] = scalarOf(texts[0] ?? "");
    else comparison[name] = name === "eq" ? texts.map(scalarOf) : texts;
  }
  return comparison;
}

export function byName(tests: Test[]): [TestName, string[]][] {
  const names = [...new Set(tests.map(({ name }) => name))];
  return names.map((name) => [name, tests.filter((test) => test.name === name).map(({ text }) => text)]);
}
