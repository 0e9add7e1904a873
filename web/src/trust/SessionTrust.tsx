// What is set for one session: a mode in place of the policy's, and its grants.

import { policy as desk } from "../api/live";
import type { Session } from "../api/types";
import { Lacking } from "../team/parts";
import { isMe, isShared, may } from "../team/state";
import { say } from "../words";
import { ControlBar } from "./ControlBar";
import { coveredSteps } from "./cover";
import { InForce } from "./InForce";
import { Steps } from "./Steps";

/** Where the mode in force comes from. */
export function whyMode({ policy: { mode }, trust: { typed, chosen }, owner }: Session): string {
  const forAll = isMe(owner) ? desk.value?.controls.mode : undefined;
  if (chosen?.mode === mode) return say("trust-why-chosen");
  if (!chosen && typed === mode) return say("trust-why-typed", { mode });
  if (forAll?.mode === mode) return say("trust-why-all");
  if (chosen || forAll) return say("trust-why-project");
  return say(isShared.value ? "team-why-policy" : "trust-why-policy");
}

export function SessionTrust({
  session: { agent, id, activity, policy, trust, space },
}: {
  session: Session;
}) {
  const { typed, chosen, grants } = trust;
  const session = { agent, id };
  const steers = may("approver", space);
  const mode = chosen?.mode ?? typed;
  const suspendsGrants = policy.mode === "safe" || policy.mode === "strict";
  return (
    <>
      {mode && (
        <InForce
          icon="shield"
          tone={mode === "open" ? "bad" : "waiting"}
          title={say(`mode-${mode}`)}
          until={chosen?.until}
          end={steers ? { label: say("trust-end-mode"), control: { type: "end-mode", session } } : undefined}
        >
          {say(`trust-mode-${mode}`)}
        </InForce>
      )}
      {grants.map(({ id: grant, scope, cover, calls, since, until }) => (
        <InForce
          key={`${grant} ${scope}`}
          icon="key"
          tone="good"
          title={say(`trust-scope-${scope}`)}
          since={since}
          until={until}
          end={
            steers ? { label: say("trust-revoke"), control: { type: "revoke", session, grant } } : undefined
          }
        >
          <Steps steps={[...coveredSteps(cover), ...calls]} />
          <p>
            {suspendsGrants && scope !== "batch" ? say("trust-grants-suspended") : say(`trust-ends-${scope}`)}
          </p>
        </InForce>
      ))}
      {activity !== "ended" &&
        (steers ? <ControlBar session={session} /> : <Lacking needs="approver" space={space} />)}
    </>
  );
}
