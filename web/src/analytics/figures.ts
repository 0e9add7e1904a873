// The figures of analytics, and how each is written.

import type { components } from "../../generated/api";
import { call } from "../api/client";
import { locale, say } from "../words";

type Schemas = components["schemas"];
export type Stats = Schemas["Stats"];
export type Counts = Schemas["Counts"];
export type Period = (typeof PERIODS)[number];
export type Step = Schemas["StatsStep"];

export const PERIODS = ["day", "week", "month", "year", "all"] as const;
/** What can become of a call that does not pass, from the foot of a column upwards. */
export const STOPS = ["approved", "denied", "expired", "blocked", "unanswered"] as const;
export const FATES = ["passed", ...STOPS] as const;
export type Fate = (typeof FATES)[number];

export function readStats(period: Period, project?: string, agent?: string) {
  const query = new URLSearchParams({ period, offset: String(-new Date().getTimezoneOffset()) });
  const zone = new Intl.DateTimeFormat().resolvedOptions().timeZone;
  for (const [name, value] of Object.entries({ zone, project, agent })) {
    if (value !== undefined) query.set(name, value);
  }
  return call<Stats>("GET", `stats?${query}`);
}

export const sumOf = (counts: Counts, fates: readonly Fate[]) =>
  fates.reduce((sum, fate) => sum + counts[fate], 0);
export const callsOf = (counts: Counts) => sumOf(counts, FATES);
export const askedOf = (counts: Counts) => sumOf(counts, STOPS) - counts.blocked;
export const fateName = (fate: Fate) => say(`analytics-fate-${fate}`);

export const percent = (part: number, whole: number) =>
  (whole && part / whole).toLocaleString(locale, { style: "percent", maximumFractionDigits: 1 });

const UNITS = [
  ["hour", 3_600_000],
  ["minute", 60_000],
  ["second", 1000],
] as const;

/** A length of time in its largest unit, such as "4.2 sec". */
export function lengthOf(time: number): string {
  const [unit, size] = UNITS.find(([, size]) => time >= size) ?? ["millisecond", 1];
  const amount = time / size;
  return amount.toLocaleString(locale, { style: "unit", unit, maximumFractionDigits: amount < 10 ? 1 : 0 });
}

const NAMES: Record<Step, Intl.DateTimeFormatOptions> = {
  hour: { weekday: "short", hour: "numeric" },
  day: { weekday: "short", month: "short", day: "numeric" },
  month: { month: "short", year: "numeric" },
  year: { year: "numeric" },
};

export const stepName = (at: number, step: Step) => new Date(at).toLocaleString(locale, NAMES[step]);
export const dateOf = (at: number) => new Date(at).toLocaleDateString(locale, { dateStyle: "medium" });
