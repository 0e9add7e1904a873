import { useEffect, useRef } from "preact/hooks";
import { say } from "../words";
import { useNear } from "./useNear";

/** The end of a list that is drawn in parts. Give it a new key for each part, since it presses itself only once. */
export function More({ left, onDraw }: { left: number; onDraw: () => void }) {
  const button = useRef<HTMLButtonElement>(null);
  const near = useNear(button);
  useEffect(() => {
    if (near) onDraw();
  }, [near]);
  return (
    <button type="button" class="button" ref={button} onClick={onDraw}>
      {say("pending-more", { count: left })}
    </button>
  );
}
