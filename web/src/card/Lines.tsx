// A box of numbered lines, for a file, a script or a diff. A long one starts with its first few.

import type { ComponentChildren } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { hasUnseen, Literal } from "../ui/Literal";
import { useNear } from "../ui/useNear";
import { useToggle } from "../ui/useToggle";
import { say } from "../words";

const COMPACT_LINES = 12;
const COMPACT_CHARACTERS = 900;
/** Matches `contain-intrinsic-block-size` in payload.css. */
const CHUNK_LINES = 100;

/** A `note` is Sayso's own remark between the lines. */
export type Line = { text: string; number?: number; kind?: "added" | "removed" | "note" };

const SIGNS = { added: "+", removed: "−", note: "" };

function Row({ line: { text, number, kind } }: { line: Line }) {
  const Text = kind === "added" ? "ins" : kind === "removed" ? "del" : "span";
  return (
    <div class="line" data-change={kind} data-number={number}>
      <Text data-sign={kind && SIGNS[kind]}>
        <Literal text={text} />
        {"\n"}
      </Text>
    </div>
  );
}

/** Plain text until the page scrolls near it: that is far cheaper, and the browser's search still finds it. */
function Chunk({ lines, first }: { lines: Line[]; first: boolean }) {
  const element = useRef<HTMLDivElement>(null);
  const near = useNear(element) || first;
  const plain = ({ kind, text }: Line) => `${kind ? SIGNS[kind] : ""}${text}\n`;
  return (
    <div class="chunk" data-first={first} ref={element}>
      {near ? lines.map((line) => <Row line={line} />) : <Literal text={lines.map(plain).join("")} />}
    </div>
  );
}

/** The lines that fit a compact box, if that is not all of them. */
function compacted(lines: Line[]): Line[] | undefined {
  const shown: Line[] = [];
  let room = COMPACT_CHARACTERS;
  for (const line of lines) {
    if (shown.length === COMPACT_LINES) return shown;
    if (line.text.length > room) {
      return [...shown, { ...line, text: `${line.text.slice(0, room).replace(/\p{Cs}$/u, "")}…` }];
    }
    shown.push(line);
    room -= line.text.length;
  }
  return undefined;
}

type Props = { label: string; detail: ComponentChildren; lines: Line[] };

export function Lines({ label, detail, lines }: Props) {
  const [expanded, toggle] = useToggle();
  const box = useRef<HTMLDivElement>(null);
  const start = useMemo(() => compacted(lines), [lines]);
  const compact = start !== undefined && !expanded;
  const hidesUnseen = useMemo(
    () => start && lines.some(({ text }, index) => text !== start[index]?.text && hasUnseen(text)),
    [lines, start],
  );
  const chunks = useMemo(() => {
    const shown = compact ? start : lines;
    return Array.from({ length: Math.ceil(shown.length / CHUNK_LINES) }, (_, index) => (
      <Chunk first={index === 0} lines={shown.slice(index * CHUNK_LINES, (index + 1) * CHUNK_LINES)} />
    ));
  }, [lines, start, compact]);

  function flip() {
    if (expanded && (box.current?.getBoundingClientRect().top ?? 0) < 0) box.current?.scrollIntoView();
    toggle();
  }

  return (
    <div class="content" ref={box}>
      <div class="content-head">
        <strong>
          <Literal text={label} />
        </strong>
        <span>{detail}</span>
        {start && (
          <button type="button" class="quiet-button" data-key="x" aria-expanded={expanded} onClick={flip}>
            {expanded ? say("card-collapse") : say("card-expand")}
          </button>
        )}
      </div>
      {lines.length > 0 && (
        <div class="lines code" data-compact={compact}>
          {chunks}
        </div>
      )}
      {compact && hidesUnseen && <p class="content-note">{say("card-holds-unseen")}</p>}
    </div>
  );
}
