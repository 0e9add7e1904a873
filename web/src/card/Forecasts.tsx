// "What it will do": all of a preview but its diffs, which stand in the payload.

import { useEffect, useState } from "preact/hooks";
import type { Forecast, Listing, Preview } from "../api/types";
import { Icon, type IconName } from "../ui/Icon";
import { Literal } from "../ui/Literal";
import { useToggle } from "../ui/useToggle";
import { say } from "../words";
import { Content } from "./Content";

const FIRST_NAMES = 3;
const LATE_MS = 400;

/** A sentence and the files or commits that it counts. `loss` is for what cannot be had back. */
function Claim({ text, listing, loss }: { text: string; listing?: Listing; loss?: boolean }) {
  const [expanded, toggle] = useToggle();
  const { count, first } = listing ?? { count: 0, first: [] };
  const names = expanded ? first : first.slice(0, FIRST_NAMES);
  const more = say("preview-more", { count: count - names.length });
  return (
    <div class="claim" data-loss={loss}>
      <strong>
        <Literal text={text} />
      </strong>
      {names.map((name) => (
        <code>
          <Literal text={name} />
        </code>
      ))}
      {names.length === first.length && count > names.length && <small>{more}</small>}
      {first.length > FIRST_NAMES && (
        <button type="button" class="quiet-button" data-key="x" aria-expanded={expanded} onClick={toggle}>
          {expanded ? say("card-collapse") : more}
        </button>
      )}
    </div>
  );
}

type Step = Exclude<Forecast, { type: "diff" }>;

const ICONS: Record<Step["type"], IconName> = {
  delete: "trash",
  discard: "undo",
  push: "upload",
  script: "terminal",
};

function Claims({ step, cwd }: { step: Step; cwd: string }) {
  switch (step.type) {
    case "delete": {
      const { files, unrestorable } = step;
      const allLost = unrestorable.count === files.count;
      return (
        <>
          <Claim
            text={say("preview-deletes", { count: files.count })}
            listing={allLost ? undefined : files}
          />
          {unrestorable.count > 0 && (
            <Claim
              text={say("preview-unrestorable", { count: unrestorable.count })}
              listing={unrestorable}
              loss
            />
          )}
          {unrestorable.count === 0 && !allLost && <small>{say("preview-restorable")}</small>}
        </>
      );
    }
    case "discard": {
      const { files, commits } = step;
      return (
        <>
          {files.count > 0 && (
            <Claim text={say("preview-discards", { count: files.count })} listing={files} loss />
          )}
          {commits.count > 0 && (
            <Claim text={say("preview-drops", { count: commits.count })} listing={commits} loss />
          )}
          {files.count + commits.count === 0 && <Claim text={say("preview-discards-nothing")} />}
        </>
      );
    }
    case "push": {
      const { sends, overwrites, destination } = step;
      return (
        <>
          <Claim text={say("preview-sends", { count: sends.count, to: destination })} listing={sends} />
          {overwrites.count > 0 && (
            <Claim text={say("preview-overwrites", { count: overwrites.count })} listing={overwrites} loss />
          )}
          <small>{say("preview-last-fetch")}</small>
        </>
      );
    }
    case "script":
      return (
        <>
          <Claim
            text={say("preview-runs", {
              name: step.name.startsWith(`${cwd}/`) ? step.name.slice(cwd.length + 1) : step.name,
            })}
          />
          <Content label={say("preview-script")} text={step.body} />
          {step.is_cut && <small>{say("preview-cut")}</small>}
        </>
      );
  }
}

/** Stands in for a preview that is slow to come. Most come before it would show. */
export function AwaitedForecasts() {
  const [late, setLate] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setLate(true), LATE_MS);
    return () => clearTimeout(timer);
  }, []);
  return late ? <p class="forecasts">{say("preview-awaited")}</p> : null;
}

export function Forecasts({ preview: { items, partial }, cwd }: { preview: Preview; cwd: string }) {
  const steps = items.filter((item) => item.type !== "diff");
  if (steps.length === 0 && !partial) return null;
  return (
    <div class="forecasts">
      <h3>{say("preview-heading")}</h3>
      <ul>
        {steps.map((step) => (
          <li>
            <Icon name={ICONS[step.type]} />
            <Claims step={step} cwd={cwd} />
          </li>
        ))}
        {partial && (
          <li class="partial">
            <Icon name="warning" />
            <p>{items.length > 0 ? say("preview-partial") : say("preview-unknown")}</p>
          </li>
        )}
      </ul>
    </div>
  );
}
