import { useMemo } from "preact/hooks";
import type { Forecast } from "../api/types";
import { numeral, say } from "../words";
import { type Line, Lines } from "./Lines";

type Props = { label: string; text: string; kind?: "removed" | "added" };

/** A text, whole. */
export function Content({ label, text, kind }: Props) {
  const lines = useMemo(() => {
    const texts = text ? text.replace(/\n$/, "").split("\n") : [];
    // A piece of a file has no line numbers of its own.
    return texts.map((text, index) => ({ text, kind, number: kind ? undefined : index + 1 }));
  }, [text, kind]);
  const detail = lines.length ? say("card-lines", { count: lines.length }) : say("card-nothing");
  return <Lines label={label} detail={detail} lines={lines} />;
}

export type FileDiff = Extract<Forecast, { type: "diff" }>;

export function linesOf({ hunks }: Pick<FileDiff, "hunks">): Line[] {
  const lines: Line[] = [];
  for (const hunk of hunks) {
    let { old_start: before, new_start: after } = hunk;
    if (lines.length > 0) lines.push({ kind: "note", text: say("diff-hunk", { line: after }) });
    hunk.lines.forEach((line, index) => {
      const text = line.slice(1);
      if (line.startsWith("-")) lines.push({ text, kind: "removed", number: before++ });
      else if (line.startsWith("+")) lines.push({ text, kind: "added", number: after++ });
      else {
        before++;
        lines.push({ text, number: after++ });
      }
      if (hunk.unended?.includes(index)) lines.push({ kind: "note", text: say("diff-unended") });
    });
  }
  return lines;
}

export function Counts({ added, removed }: { added: number; removed: number }) {
  return (
    <>
      <b data-change="added">+{numeral(added)}</b> <b data-change="removed">−{numeral(removed)}</b>
    </>
  );
}

/** A change against the file on disk. `subject` is on the card already. */
export function Diff({ diff, subject }: { diff: FileDiff; subject: string }) {
  const lines = useMemo(() => linesOf(diff), [diff]);
  const kind = diff.is_new ? say("diff-new-file") : say("diff-changes");
  const counts = <Counts added={diff.added} removed={diff.removed} />;
  return (
    <Lines label={diff.path === subject ? kind : `${kind}: ${diff.path}`} detail={counts} lines={lines} />
  );
}
