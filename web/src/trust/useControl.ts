import { call } from "../api/client";
import { link } from "../api/live";
import type { Control } from "../api/types";
import { useTask } from "../ui/useTask";

/** Sends controls. What they change comes back as live events. */
export function useControl() {
  const { busy, problem, run } = useTask();
  const send = (control: Control, onDone?: () => void) =>
    run(async () => {
      await call("POST", "controls", control);
      onDone?.();
    });
  return { send, problem: problem.value, disabled: busy.value || link.value !== "live" };
}
