// Every text that the policy has had, with what each changed.

import { useMemo, useState } from "preact/hooks";
import { Counts, linesOf } from "../card/Content";
import { Lines } from "../card/Lines";
import { isShared, may } from "../team/state";
import { Ago } from "../ui/Ago";
import { Literal } from "../ui/Literal";
import { Problem } from "../ui/notices";
import { useTask } from "../ui/useTask";
import { useToggle } from "../ui/useToggle";
import { locale, say } from "../words";
import { rulesApi, written } from "./api";
import { Heading } from "./Heading";
import { Sheet } from "./Sheet";
import type { Hunk, Version, VersionDetail } from "./types";
import { useReply } from "./useReply";

const PAGE = 30;

function Changes({ label, hunks }: { label: string; hunks: Hunk[] }) {
  const lines = useMemo(() => linesOf({ hunks }), [hunks]);
  const count = (kind: string) => lines.filter((line) => line.kind === kind).length;
  return (
    <Lines
      label={label}
      detail={<Counts added={count("added")} removed={count("removed")} />}
      lines={lines}
    />
  );
}

function Restore({ detail, onClose }: { detail: VersionDetail; onClose: () => void }) {
  const { busy, problem, run } = useTask();
  // What is on show as the sheet opens is what gets restored over, or the desk refuses.
  const [seen] = useState(detail);
  return (
    <Sheet title={say("rules-restore-title", { number: seen.number })} onClose={onClose}>
      <Changes label={say("rules-restore-changes")} hunks={seen.restoring} />
      <p class="hint">{say("rules-restore-hint")}</p>
      <Problem text={problem.value} />
      <button
        type="button"
        class="button"
        data-kind="primary"
        disabled={busy.value}
        onClick={() => run(() => rulesApi.restore(seen).then(onClose))}
      >
        {say("rules-restore-confirm")}
      </button>
    </Sheet>
  );
}

function Detail({ version: { number, version, problem: fault, at } }: { version: Version }) {
  const { value, problem, stale } = useReply(number, rulesApi.version);
  const [restoring, toggle] = useToggle();
  return (
    <div class="version">
      <Problem text={problem} />
      {value && <Changes label={new Date(at).toLocaleString(locale)} hunks={value.changed} />}
      {value && !fault && may("admin") && version !== written.value?.version && (
        <button type="button" class="button" disabled={stale} onClick={toggle}>
          {say("rules-restore")}
        </button>
      )}
      {value && restoring && <Restore detail={value} onClose={toggle} />}
    </div>
  );
}

function Row({ version, inForce }: { version: Version; inForce: boolean }) {
  const [open, setOpen] = useState(false);
  return (
    <li>
      <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary class="row">
          <span class="row-text">
            <b>{say("rules-version", { number: version.number })}</b>
            <span>
              <Literal
                text={`${version.device ?? say(isShared.value ? "team-by-operator" : "rules-in-file")} · `}
              />
              <Ago time={version.at} />
            </span>
          </span>
          {(inForce || version.problem) && (
            <span class="badge" data-tone={inForce ? "good" : "bad"}>
              {say(inForce ? "rules-in-force" : "rules-did-not-load")}
            </span>
          )}
          <span class="counts">
            <Counts {...version} />
          </span>
        </summary>
        {open && <Detail version={version} />}
      </details>
    </li>
  );
}

export function Versions() {
  const [limit, setLimit] = useState(PAGE);
  const { value: versions = [], problem } = useReply(limit, rulesApi.versions);
  const inForce = versions.find((version) => !version.problem);
  return (
    <>
      <Heading title={say("rules-versions")} />
      <Problem text={problem} />
      <ul class="rows">
        {versions.map((version) => (
          <Row key={version.number} version={version} inForce={version === inForce} />
        ))}
      </ul>
      {versions.length === limit && (
        <button type="button" class="button" onClick={() => setLimit(limit + PAGE)}>
          {say("history-older")}
        </button>
      )}
    </>
  );
}
