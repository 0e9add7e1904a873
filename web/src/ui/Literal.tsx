import { say } from "../words";

/** Runs of characters that draw nothing, pass for a space or steer the text around them. */
const UNSEEN = /((?:(?![ \n\t])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])+)/u;

/** An even number. Pieces past it are plain text, since an element for each would freeze the page. */
const MAX_STYLED = 2000;

const codeOf = (character: string) =>
  `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;

const codesOf = (run: string) => Array.from(run, codeOf).join(" ");

export const hasUnseen = (text: string) => UNSEEN.test(text);

/** Text that someone else wrote, with nothing in it left invisible. */
export function Literal({ text }: { text: string }) {
  // `split` puts what the pattern captured at the odd places.
  const pieces = text.split(UNSEEN);
  const styled = pieces.slice(0, MAX_STYLED).map((piece, index) =>
    index % 2 === 0 ? (
      piece
    ) : (
      <span class="unseen" title={say("unseen")}>
        {codesOf(piece)}
      </span>
    ),
  );
  const plain = pieces
    .slice(MAX_STYLED)
    .map((piece, index) => (index % 2 === 0 ? piece : `⟨${codesOf(piece)}⟩`));
  return (
    <>
      {styled}
      {plain.join("")}
    </>
  );
}
