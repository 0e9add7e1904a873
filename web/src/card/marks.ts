// Cuts a command into what is marked, what is coloured and what can be folded away.

import type { Cause, Highlight, Risk } from "../api/types";
import { RISKS } from "../domain";

/** Past this, colours stop, since an element for each would freeze the page. Marks never stop. */
const MAX_COLOURED = 4000;
/** What stays at each end of a folded stretch. */
const KEPT = /^(?:[^\n]{0,60}\n?){0,2}/u;
const SHORTEST_FOLD = { characters: 300, lines: 6 };

export type Piece = { text: string; syntax?: Highlight["syntax"] };
/** A stretch of a command, with the highest risk among the causes that cover it. */
type Stretch = { pieces: Piece[]; risk?: Risk };

/** Joined, the stretches are always the whole command. */
export function stretches(command: string, causes: Cause[], highlights: Highlight[]): Stretch[] {
  // Spans count UTF-8 bytes.
  const bytes = new TextEncoder().encode(command);
  const levels = new Int8Array(bytes.length).fill(-1);
  RISKS.forEach((risk, level) => {
    for (const { span } of causes.filter((cause) => cause.risk === risk)) {
      if (span) levels.fill(level, span.start, span.end);
    }
  });
  const colours = new Int16Array(bytes.length).fill(-1);
  highlights.slice(0, MAX_COLOURED).forEach(({ span }, index) => {
    colours.fill(index, span.start, span.end);
  });

  // Streaming keeps a character whole even if a span cuts through it.
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  const found: Stretch[] = [];
  let pieces: Piece[] = [];
  let start = 0;
  levels.forEach((level, index) => {
    const stretchEnds = levels[index + 1] !== level;
    if (!stretchEnds && colours[index + 1] === colours[index]) return;
    const text = decoder.decode(bytes.subarray(start, index + 1), { stream: true });
    pieces.push({ text, syntax: highlights[colours[index] ?? -1]?.syntax });
    start = index + 1;
    if (!stretchEnds) return;
    found.push({ pieces, risk: RISKS[level] });
    pieces = [];
  });
  return found;
}

function between(pieces: Piece[], start: number, end: number): Piece[] {
  let offset = 0;
  return pieces.flatMap((piece) => {
    const text = piece.text.slice(Math.max(0, start - offset), Math.max(0, end - offset));
    offset += piece.text.length;
    return text ? { ...piece, text } : [];
  });
}

type Fold = { head: Piece[]; hidden: string; tail: Piece[] };

/** The two ends of a long stretch that no cause covers. */
export function fold({ pieces, risk }: Stretch): Fold | undefined {
  if (risk) return;
  const text = pieces.map((piece) => piece.text).join("");
  const kept = (end: string) => end.match(KEPT)?.[0].length ?? 0;
  const start = kept(text);
  const tailStart = text.length - kept([...text.slice(-300)].reverse().join(""));
  const end = text[tailStart] === "\n" ? tailStart + 1 : tailStart;
  const hidden = text.slice(start, end);
  const { characters, lines } = SHORTEST_FOLD;
  if (hidden.length < characters && hidden.split("\n").length < lines) return;
  return { head: between(pieces, 0, start), hidden, tail: between(pieces, end, text.length) };
}
