import { ApiError, send } from "../api/client";
import { Problem } from "../ui/notices";
import { useTask } from "../ui/useTask";
import { say } from "../words";

const FORMATS = { csv: "CSV", jsonl: "JSON Lines" };
const PATIENCE_MS = 60 * 60_000;
/** Safari reads the file only after the click. */
const KEPT_MS = 60_000;

/** A plain link could not carry the token. A browser keeps a large blob on its disk. */
async function download(format: string, filters: string) {
  const response = await send("GET", `record/export?format=${format}&${filters}`, undefined, PATIENCE_MS);
  const file = await response.blob().catch(() => {
    throw new ApiError(say("analytics-export-broken"));
  });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = `sayso-record.${format}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEPT_MS);
}

/** Saves every call that History's filters match. */
export function Export({ filters }: { filters: string }) {
  const { busy, problem, run } = useTask();
  return (
    <>
      <p class="export">
        <span>
          {say(
            busy.value ? "analytics-exporting" : filters ? "analytics-export-matching" : "analytics-export",
          )}
        </span>
        {Object.entries(FORMATS).map(([format, name]) => (
          <button
            type="button"
            class="text-button"
            disabled={busy.value}
            onClick={() => run(() => download(format, filters))}
          >
            {name}
          </button>
        ))}
      </p>
      <Problem text={problem.value} />
    </>
  );
}
