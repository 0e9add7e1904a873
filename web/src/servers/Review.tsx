// One server's tools. Nothing is in force until the person saves.

import { useState } from "preact/hooks";
import { Lacking } from "../team/parts";
import { may } from "../team/state";
import { Literal } from "../ui/Literal";
import { Problem } from "../ui/notices";
import { useTask } from "../ui/useTask";
import { useToggle } from "../ui/useToggle";
import { say } from "../words";
import { forgetServer, listServers, type Mark, type Server, saveReview, type Tool } from "./api";
import { standingMark, ToolRow } from "./ToolRow";

/** A choice is for the definition that was on show, and lapses with it. */
const keyOf = ({ name, about }: Tool) => JSON.stringify([name, about?.definition]);

export function Review({ server, onChange }: { server: Server; onChange: (servers: Server[]) => void }) {
  const [chosen, setChosen] = useState(new Map<string, Mark | null>());
  const [saved, setSaved] = useState(false);
  const [forgetting, toggleForgetting] = useToggle();
  const { busy, problem, run } = useTask();

  const markOf = (tool: Tool) =>
    chosen.has(keyOf(tool)) ? (chosen.get(keyOf(tool)) ?? null) : standingMark(tool);
  const isChanged = (tool: Tool) => Number(Boolean(tool.about?.change));
  const tools = server.tools.toSorted((one, other) => isChanged(other) - isChanged(one));
  const unsaved = tools.filter((tool) => markOf(tool) !== standingMark(tool));
  const suggested = tools.filter((tool) => tool.suggestion && !markOf(tool) && !isChanged(tool));

  function choose(marks: [Tool, Mark | null][]) {
    setChosen(new Map([...chosen, ...marks.map(([tool, mark]) => [keyOf(tool), mark] as const)]));
    setSaved(false);
  }
  const save = () =>
    run(async () => {
      const marks = unsaved.map((tool) => ({
        name: tool.name,
        mark: markOf(tool),
        definition: tool.about?.definition,
      }));
      try {
        onChange(await saveReview({ server: server.name, tools: marks }));
      } catch (error) {
        onChange(await listServers());
        throw error;
      }
      setChosen(new Map());
      setSaved(true);
    });
  const forget = () =>
    run(async () => {
      await forgetServer(server.name);
      onChange(await listServers());
    });

  return (
    <>
      <a class="quiet-button servers-back" href="#servers">
        {say("servers-all")}
      </a>
      <h1 class="server-name">
        <Literal text={server.name} />
      </h1>
      <p class="intro">{say("servers-intro")}</p>
      <Lacking needs="admin" />
      {may("admin") && suggested.length > 0 && (
        <div class="tool-suggestions">
          <button
            type="button"
            class="button"
            onClick={() => choose(suggested.map((tool) => [tool, tool.suggestion]))}
          >
            {say("servers-suggest", { count: suggested.length })}
          </button>
          <p class="tool-note">{say("servers-suggest-detail")}</p>
        </div>
      )}
      <ul class="rows">
        {tools.map((tool) => (
          <ToolRow
            key={tool.name}
            tool={tool}
            mark={markOf(tool)}
            onMark={(mark) => choose([[tool, mark]])}
          />
        ))}
      </ul>
      <div class="review-bar">
        <Problem text={problem.value} />
        {saved && <p role="status">{say("servers-saved")}</p>}
        {unsaved.length > 0 && (
          <button type="button" class="button" data-kind="primary" disabled={busy} onClick={save}>
            {say("servers-save", { count: unsaved.length })}
          </button>
        )}
      </div>
      {may("admin") && (
        <button type="button" class="text-button" onClick={toggleForgetting}>
          {forgetting ? say("cancel") : say("servers-forget")}
        </button>
      )}
      {forgetting && (
        <button type="button" class="button" data-kind="danger" onClick={forget}>
          {say("servers-forget-confirm")}
        </button>
      )}
    </>
  );
}
