import { useMemo } from "preact/hooks";
import type { Action } from "../api/types";
import { useToggle } from "../ui/useToggle";
import { say } from "../words";
import { Counts, type FileDiff, linesOf } from "./Content";
import { type Line, Lines } from "./Lines";

type PatchAction = Extract<Action, { type: "patch" }>;
type PatchedFile = PatchAction["files"][number];

function asSent(body: string): Line[] {
  return body
    .split("\n")
    .slice(0, -1)
    .map((line) => {
      const text = line.slice(1);
      if (line.startsWith("+")) return { text, kind: "added" };
      if (line.startsWith("-")) return { text, kind: "removed" };
      return line === "" || line.startsWith(" ") ? { text } : { text: line, kind: "note" };
    });
}

function labelOf({ path, change, moved_to }: PatchedFile, diff?: FileDiff): string {
  if (moved_to !== null) return say("patch-move", { path, destination: moved_to });
  return say(change === "add" && diff?.is_new === false ? "patch-replace" : `patch-${change}`, { path });
}

function File({ file, diff }: { file: PatchedFile; diff?: FileDiff }) {
  const lines = useMemo(() => (diff ? linesOf(diff) : asSent(file.body)), [file, diff]);
  const count = (kind: Line["kind"]) => lines.filter((line) => line.kind === kind).length;
  const counts = lines.length > 0 && <Counts added={count("added")} removed={count("removed")} />;
  return <Lines label={labelOf(file, diff)} detail={counts} lines={lines} />;
}

/** One diff for each file: against the disk once every one has been worked out, and until then as sent. */
export function Patch({ files, diffs }: { files: PatchedFile[]; diffs: FileDiff[] }) {
  const [showsSent, toggle] = useToggle();
  const isWorkedOut = diffs.length > 0 && diffs.length === files.length;
  return (
    <>
      {files.map((file, index) => (
        <File file={file} diff={isWorkedOut && !showsSent ? diffs[index] : undefined} />
      ))}
      {isWorkedOut && (
        <button type="button" class="quiet-button" aria-expanded={showsSent} onClick={toggle}>
          {showsSent ? say("patch-against-disk") : say("card-as-sent")}
        </button>
      )}
    </>
  );
}
