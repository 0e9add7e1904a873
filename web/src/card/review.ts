// The review of the later calls of a card's reply. It holds only those that the person has been shown:
// one that arrives later moves nothing and is answered by nothing, until they ask to see it.

import { useSignal } from "@preact/signals";
import type { Edit, Request } from "../api/types";
import { needsOwnLook } from "../trust/cover";

/** What an approval does to a call. One that is `closed` has not been opened, and `asks` too. */
export type Fate = "runs" | "left-out" | "asks" | "closed";

export type Review = ReturnType<typeof useReview>;

const firstFates = (siblings: Edit[]) =>
  siblings.map(({ digest, card }): [string, Fate] => [digest, needsOwnLook(card) ? "closed" : "runs"]);

export function useReview({ siblings }: Request) {
  // Those that came with the card are there from its first moment.
  const fates = useSignal(new Map(firstFates(siblings)));
  const ownRuns = useSignal(true);
  const shown = siblings.filter(({ digest }) => fates.value.has(digest));
  const unseen = siblings.filter(({ digest }) => !fates.value.has(digest));
  const withFate = (fate: Fate) => shown.filter(({ digest }) => fates.value.get(digest) === fate);
  return {
    shown,
    unseen,
    running: withFate("runs"),
    leftOut: withFate("left-out"),
    /** Whether the card's own call is among those approved. */
    ownRuns: ownRuns.value || shown.length === 0,
    fateOf: ({ digest }: Edit) => fates.value.get(digest) ?? "closed",
    setFate({ digest }: Edit, fate: Fate) {
      fates.value = new Map(fates.value).set(digest, fate);
    },
    setOwnRuns(runs: boolean) {
      ownRuns.value = runs;
    },
    showUnseen() {
      fates.value = new Map([...fates.value, ...firstFates(unseen)]);
    },
  };
}
