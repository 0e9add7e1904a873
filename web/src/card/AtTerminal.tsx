import { computed } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { snapshots } from "../api/live";
import { agentName } from "../names";
import { fetchSessions, keyOf, sessions } from "../state/sessions";
import { isMe } from "../team/state";
import { Literal } from "../ui/Literal";
import { Banner } from "../ui/notices";
import { say } from "../words";
import { folderName } from "./actions";

export const atTerminal = computed(() =>
  [...(sessions.value?.values() ?? [])].filter(
    ({ activity, owner }) => activity === "at-terminal" && isMe(owner),
  ),
);

/** The agents that ask at their own terminal, for which there is no card. */
export function AtTerminal() {
  // The next snapshot tries again, and the Sessions screen reports a failure.
  useEffect(() => snapshots.subscribe((count) => void (count > 0 && fetchSessions().catch(() => {}))), []);
  return atTerminal.value.map((session) => {
    const who = say("notice-who", {
      agent: agentName(session.agent),
      folder: folderName(session.project ?? session.host),
    });
    return (
      <Banner key={keyOf(session)} title={say("sessions-activity-at-terminal")}>
        <p>
          <Literal text={say("notice-at-terminal", { who })} />
        </p>
      </Banner>
    );
  });
}
