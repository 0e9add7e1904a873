// The step of an answer that chooses how far an approval reaches.

import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import type { Offers, Reach } from "../api/types";
import { useSteady } from "../state/steady";
import { coveredSteps, HOUR, lengthOf, MINUTE } from "../trust/cover";
import { Steps } from "../trust/Steps";
import { Chips } from "../ui/Chips";
import { Literal } from "../ui/Literal";
import { say } from "../words";
import { AnswerButton } from "./AnswerButton";
import { Cancel } from "./forms";

const SCOPES = ["task", "kind", "time", "project", "everywhere"] as const;
const LENGTHS = [15 * MINUTE, HOUR, 4 * HOUR] as const;

type Choice = (typeof SCOPES)[number] | "once";

export const hasOffers = (offers: Offers) => SCOPES.some((scope) => offers[scope]);

function Terms({ scope, offers }: { scope: Choice; offers: Offers }) {
  const offer = scope === "once" ? null : offers[scope];
  return (
    <>
      {offer && typeof offer !== "string" && (
        <>
          <h3>{say("trust-lets-through")}</h3>
          <Steps steps={coveredSteps(offer)} />
        </>
      )}
      <p>{say(`trust-ends-${scope}`)}</p>
      {typeof offer === "string" && (
        <pre>
          <Literal text={offer.trimEnd()} />
        </pre>
      )}
    </>
  );
}

function approvalOf(scope: Choice, seconds: number): string {
  if (scope === "time") return say("trust-approve-for", { length: lengthOf(seconds) });
  return scope === "project" || scope === "everywhere"
    ? say("trust-approve-always")
    : say(`trust-approve-${scope}`);
}

type Props = {
  offers: Offers;
  ready: boolean;
  critical: boolean;
  onApprove: (reach: Pick<Reach, "scope" | "seconds">) => void;
  onClose: () => void;
};

export function ScopeForm({ offers, ready, critical, onApprove, onClose }: Props) {
  const offered = SCOPES.filter((scope) => offers[scope]);
  // A rule lasts, so it is never the one that is chosen at first.
  const startsOnce = offers.task_by_default || !offers.task;
  const chosen = useSignal<Choice>(startsOnce ? "once" : "task");
  const length = useSignal<number>(LENGTHS[0]);
  const scope = chosen.value;
  const terms = useRef<HTMLDivElement>(null);
  const couldBeRead = useSteady(terms, [scope]);
  return (
    <>
      <Chips<Choice>
        legend={say("trust-how-far")}
        values={startsOnce ? ["once", ...offered] : offered}
        chosen={chosen}
        labelOf={(value) => say(`trust-scope-${value}`)}
      />
      {scope === "time" && (
        <Chips legend={say("trust-how-long")} values={LENGTHS} chosen={length} labelOf={lengthOf} />
      )}
      <div class="terms" aria-live="polite" ref={terms}>
        <Terms scope={scope} offers={offers} />
      </div>
      <Cancel onPress={onClose} />
      <AnswerButton
        ready={ready && couldBeRead.value}
        onPress={() => onApprove({ scope, seconds: scope === "time" ? length.value : null })}
        kind={critical ? "danger" : "primary"}
        shortcut="y"
      >
        {approvalOf(scope, length.value)}
      </AnswerButton>
    </>
  );
}
