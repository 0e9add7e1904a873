// Answers several cards at once.

import { useEffect, useRef } from "preact/hooks";
import { link } from "../api/live";
import {
  decideSeveral,
  isApprovedAlone,
  pickAll,
  picked,
  pickedIds,
  stopPicking,
  togglePick,
} from "../state/picking";
import type { Slot } from "../state/queue";
import { useSteady } from "../state/steady";
import { say } from "../words";
import { AnswerButton } from "./AnswerButton";

/** Stands in place of a card's buttons. */
export function Pick({ slot }: { slot: Slot }) {
  const { id } = slot.request;
  return (
    <label class="option pick">
      <input type="checkbox" checked={pickedIds.value?.has(id)} onChange={() => togglePick(id)} />
      <strong>{say("trust-select-one")}</strong>
      {isApprovedAlone(slot) && <small>{say("trust-select-deny-only")}</small>}
    </label>
  );
}

export function PickBar() {
  const bar = useRef<HTMLElement>(null);
  const ready = useSteady(bar, []).value && link.value === "live";
  useEffect(() => stopPicking, []);
  const all = picked.value;
  const approvable = all.filter((slot) => !isApprovedAlone(slot));
  return (
    <section class="pick-bar" ref={bar} aria-label={say("trust-select")}>
      <p>
        <strong aria-live="polite">{say("trust-selected", { count: all.length })}</strong>
        <button type="button" class="text-button" onClick={pickAll}>
          {say("trust-select-all")}
        </button>
        <button type="button" class="text-button" data-key="escape" onClick={stopPicking}>
          {say("cancel")}
        </button>
      </p>
      <AnswerButton ready={ready && all.length > 0} onPress={() => decideSeveral(all, "deny")} shortcut="d">
        {say("trust-deny-several", { count: all.length })}
      </AnswerButton>
      <AnswerButton
        ready={ready && approvable.length > 0}
        onPress={() => decideSeveral(approvable, "approve")}
        kind="primary"
        shortcut="a"
      >
        {say("trust-approve-several", { count: approvable.length })}
      </AnswerButton>
    </section>
  );
}
