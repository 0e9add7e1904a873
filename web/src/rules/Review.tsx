// What a change would have done to the latest calls, above the button that saves it.

import { TONES } from "../domain";
import { isShared } from "../team/state";
import { Problem } from "../ui/notices";
import { Subject } from "../ui/Subject";
import { useTask } from "../ui/useTask";
import { useToggle } from "../ui/useToggle";
import { numeral, say } from "../words";
import { rulesApi } from "./api";
import type { Change, Impact, Outcome } from "./types";
import { useReply } from "./useReply";

const FIRST_SHIFTS = 4;

export function Verdicts({ before, after }: { before: Outcome; after: Outcome }) {
  return (
    <span class="verdicts">
      {before !== after && `${say(`rules-verdict-${before}`)} → `}
      <span class="badge" data-tone={TONES[after]}>
        {say(`rules-verdict-${after}`)}
      </span>
    </span>
  );
}

function Findings({ impact }: { impact: Impact }) {
  const { looked_at: count, looser, tighter, unjudged, shifts } = impact;
  const [showsAll, toggle] = useToggle();
  if (count === 0) return <p class="hint">{say("rules-impact-no-calls")}</p>;
  return (
    <>
      <p class="tally">
        {looser > 0 && <b data-tone="waiting">{say("rules-impact-looser", { count: looser })}</b>}
        {tighter > 0 && <b data-risk="read">{say("rules-impact-tighter", { count: tighter })}</b>}
        {looser + tighter === 0 && <b data-tone="quiet">{say("rules-impact-none")}</b>}
      </p>
      {shifts.length > 0 && (
        <ul class="shifts">
          {shifts.slice(0, showsAll ? undefined : FIRST_SHIFTS).map((shift) => (
            <li>
              <Subject text={shift.subject} />
              <span class="hint">
                {shift.risk === "critical" ? (
                  <b data-risk="critical">{say("risk-critical")}</b>
                ) : (
                  say(`risk-${shift.risk}`)
                )}
                {shift.count > 1 && ` · ${numeral(shift.count)}×`}
              </span>
              <Verdicts {...shift} />
            </li>
          ))}
        </ul>
      )}
      {shifts.length > FIRST_SHIFTS && (
        <button type="button" class="text-button" aria-expanded={showsAll} onClick={toggle}>
          {showsAll ? say("card-collapse") : say("pending-more", { count: shifts.length - FIRST_SHIFTS })}
        </button>
      )}
      <p class="hint">{say("rules-impact-looked", { count })}</p>
      {unjudged > 0 && (
        <details class="unjudged">
          <summary>{say("rules-impact-unjudged", { count: unjudged })}</summary>
          <p class="hint">{say("rules-impact-unjudged-why")}</p>
          {impact.unjudged_subjects.map((subject) => (
            <Subject text={subject} />
          ))}
        </details>
      )}
    </>
  );
}

type Props = {
  /** Absent while there is nothing to save, for the reason in `lack`. */
  change?: Change;
  lack?: string;
  action: string;
  delayMs?: number;
  onSaved: () => void;
};

export function Review({ change, lack, action, delayMs, onSaved }: Props) {
  const { value, problem, stale, answered } = useReply(change, rulesApi.impact, delayMs);
  // A shared desk can save with no machine linked to try the change on. It checks the change as it saves.
  const task = useTask();
  async function save(seen: Change) {
    // After a refusal, the policy as it now is shows why.
    await rulesApi.change(seen).catch((error) => rulesApi.refresh().then(() => Promise.reject(error)));
    onSaved();
  }
  return (
    <>
      <div class="findings" aria-live="polite" aria-busy={change && stale}>
        {value ? (
          <Findings impact={value} />
        ) : (
          !problem && <p class="hint">{change ? say("rules-impact-busy") : lack}</p>
        )}
      </div>
      <Problem text={change && (task.problem.value ?? problem)} />
      <button
        type="button"
        class="button"
        data-kind={change?.type === "remove" ? "danger" : "primary"}
        // Another's change of the policy must not swallow a tap: the desk merges it, or refuses.
        disabled={!answered || (!value && !isShared.value) || task.busy.value}
        onClick={() => change && task.run(() => save(change))}
      >
        {action}
      </button>
    </>
  );
}
