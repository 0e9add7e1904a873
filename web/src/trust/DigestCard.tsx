import { useSignal } from "@preact/signals";
import { useEffect, useId } from "preact/hooks";
import { call } from "../api/client";
import { snapshots } from "../api/live";
import type { Digest } from "../api/types";
import { folderName } from "../card/actions";
import { Icon } from "../ui/Icon";
import { Literal } from "../ui/Literal";
import { Problem } from "../ui/notices";
import { Subject } from "../ui/Subject";
import { useTask } from "../ui/useTask";
import { useToggle } from "../ui/useToggle";
import { locale, say } from "../words";
import { useControl } from "./useControl";

const LISTED_AT_FIRST = 4;

function Denied({ digest: { groups, denied } }: { digest: Digest }) {
  const [expanded, expand] = useToggle();
  const listed = expanded ? groups : groups.slice(0, LISTED_AT_FIRST);
  const count = listed.reduce((rest, group) => rest - group.count, denied);
  return (
    <>
      <p class="digest-lead">
        {denied > 0 ? say("trust-digest-denied", { count: denied }) : say("trust-digest-nothing")}
      </p>
      <ul>
        {listed.map(({ subject, tool, place, risk, count }) => (
          <li data-risk={risk}>
            <span class="badge">{say("trust-digest-times", { count })}</span>
            <span class="row-text">
              <Subject text={subject} title={subject} />
              <span>
                <Literal text={`${say(`risk-${risk}`)} · ${tool} · ${folderName(place)}`} />
              </span>
            </span>
          </li>
        ))}
      </ul>
      {count > 0 && (
        <button type="button" class="quiet-button" disabled={expanded} onClick={expand}>
          {say("trust-digest-more", { count })}
        </button>
      )}
    </>
  );
}

/** What happened in an absence that is over. It stays on every device until it has been read on one. */
export function DigestCard() {
  const fetched = useSignal<Digest | null>(null);
  const { problem, run } = useTask();
  const control = useControl();
  const heading = useId();
  const fetchDigest = async () => {
    fetched.value = await call<Digest | null>("GET", "digest");
  };
  useEffect(() => snapshots.subscribe(() => void run(fetchDigest)), []);

  const digest = fetched.value;
  if (!digest) return <Problem text={problem.value} />;
  const times = new Intl.DateTimeFormat(locale, { weekday: "short", hour: "numeric", minute: "2-digit" });
  const facts = [
    times.formatRange(digest.since, digest.until),
    say("trust-digest-passed", { count: digest.passed }),
    digest.blocked > 0 && say("trust-digest-blocked", { count: digest.blocked }),
  ];
  return (
    <section class="session digest" data-tone="good" aria-labelledby={heading}>
      <header>
        <span class="tile">
          <Icon name="moon" />
        </span>
        <h2 id={heading}>{say("trust-digest")}</h2>
        <p class="origin">{facts.filter(Boolean).join(" · ")}</p>
      </header>
      <Denied digest={digest} />
      <Problem text={control.problem} />
      <button
        type="button"
        class="button"
        disabled={control.disabled}
        onClick={() => control.send({ type: "digest-read" })}
      >
        {say("trust-digest-read")}
      </button>
    </section>
  );
}
