import { now } from "../state/clock";
import { say } from "../words";

const URGENT_SECONDS = 60;

function digits(seconds: number): string {
  const pad = (amount: number) => String(amount % 60).padStart(2, "0");
  const minutes = Math.floor(seconds / 60);
  return `${minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${pad(minutes)}`}:${pad(seconds)}`;
}

/** With no `from`, there is no ring to show how much of the time has passed. */
export function Countdown({ from = 0, until }: { from?: number; until: number }) {
  const leftMs = Math.max(0, until - Math.max(now.value, from));
  const seconds = Math.floor(leftMs / 1000);
  return (
    <span
      class="countdown"
      role="timer"
      aria-label={say("card-time-left")}
      data-urgent={seconds <= URGENT_SECONDS}
    >
      {from > 0 && (
        <svg viewBox="0 0 16 16" aria-hidden="true">
          <circle cx="8" cy="8" r="6" opacity="0.25" />
          <circle cx="8" cy="8" r="6" pathLength={1} stroke-dasharray={`${leftMs / (until - from || 1)} 1`} />
        </svg>
      )}
      {digits(seconds)}
    </span>
  );
}
