import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../api/client";
import { snapshots } from "../api/live";
import { written } from "./api";
import { stringify } from "./exact";

/** A reply that is `stale` answers an earlier question. It stays on show, so that the page does not jump. */
export type Reply<Value> = { value?: Value; problem?: string; stale: boolean };

/** Asks once `question` has stood still for `delayMs`, and again when the policy changes or the desk is back. */
export function useReply<Question, Value>(
  question: Question | undefined,
  ask: (question: Question) => Promise<Value>,
  delayMs = 0,
): Reply<Value> {
  const key = stringify([question, written.value?.version, snapshots.value]);
  const [last, setLast] = useState<{ key?: string; value?: Value; problem?: string }>({});
  useEffect(() => {
    if (question === undefined) return setLast({});
    let isWanted = true;
    const timer = setTimeout(async () => {
      const reply = await ask(question).then(
        (value) => ({ value }),
        (error) => ({ problem: messageOf(error) }),
      );
      if (isWanted) setLast({ key, ...reply });
    }, delayMs);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [key]);
  return question === undefined ? { stale: true } : { ...last, stale: last.key !== key };
}
