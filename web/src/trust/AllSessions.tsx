import { useId, useRef } from "preact/hooks";
import type { Session } from "../api/types";
import { useShiftReports } from "../state/steady";
import { isShared, may } from "../team/state";
import { Problem } from "../ui/notices";
import { say } from "../words";
import { ControlBar } from "./ControlBar";
import { useControl } from "./useControl";

export function AllSessions({ sessions }: { sessions: Session[] }) {
  const { send, problem, disabled } = useControl();
  const heading = useId();
  const element = useRef<HTMLElement>(null);
  useShiftReports(element);
  return (
    <section class="session all-sessions" aria-labelledby={heading} ref={element}>
      <div class="screen-head">
        <h2 id={heading}>{say(isShared.value ? "team-own-machines" : "trust-all-sessions")}</h2>
        {sessions.some(({ trust }) => trust.grants.length > 0) && (
          <button
            type="button"
            class="text-button"
            disabled={disabled}
            onClick={() => send({ type: "revoke" })}
          >
            {say("trust-revoke-all")}
          </button>
        )}
      </div>
      <Problem text={problem} />
      <ControlBar tightensOnly={!sessions.every(({ space }) => may("approver", space))} />
    </section>
  );
}
