// Any rule goes from the file through the builder's own model and back into the file unchanged.

import { readFileSync } from "node:fs";
import { parse, stringify } from "../../src/rules/exact";
import { isComplete, modelOf, ruleOf } from "../../src/rules/model";
import type { Change, Written } from "../../src/rules/types";
import { POLICY, policyOf } from "../rig/builder";
import { expect, test } from "../rig/fixtures";

const FILES = 12;
const RULES_IN_A_FILE = 15;

const quoted = (texts: string[]) => texts.map((text) => JSON.stringify(text));
const AWKWARD = [
  "50",
  "true",
  '"50"',
  '"',
  " a ",
  "a\nb",
  "#",
  "\\d",
  "é😀\u202e",
  '{"exact number":"1"}',
  "1.0",
];
const NAMES = quoted(["a", "mcp__mail__*", "two words", "é"]);
const RISKS = quoted(["read", "routine", "sensitive", "critical"]);
const NUMBERS = [
  "0",
  "-7",
  "1.0",
  "-0.0",
  "0.1",
  "2.5e-7",
  "1e20",
  "0xff",
  "9007199254740993",
  "-9223372036854775808",
];
const PATHS = quoted(["to", "a.b", "0", "__proto__", "exact number", "items.*.id", "toString"]);

const LISTS: Record<string, string[]> = {
  agent: quoted(["claude", "codex", "gemini", "mcp"]),
  server: NAMES,
  tool: NAMES,
  target: NAMES,
  tool_type: quoted(["shell", "Web_Search", "mcp"]),
  command: quoted(["git status", "npm run 'a b'", "ls -la"]),
  directory: quoted(["src", "~/my notes", "/srv/é"]),
  project: quoted(["~", "/srv/shop"]),
  effect: quoted(["write", "force-push", "NETWORK"]),
};
const TEST_LISTS: Record<string, string[]> = {
  eq: [...quoted([...AWKWARD, ""]), ...NUMBERS, "true", "false"],
  contains: quoted(AWKWARD),
  glob: NAMES,
  regex: quoted(["^a$", "\\d+", '"']),
};

/** Writes random rules as TOML. */
class Author {
  readonly keys = new Set<string>();

  constructor(private seed: number) {}

  below(bound: number): number {
    this.seed = (Math.imul(this.seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.seed / 2 ** 32) * bound);
  }

  one = (values: string[]) => values[this.below(values.length)] ?? "";
  several = (make: () => string) => Array.from({ length: 1 + this.below(3) }, make);
  oneOrList = (make: () => string) => (this.below(2) ? make() : `[${this.several(make).join(", ")}]`);
  distinct = (values: string[]) => [...new Set(this.several(() => this.one(values)))];

  pair(key: string, value: string): string {
    this.keys.add(key);
    return `${key} = ${value}`;
  }

  comparison(): string {
    if (this.below(8) === 0) return "{ exists = false }";
    const pairs = this.distinct([...Object.keys(TEST_LISTS), "lt", "le", "gt", "ge", "exists"]).map((key) => {
      const values = TEST_LISTS[key];
      return this.pair(
        key,
        values ? this.oneOrList(() => this.one(values)) : key === "exists" ? "true" : this.one(NUMBERS),
      );
    });
    return `{ ${pairs.join(", ")} }`;
  }

  value(key: string, depth: number): string {
    const table = () => `{ ${this.conditions(depth - 1).join(", ")} }`;
    if (key === "not") return table();
    if (key === "all" || key === "any") return this.oneOrList(table);
    if (key === "risk") return this.one(RISKS);
    if (key !== "argument") return this.oneOrList(() => this.one(LISTS[key] ?? []));
    return `{ ${this.distinct(PATHS)
      .map((path) => `${path} = ${this.comparison()}`)
      .join(", ")} }`;
  }

  conditions(depth: number): string[] {
    const groups = depth > 0 ? Array(4).fill(["all", "any", "not"]).flat() : [];
    const keys = this.distinct([...Object.keys(LISTS), "risk", "argument", "argument", ...groups]);
    return keys.map((key) => this.pair(key, this.value(key, depth)));
  }

  approval(): string {
    const by = this.distinct(NAMES);
    const values: Record<string, string> = {
      by: `[${by.join(", ")}]`,
      count: String(1 + this.below(by.length)),
      not_own: this.one(["true", "false"]),
      passkey: this.one(["true", "false"]),
    };
    const pairs = this.distinct(Object.keys(values)).map((key) => this.pair(key, values[key] ?? ""));
    return `{ ${pairs.join(", ")} }`;
  }

  rule(number: number): string {
    const when = this.conditions(3);
    // An allow rule has to name something outside any `not`.
    const mayAllow = when.some((pair) => !/^(all|any|not) /.test(pair));
    const outcome = this.one(mayAllow ? ["allow", "allow", "ask", "deny"] : ["ask", "deny"]);
    const optional = [
      this.below(2) && this.pair("name", JSON.stringify(`${number}${this.one(AWKWARD)}`)),
      this.below(2) && this.pair("why", JSON.stringify(this.one([...AWKWARD, ""]))),
      outcome === "allow" && this.below(2) && this.pair("up_to", this.one(RISKS)),
      outcome === "ask" && this.below(2) && this.pair("approval", this.approval()),
    ];
    const pairs = [this.pair("outcome", `'${outcome}'`), ...when, ...optional.filter(Boolean)];
    return `\n# Rule ${number}\n[[rule]]\n${pairs.join(" # Kept\n")}\n`;
  }
}

test("any rule survives file to builder to file unchanged", async ({ home, sayso }) => {
  const authorization = `Bearer ${readFileSync(`${home.path}/.sayso/data/terminal-token`, "utf8")}`;
  async function policy(change?: Change) {
    const headers = { authorization, "content-type": "application/json" };
    const sent = change && { method: "POST", body: stringify(change) };
    const response = await fetch(`${sayso.url}/api/policy`, { headers, ...sent });
    const reply = await response.text();
    expect(response.status, reply).toBe(200);
    const { document, problem } = parse<Written>(reply);
    expect(problem).toBeNull();
    return document?.rule ?? [];
  }

  const author = new Author(8);
  for (let file = 0; file < FILES; file++) {
    const text = Array.from({ length: RULES_IN_A_FILE }, (_, number) => author.rule(number)).join("");
    home.write(POLICY, text);
    const rules = await policy();
    expect(rules).toHaveLength(RULES_IN_A_FILE);
    const rebuilt = rules.map((old) => {
      // As a draft is stored for a reload.
      const model = JSON.parse(JSON.stringify(modelOf(old)));
      expect(isComplete(model.root)).toBe(true);
      return { old, rule: ruleOf(model) };
    });
    for (const pair of rebuilt) await policy({ type: "replace", ...pair });
    expect(policyOf(home)).toBe(text);

    // Written anew, they also say the same.
    home.write(POLICY, 'mode = "normal"\n');
    for (const { rule } of rebuilt) await policy({ type: "add", rule });
    expect((await policy()).map(stringify)).toEqual([...new Set(rules.map(stringify))]);
  }

  const { Rule, Comparison, Terms } = JSON.parse(await sayso.run("schema")).definitions;
  expect([...author.keys].sort()).toEqual(
    Object.keys({ ...Rule.properties, ...Comparison.properties, ...Terms.properties }).sort(),
  );
});
