import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../api/client";
import { snapshots } from "../api/live";
import { written } from "./api";
import { stringify } from "./exact";

/**
 * A `stale` reply is being replaced, and stays on show so that the page does not jump.
 * One that is `answered` is at least about this question, though the policy may have changed since.
 */
export type Reply<Value> = { value?: Value; problem?: string; stale: boolean; answered: boolean };

/** Asks once `question` has stood still for `delayMs`, and again when the policy changes or the desk is back. */
export function useReply<Question, Value>(
  question: Question | undefined,
  ask: (question: Question) => Promise<Value>,
  delayMs = 0,
): Reply<Value> {
  const asked = stringify([question]);
  const key = stringify([asked, written.value?.version, snapshots.value]);
  const [last, setLast] = useState<{ key?: string; asked?: string; value?: Value; problem?: string }>({});
  useEffect(() => {
    if (question === undefined) return setLast({});
    let isWanted = true;
    const timer = setTimeout(async () => {
      const reply = await ask(question).then(
        (value) => ({ value }),
        (error) => ({ problem: messageOf(error) }),
      );
      if (isWanted) setLast({ key, asked, ...reply });
    }, delayMs);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [key]);
  if (question === undefined) return { stale: true, answered: false };
  return {
    value: last.value,
    problem: last.problem,
    stale: last.key !== key,
    answered: last.asked === asked,
  };
}
