// JSON in which every number keeps its digits. JavaScript would round a long id, and turn `1.0` into `1`.

const KEY = "exact number";
const TOKENS = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const WRAPPED = new RegExp(`\\{"${KEY}":"([\\d.eE+-]+)"\\}`, "g");

export const isNumeral = (text: string) => /^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$/.test(text);

const wrap = (token: string) =>
  token.startsWith('"') || String(Number(token)) === token ? token : JSON.stringify({ [KEY]: token });

/** What the API's types call a number may be a wrapper, which only `stringify` should look into. */
export const parse = <Value>(json: string): Value => JSON.parse(json.replace(TOKENS, wrap));

export const stringify = (value: unknown) => JSON.stringify(value).replace(WRAPPED, "$1");
