import { useMemo } from "preact/hooks";
import type { Card } from "../api/types";
import { hasUnseen, Literal } from "../ui/Literal";
import { useToggle } from "../ui/useToggle";
import { say } from "../words";
import { fold, type Piece, stretches } from "./marks";

const coloured = (pieces: Piece[]) =>
  pieces.map(({ text, syntax }) => (
    <span data-syntax={syntax}>
      <Literal text={text} />
    </span>
  ));

/** A shell command. Only what is known to be unflagged starts folded. */
export function Command({ command, card }: { command: string; card: Card }) {
  const { causes, highlights, lists_all_causes } = card;
  const [expanded, toggle] = useToggle();
  const parts = useMemo(() => {
    const allMarked = lists_all_causes && causes.every(({ span }) => span);
    return stretches(command, causes, highlights).map((stretch) => {
      const folded = allMarked ? fold(stretch) : undefined;
      return { ...stretch, folded: folded && !hasUnseen(folded.hidden) ? folded : undefined };
    });
  }, [command, causes, highlights, lists_all_causes]);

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
