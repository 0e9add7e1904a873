// The Space screen, which loads on demand.

import { useEffect, useRef, useState } from "preact/hooks";
import { policy } from "../api/live";
import { rulesApi } from "../rules/api";
import { Sheet, VERBATIM } from "../rules/Sheet";
import { Icon } from "../ui/Icon";
import { Problem } from "../ui/notices";
import { useTask } from "../ui/useTask";
import { useToggle } from "../ui/useToggle";
import { say } from "../words";
import { Assignments } from "./Assignments";
import { fetchMe, teamApi } from "./api";
import { MemberDevices } from "./MemberDevices";
import { Gates, Members } from "./People";
import { Lacking } from "./parts";
import { Approvals, PasskeySettings } from "./Settings";
import { chooseSpace, isSteward, may } from "./state";
import type { SpaceDetail } from "./types";

/** No event says that a gate has linked or gone. */
const POLL_MS = 5000;

function NewSpace({ onClose }: { onClose: () => void }) {
  const [name, setName] = useState("");
  const { busy, problem, run } = useTask();
  function submit(event: Event) {
    event.preventDefault();
    run(async () => {
      const made = await teamApi.addSpace(name);
      await fetchMe();
      chooseSpace(made.name);
      window.scrollTo(0, 0);
    });
  }
  return (
    <Sheet title={say("team-new-space")} onClose={onClose}>
      <form class="team-form" onSubmit={submit}>
        <p class="hint">{say("team-new-space-detail")}</p>
        <label class="field">
          {say("team-name")}
          <input
            {...VERBATIM}
            required
            maxLength={40}
            onInput={({ currentTarget }) => setName(currentTarget.value)}
          />
        </label>
        <Problem text={problem.value} />
        <button type="submit" class="button" data-kind="primary" disabled={busy.value}>
          {say("team-make-space")}
        </button>
      </form>
    </Sheet>
  );
}

export default function Space() {
  const [space, setSpace] = useState<SpaceDetail>();
  const [adding, toggleAdding] = useToggle();
  const { problem, run } = useTask();
  const readings = useRef(0);

  // A reading that began before a change must not undo it.
  function show(now: SpaceDetail) {
    readings.current++;
    setSpace(now);
  }
  async function load() {
    const reading = ++readings.current;
    const now = await teamApi.space();
    if (reading === readings.current) setSpace(now);
  }
  useEffect(() => {
    run(() => Promise.all([load(), rulesApi.refresh()]).then(() => {}));
    const timer = setInterval(() => document.hidden || run(load), POLL_MS);
    return () => clearInterval(timer);
  }, [policy.value]);

  return (
    <>
      <h1 class="screen-title">{say("screens-space")}</h1>
      <Lacking needs="admin" />
      <Problem text={problem.value} />
      {space && (
        <>
          <Approvals space={space} onChange={show} />
          <PasskeySettings space={space} onChange={show} />
          <Members space={space} onChange={show} />
          {may("admin") && <MemberDevices space={space} />}
          <Gates space={space} onChange={show} />
          <Assignments space={space} onChange={show} />
        </>
      )}
      {space && isSteward.value && (
        <button type="button" class="button" onClick={toggleAdding}>
          <Icon name="plus" />
          {say("team-new-space")}
        </button>
      )}
      {adding && <NewSpace onClose={toggleAdding} />}
    </>
  );
}
