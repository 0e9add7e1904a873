// A tool in its server's own words, on a card and in a review.

import { linesOf } from "../card/Content";
import { Lines } from "../card/Lines";
import { Literal } from "../ui/Literal";
import { useToggle } from "../ui/useToggle";
import { say } from "../words";
import type { About } from "./api";

/** A description longer than this starts folded. */
const SHORT = { characters: 200, lines: 3 };

export const reviewLink = (server: string) => `#servers?${new URLSearchParams({ server })}`;

export function Description({ about: { description, is_cut } }: { about: About }) {
  const [expanded, toggle] = useToggle();
  const whole = description.trim();
  const start = whole
    .slice(0, SHORT.characters)
    .replace(/\p{Cs}$/u, "")
    .split("\n", SHORT.lines)
    .join("\n");
  const isLong = start !== whole;
  return (
    <>
      {whole && (
        <figure class="server-words">
          <figcaption>{say("servers-description")}</figcaption>
          <blockquote>
            <Literal text={isLong && !expanded ? `${start}…` : whole} />
          </blockquote>
          {isLong && (
            <button type="button" class="quiet-button" data-key="x" aria-expanded={expanded} onClick={toggle}>
              {expanded ? say("card-collapse") : say("card-expand")}
            </button>
          )}
        </figure>
      )}
      {is_cut && <p class="tool-note">{say("servers-cut")}</p>}
    </>
  );
}

export function Change({ about: { change } }: { about: About }) {
  if (!change) return null;
  if (change.length === 0) return <p class="tool-note">{say("servers-change-unknown")}</p>;
  return <Lines label={say("servers-change")} detail={null} lines={linesOf({ hunks: change })} />;
}
