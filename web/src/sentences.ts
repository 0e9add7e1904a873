// The desk's English sentences, said again from their codes in the device's language.

import type { Cause, Entry, Standing } from "./api/types";
import { isPlain, say } from "./words";

/** Why a call stopped or passed. A rule's own words stay as they were written. */
export function whyOf({
  reason: code,
  by,
  risk,
  why,
}: Pick<Cause | Entry, "reason" | "by" | "risk" | "why">): string {
  const id = `reason-${code}`;
  if (!by || !isPlain(id)) return why;
  const reason = say(id);
  switch (by.type) {
    case "rule":
      return by.why ?? reason;
    case "mode": {
      const isRoutine = risk === "read" || risk === "routine";
      return isRoutine && (by.mode === "strict" || by.mode === "safe")
        ? say(`by-mode-${by.mode}`, { reason })
        : reason;
    }
    case "denied":
    case "grant":
    case "away":
    case "paused":
      return say(`by-${by.type}`, { reason });
    default:
      return reason;
  }
}

function stateOf({ state, edited, scope, device: name, member }: Standing): string {
  const device = name ?? say("standing-some-device");
  if (state === "denied")
    return member ? say("team-standing-denied", { member, device }) : say("standing-denied", { device });
  if (state !== "approved") return say(`standing-${state}`);
  const reach = scope && scope !== "once" ? say(`standing-for-${scope}`) : "";
  if (member)
    return say(edited ? "team-standing-edited" : "team-standing-approved", { member, device, reach });
  return say(edited ? "standing-edited" : "standing-approved", { device, reach });
}

export function summaryOf(whole: Standing): string {
  const standing = stateOf(whole);
  return whole.sequel ? say(`sequel-${whole.sequel}`, { standing }) : standing;
}

/** A problem whose code has no sentence here keeps the desk's own, which names the cause. */
export function problemOf({ error, message }: { error?: string; message?: string }): string | undefined {
  const id = `problem-${error}`;
  return isPlain(id) ? say(id) : message;
}
