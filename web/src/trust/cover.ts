// What a grant lets through, in plain words.

import type { Card, Cover, Kind } from "../api/types";
import { locale, say } from "../words";

/** The effects that a timed grant can name. A task's grant has them all. */
export const EFFECTS = ["write", "run", "unknown", "install", "network", "system", "git"] as const;

function kindStep(kind: Kind): string {
  switch (kind.type) {
    case "program":
      return say("trust-kind-program", kind);
    case "tool":
      return say("trust-kind-tool", { name: kind.server ? `${kind.server}/${kind.name}` : kind.name });
    case "file": {
      const step = say(kind.changes ? "trust-kind-change" : "trust-kind-read", { name: kind.path });
      return kind.critical ? say("trust-kind-critical", { step }) : step;
    }
    case "site":
      return say("trust-kind-site", { name: kind.host });
    case "remote":
      return say("trust-kind-remote", { name: kind.command, folder: kind.folder });
    case "sandbox":
      return say("trust-kind-sandbox");
  }
}

export function coveredSteps({ effects, kinds }: Cover): string[] {
  const named = EFFECTS.filter((effect) => effects.includes(effect));
  const steps =
    named.length === EFFECTS.length ? [say("trust-local")] : named.map((name) => say(`trust-effect-${name}`));
  return [...steps, ...kinds.map(kindStep)];
}

export const isHeldDenial = ({ causes }: Card) => causes.some(({ by }) => by?.type === "denied");

/** Such a call is never approved as one of many, unless the person singles it out. */
export const needsOwnLook = (card: Card) =>
  card.risk === "critical" || card.question !== null || isHeldDenial(card);

export const MINUTE = 60;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Whole minutes, hours or days, such as "15 min". */
export function lengthOf(seconds: number): string {
  const [unit, size] = seconds >= DAY ? ["day", DAY] : seconds >= HOUR ? ["hour", HOUR] : ["minute", MINUTE];
  return (seconds / size).toLocaleString(locale, { style: "unit", unit });
}
