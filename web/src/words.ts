// The app's words, in the device's language.
//
// To add a message, write it in `locales/LANGUAGE/PART.ftl` for every language, and call
// `say("its-id")` or `say("its-id", { count, name })`. A family of ids is a template that starts with
// their shared prefix. `npm run check` holds ids and values to the English file. A new file needs no
// registering: it is shipped once the app names one of its messages. Give numbers as numbers, and pass
// `locale` to anything from Intl.

import type { Messages } from "../generated/words";

type MessageId = keyof Messages;
/** The ids of messages that take no values. */
export type PlainId = { [Id in MessageId]: Messages[Id] extends [] ? Id : never }[MessageId];

type Value = string | number;
type Message = string | ((values: unknown) => string);

/** The address of each language's messages, from build.mjs. */
declare const LANGUAGE_FILES: Record<string, string>;

const languageOf = (tag: string) => tag.replace(/-.*/, "");

/** The first of the device's languages that is shipped. Its region says how to write dates and numbers. */
function preferredLocale(): string {
  // Some systems report tags that Intl refuses, such as `en-US@posix`.
  const tags = navigator.languages.map((tag) => /^[a-z]{2,3}(-[A-Z]{2}\b)?/.exec(tag)?.[0] ?? "");
  return tags.find((tag) => Object.hasOwn(LANGUAGE_FILES, languageOf(tag))) ?? "en";
}

export const locale = preferredLocale();
export const language = languageOf(locale);

document.documentElement.lang = language;
window.addEventListener("languagechange", () => preferredLocale() !== locale && location.reload());

// Making one of these takes milliseconds, so each waits for its first use.
let numbers: Intl.NumberFormat | undefined;
let plurals: Intl.PluralRules | undefined;

export function numeral(amount: number): string {
  numbers ??= new Intl.NumberFormat(locale);
  return numbers.format(amount);
}

const show = (value: Value) => (typeof value === "number" ? numeral(value) : value);

function pick(value: Value, forms: Record<string, string>, fallback: string) {
  if (Object.hasOwn(forms, value)) return forms[value];
  plurals ??= new Intl.PluralRules(locale);
  return (typeof value === "number" ? forms[plurals.select(value)] : undefined) ?? forms[fallback];
}

const messages: Record<MessageId, Message> = (await import(`${LANGUAGE_FILES[language]}`)).default(
  show,
  pick,
);

export function say<Id extends MessageId>(id: Id, ...[values]: Messages[Id]): string {
  // A desk that is newer than this page can name a state or a kind that has no words here.
  const message: Message = messages[id] ?? id;
  return typeof message === "string" ? message : message(values);
}

/** For an id made from a code that the API's types do not list. */
export const isPlain = (id: string): id is PlainId => typeof messages[id as MessageId] === "string";
