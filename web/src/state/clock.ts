// The desk's time. Deadlines are its own, and a phone's clock may be wrong.

import { signal } from "@preact/signals";
import { language, locale, say } from "../words";

let skewMs = 0;

/** Epoch milliseconds, moving once a second. */
export const now = signal(Date.now());

function tick() {
  now.value = Date.now() + skewMs;
}
setInterval(tick, 1000);

export function setClock(deskNow: number) {
  skewMs = deskNow - Date.now();
  tick();
}

// Narrow is cryptic in some languages: "vor 5 m".
const relative = new Intl.RelativeTimeFormat(locale, { style: language === "en" ? "narrow" : "short" });
const UNITS = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
] as const;

/** A length of time in its largest unit, such as "42 min". */
export function since(time: number): string {
  const elapsed = now.value - time;
  const unit = UNITS.find(([, length]) => elapsed >= length);
  if (!unit) return say("under-a-minute");
  return Math.floor(elapsed / unit[1]).toLocaleString(locale, {
    style: "unit",
    unit: unit[0],
  });
}

export function ago(time: number): string {
  const elapsed = now.value - time;
  const unit = UNITS.find(([, length]) => elapsed >= length);
  return unit ? relative.format(-Math.floor(elapsed / unit[1]), unit[0]) : say("just-now");
}
