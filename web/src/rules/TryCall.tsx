// Judges a call that a person makes up, with the draft and without. Nothing runs.

import { useState } from "preact/hooks";
import type { Action } from "../api/types";
import { whyOf } from "../sentences";
import { Literal } from "../ui/Literal";
import { Problem } from "../ui/notices";
import { say } from "../words";
import { choices, rulesApi } from "./api";
import { parse } from "./exact";
import { Verdicts } from "./Review";
import { VERBATIM } from "./Sheet";
import type { Change, Sample } from "./types";
import { useReply } from "./useReply";

const EXAMPLES = {
  shell: "git push origin main",
  read: "~/notes/today.md",
  write: "src/main.rs",
  fetch: "https://example.com/",
  mcp: 'mail send {"to": "me@example.com"}',
};
type Type = keyof typeof EXAMPLES;

function sampleOf(type: Type, text: string): Sample | undefined {
  const actions: Record<Exclude<Type, "mcp">, Action> = {
    shell: { type: "shell", command: text, unsandboxed: false },
    read: { type: "read", path: text },
    write: { type: "write", path: text, content: "" },
    fetch: { type: "fetch", url: text },
  };
  if (type !== "mcp") return text ? { action: actions[type] } : undefined;
  const [, server, tool, json = "{}"] = /^(\S+)\s+([^\s{]+)\s*(\{.*)?$/s.exec(text) ?? [];
  try {
    return server && tool ? { action: { type, server, tool }, arguments: parse(json) } : undefined;
  } catch {
    return undefined;
  }
}

export function TryCall({ change }: { change?: Change }) {
  const [type, setType] = useState<Type>("shell");
  const [text, setText] = useState("");
  const [project, setProject] = useState<string>();
  const projects = choices.value?.project ?? [];
  const cwd = project ?? projects[0];
  const sample = sampleOf(type, text.trim());
  const { value, problem, stale } = useReply(sample && { ...sample, change, cwd }, rulesApi.sample, 250);
  return (
    <section class="panel" aria-labelledby="try-title">
      <div class="screen-head">
        <h2 id="try-title">{say("rules-try")}</h2>
        <select
          class="slim"
          aria-label={say("rules-try-type")}
          onChange={({ currentTarget }) => setType(currentTarget.value as Type)}
        >
          {(Object.keys(EXAMPLES) as Type[]).map((type) => (
            <option value={type}>{say(`action-${type}`)}</option>
          ))}
        </select>
      </div>
      <input
        {...VERBATIM}
        aria-labelledby="try-title"
        placeholder={EXAMPLES[type]}
        onInput={({ currentTarget }) => setText(currentTarget.value)}
      />
      <div class="findings" role="status" aria-busy={sample && stale}>
        {value && <Verdicts {...value} />}
        <p class="hint">
          <Literal
            text={
              value?.cause ? whyOf(value.cause) : say(type === "mcp" ? "rules-try-mcp" : "rules-try-hint")
            }
          />
        </p>
        {value?.cause?.rule && value.before === value.after && (
          <p class="hint">
            <Literal text={say("card-rule", { name: value.cause.rule })} />
          </p>
        )}
      </div>
      <Problem text={problem} />
      {sample && projects.length > 0 && (
        <select
          class="slim"
          aria-label={say("rules-kind-project")}
          value={cwd}
          onChange={({ currentTarget }) => setProject(currentTarget.value)}
        >
          {projects.map((path) => (
            <option value={path}>{say("rules-try-in", { path })}</option>
          ))}
        </select>
      )}
    </section>
  );
}
