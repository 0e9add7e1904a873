import { useMemo } from "preact/hooks";
import type { Card } from "../api/types";
import { hasUnseen, Literal } from "../ui/Literal";
import { useToggle } from "../ui/useToggle";
import { say } from "../words";
import { fold, type Piece, stretches } from "./marks";

/** The gate lists no more causes than this, so a full list may leave a flagged part unmarked. */
const MOST_CAUSES = 200;

const coloured = (pieces: Piece[]) =>
  pieces.map(({ text, syntax }) => (
    <span data-syntax={syntax}>
      <Literal text={text} />
    </span>
  ));

/** A shell command. Only what is known to be unflagged starts folded. */
export function Command({ command, card: { causes, highlights } }: { command: string; card: Card }) {
  const [expanded, toggle] = useToggle();
  const parts = useMemo(() => {
    const allMarked = causes.length < MOST_CAUSES && causes.every(({ span }) => span);
    return stretches(command, causes, highlights).map((stretch) => {
      const folded = allMarked ? fold(stretch) : undefined;
      return { ...stretch, folded: folded && !hasUnseen(folded.hidden) ? folded : undefined };
    });
  }, [command, causes, highlights]);

  return (
    <>
      <pre class="subject">
        {parts.map(({ pieces, risk, folded }) => {
          if (risk) return <mark data-risk={risk}>{coloured(pieces)}</mark>;
          if (!folded || expanded) return coloured(pieces);
          return (
            <>
              {coloured(folded.head)}
              <button type="button" class="fold" onClick={toggle}>
                {say("card-folded", { count: folded.hidden.length })}
              </button>
              {coloured(folded.tail)}
            </>
          );
        })}
      </pre>
      {parts.some(({ folded }) => folded) && (
        <button type="button" class="quiet-button" data-key="x" aria-expanded={expanded} onClick={toggle}>
          {expanded ? say("card-collapse") : say("card-expand")}
        </button>
      )}
    </>
  );
}
