// Compiles the Fluent files to JavaScript, so that the app needs no parser and loads one language.
// Run as a program, it prints the types of the messages, for tsc.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parse } from "@fluent/syntax";

const LOCALES = "../locales";
const quote = JSON.stringify;

export const languages = readdirSync(LOCALES).filter((name) => /^[a-z]{2,3}$/.test(name));
const parts = readdirSync(`${LOCALES}/en`).filter((name) => /^[^.].*\.ftl$/.test(name));

/** The pattern of each message in a file, by id. */
function read(language, part) {
  const path = `${LOCALES}/${language}/${part}`;
  const { body } = parse(existsSync(path) ? readFileSync(path, "utf8") : "", { withSpans: false });
  const junk = body.find(({ type }) => type === "Junk");
  if (junk) throw new Error(`${path}: ${junk.annotations[0].message}:\n${junk.content}`);
  return new Map(body.filter(({ type }) => type === "Message").map(({ id, value }) => [id.name, value]));
}

/** A message as a JavaScript expression, and the type of each of its values. */
function compile(id, file) {
  const types = new Map();
  function expression(node) {
    switch (node.type) {
      case "Pattern":
        return `(${node.elements.map(expression).join("+")})`;
      case "Placeable":
        return expression(node.expression);
      case "TextElement":
      case "NumberLiteral":
        return quote(node.value);
      case "StringLiteral":
        return quote(node.parse().value);
      case "MessageReference":
        if (!file.has(node.id.name)) throw new Error(`${id}: \`${node.id.name}\` is not in the same file`);
        return expression(file.get(node.id.name));
      case "VariableReference":
        if (!types.has(node.id.name)) types.set(node.id.name, "string | number");
        return `show(values[${quote(node.id.name)}])`;
      case "SelectExpression":
        if (node.selector.type === "VariableReference") return select(node);
    }
    throw new Error(`${id}: a message can hold only text, variables, selectors and other messages`);
  }
  function select({ selector: { id: variable }, variants }) {
    const keyOf = ({ key }) => key.name ?? key.value;
    const counts = variants.every((variant) => /^(\d+|zero|one|two|few|many|other)$/.test(keyOf(variant)));
    if (!types.has(variable.name) || counts) types.set(variable.name, counts ? "number" : "string | number");
    const forms = variants.map((variant) => `${quote(keyOf(variant))}:${expression(variant.value)}`);
    const fallback = keyOf(variants.find((variant) => variant.default));
    return `pick(values[${quote(variable.name)}],{${forms}},${quote(fallback)})`;
  }
  return { code: expression(file.get(id)), types };
}

/** Whether `code` names a message: as `"its-id"`, or as in `` `its-${kind}` ``. */
function namedIn(code) {
  const whole = new Set(Array.from(code.matchAll(/\bsay\("([\w-]+)"|"(\w+-[\w-]+)"/g), ([, a, b]) => a ?? b));
  const starts = Array.from(code.matchAll(/`([\w-]+-)\$\{/g), ([, start]) => start);
  return (id) => whole.has(id) || starts.some((start) => id.startsWith(start));
}

/** The files that the app says anything from. The others are for the gate and the desk. */
function partsOfTheApp() {
  const sources = readdirSync("src", { recursive: true }).filter((name) => /\.tsx?$/.test(name));
  const isNamed = namedIn(sources.map((name) => readFileSync(`src/${name}`, "utf8")).join("\n"));
  return parts.filter((part) => [...read("en", part).keys()].some(isNamed));
}

/** A module with the app's messages in one language. English fills any gap. */
export function moduleOf(language) {
  const entries = partsOfTheApp().flatMap((part) => {
    const file = new Map([...read("en", part), ...read(language, part)]);
    return [...file.keys()].map((id) => {
      const { code, types } = compile(id, file);
      return `${quote(id)}:${types.size > 0 ? "(values)=>" : ""}${code}`;
    });
  });
  return `export default (show, pick) => ({${entries}});`;
}

/** Only what is shipped has a type, so tsc refuses a message that the app would lack. */
function declarations() {
  const members = partsOfTheApp().flatMap((part) => {
    const file = read("en", part);
    return [...file.keys()].map((id) => {
      const values = [...compile(id, file).types].map(([name, type]) => `${quote(name)}: ${type}`);
      return `  ${quote(id)}: [${values.length > 0 ? `values: { ${values.join("; ")} }` : ""}];\n`;
    });
  });
  return `export interface Messages {\n${members.join("")}}`;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) console.log(declarations());
