import type { Standing } from "../api/types";
import { say } from "../words";
import { Icon, type IconName } from "./Icon";

export type Tone = "good" | "bad" | "quiet" | "waiting";

const ICONS: Record<Tone, IconName> = { good: "check", bad: "cross", quiet: "dash", waiting: "clock" };

export function toneOf({ state, result }: Standing): Tone {
  if (state === "pending") return "waiting";
  if (state === "denied" || result === "failed" || result === "held-back") return "bad";
  return state === "approved" || result === "ran" ? "good" : "quiet";
}

export function ToneMark({ tone, icon = ICONS[tone] }: { tone: Tone; icon?: IconName }) {
  return (
    <span class="tone-mark" data-tone={tone}>
      <Icon name={icon} />
    </span>
  );
}

/** The steps that a request has really passed, such as "Approved › Delivered › Ran". */
export function stepsOf({ state, edited, scope, delivered_at, result }: Standing): string {
  const steps = [
    edited && say("edit-done"),
    scope
      ? say("trust-scoped", { state: say(`state-${state}`), scope: say(`trust-scope-${scope}`) })
      : say(`state-${state}`),
    delivered_at && say("delivered"),
    result && say(`result-${result}`),
  ];
  return steps.filter(Boolean).join(" › ");
}
