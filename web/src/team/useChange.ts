import { useTask } from "../ui/useTask";
import type { SpaceDetail } from "./types";

/** What each section of the Space screen is given. */
export type Section = { space: SpaceDetail; onChange: (space: SpaceDetail) => void };

/** Sends a section's changes one at a time, and keeps a refusal next to the control that met it. */
export function useChange(onChange: Section["onChange"]) {
  const { busy, problem, run } = useTask();
  const change = (send: () => Promise<SpaceDetail>) => busy.peek() || run(async () => onChange(await send()));
  // Reading `busy` draws the section again after a refusal, which puts its controls back.
  return { change, problem: busy.value ? undefined : problem.value };
}
