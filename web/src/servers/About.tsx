// A tool in its server's own words, on a card and in a review.

import { Content, linesOf } from "../card/Content";
import { Lines } from "../card/Lines";
import { Literal } from "../ui/Literal";
import { say } from "../words";
import type { About } from "./api";

/** A description longer than this starts folded. */
const SHORT = { characters: 400, lines: 6 };

export const reviewLink = (server: string) => `#servers?${new URLSearchParams({ server })}`;

export function Description({ about: { description, is_cut } }: { about: About }) {
  const isShort = description.length <= SHORT.characters && description.split("\n").length <= SHORT.lines;
  return (
    <>
      {!isShort && <Content label={say("servers-description")} text={description} />}
      {isShort && description && (
        <figure class="server-words">
          <figcaption>{say("servers-description")}</figcaption>
          <blockquote>
            <Literal text={description} />
          </blockquote>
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
