import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Card, Edit } from "../api/types";
import { needsOwnLook } from "../trust/cover";
import { Subject } from "../ui/Subject";
import { say } from "../words";
import { kindOf, subjectOf } from "./actions";
import { Causes } from "./Causes";
import { Forecasts } from "./Forecasts";
import { HeldDenial } from "./HeldDenial";
import { Payload } from "./Payload";
import type { Fate, Review } from "./review";

type TickProps = { card: Card; title: string; fate: Fate; open: boolean; onTick: (ticked: boolean) => void };

function Tick({ card, title, fate, open, onTick }: TickProps) {
  return (
    <label class="tick">
      <input
        type="checkbox"
        checked={fate === "runs"}
        disabled={!open || fate === "closed"}
        onChange={({ currentTarget }) => onTick(currentTarget.checked)}
      />
      <strong>{title}</strong>
      <span class="badge">{kindOf(card).badge}</span>
      <small>{say(`trust-sibling-${fate === "closed" ? "asks" : fate}`)}</small>
    </label>
  );
}

type Props = { review: Review; own: Card; open: boolean };

function Sibling({ sibling, review, own, open }: Props & { sibling: Edit }) {
  const { card, preview, digest } = sibling;
  const fate = review.fateOf(sibling);
  const unticked = needsOwnLook(card) ? "asks" : "left-out";
  // The card has given the reasons that they share.
  const causes = card.causes.filter(
    ({ why, risk }) => risk === "critical" || own.causes.every((cause) => cause.why !== why),
  );
  const body = useMemo(
    () => (
      <>
        <HeldDenial card={card} />
        <Causes causes={causes} subject={subjectOf(card)} />
        <Payload card={card} preview={preview} />
        <Forecasts preview={preview} cwd={card.cwd} />
      </>
    ),
    [digest],
  );
  return (
    <li data-risk={card.risk} data-fate={fate}>
      <Tick
        card={card}
        title={kindOf(card).title}
        fate={fate}
        open={open}
        onTick={(ticked) => review.setFate(sibling, ticked ? "runs" : unticked)}
      />
      {fate === "closed" ? (
        <button type="button" class="opener" onClick={() => review.setFate(sibling, "asks")}>
          <Subject text={subjectOf(card)} />
          {say("trust-sibling-open")}
        </button>
      ) : (
        body
      )}
    </li>
  );
}

/** The card's own call and those that follow it, each with a tick. */
export function Siblings({ review, own, open }: Props) {
  const { shown, ownRuns } = review;
  const section = useRef<HTMLElement>(null);
  const counted = useRef(shown.length);
  // A browser would keep the buttons in place, and push what has just been asked for out of sight.
  useLayoutEffect(() => {
    const firstNew = section.current?.querySelectorAll("ol > li")[counted.current + 1];
    (counted.current === 0 ? firstNew && section.current : firstNew)?.scrollIntoView({ block: "start" });
    firstNew?.querySelector<HTMLElement>(":enabled")?.focus({ preventScroll: true });
    counted.current = shown.length;
  }, [shown.length]);

  if (shown.length === 0) return null;
  const heading = say("trust-siblings", { count: shown.length + 1 });
  return (
    <section class="siblings" ref={section}>
      <h3>{heading}</h3>
      <ol aria-label={heading}>
        <li data-fate={ownRuns ? "runs" : "left-out"}>
          <Tick
            card={own}
            title={say("trust-sibling-own")}
            fate={ownRuns ? "runs" : "left-out"}
            open={open}
            onTick={review.setOwnRuns}
          />
        </li>
        {shown.map((sibling) => (
          <Sibling key={sibling.digest} sibling={sibling} review={review} own={own} open={open} />
        ))}
      </ol>
    </section>
  );
}
