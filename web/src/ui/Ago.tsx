import { ago } from "../state/clock";

/** A component, so that a tick of the clock redraws only this. */
export const Ago = ({ time }: { time: number }) => <>{ago(time)}</>;
