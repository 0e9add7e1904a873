// The Rules screen, which loads on demand.

import { useEffect } from "preact/hooks";
import { policy } from "../api/live";
import { parameters } from "../state/route";
import { may } from "../team/state";
import { Problem } from "../ui/notices";
import { useTask } from "../ui/useTask";
import { choices, rulesApi, written } from "./api";
import { Builder } from "./Builder";
import { draft } from "./draft";
import { Overview } from "./Overview";
import { Versions } from "./Versions";
import "./rules.css";
import "./builder.css";

function Page() {
  if (parameters.value.has("versions")) return <Versions />;
  if (!parameters.value.has("build") || !draft.value || !may("admin")) return <Overview />;
  return written.value ? <Builder draft={draft.value} /> : null;
}

export default function Rules() {
  const { problem, run } = useTask();
  // The desk sends the policy's state again with each new version.
  useEffect(() => void run(rulesApi.refresh), [policy.value]);
  useEffect(() => {
    // Without them a person can still type.
    rulesApi.choices().then(
      (seen) => {
        choices.value = seen;
      },
      () => {},
    );
  }, [parameters.value]);
  return (
    <>
      <Problem text={problem.value} />
      <Page />
    </>
  );
}
