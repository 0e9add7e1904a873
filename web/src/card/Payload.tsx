// Everything that a call holds. Nothing here is summarised, and what starts folded opens in full.

import type { Action, Card, Preview } from "../api/types";
import { Change, Description, reviewLink } from "../servers/About";
import { type Fact, Facts } from "../ui/Facts";
import { Literal } from "../ui/Literal";
import { useToggle } from "../ui/useToggle";
import { say } from "../words";
import { subjectOf } from "./actions";
import { Command } from "./Command";
import { Content, Diff } from "./Content";
import { Patch } from "./Patch";

/** An argument longer than this gets a box of its own. */
const SHORT = { characters: 240, lines: 6 };

function factsOf(action: Action): Fact[] {
  switch (action.type) {
    case "shell":
      return action.unsandboxed ? [{ label: say("card-sandbox"), value: say("card-unsandboxed") }] : [];
    case "search":
      return [
        { label: say("card-pattern"), value: action.pattern, code: true },
        { label: say("card-glob"), value: action.glob, code: true },
        {
          label: say("card-shows"),
          value: action.prints_lines ? say("card-matching-lines") : say("card-names-only"),
        },
      ];
    case "mcp":
      return [
        { label: say("card-server"), value: action.server, code: true },
        { label: say("card-tool"), value: action.tool, code: true },
      ];
    default:
      return [];
  }
}

function written(value: unknown): string {
  if (typeof value === "string") return value || say("card-nothing");
  const oneLine = JSON.stringify(value);
  return oneLine.length <= 40 ? oneLine : JSON.stringify(value, null, 2);
}

/** The agent names its own arguments, so they are boxed apart from what Sayso vouches for. */
function Arguments({ named }: { named: Card["arguments"] }) {
  const all = Object.entries(named).map(([label, value]) => ({ label, value: written(value), code: true }));
  const isShort = ({ value }: { value: string }) =>
    value.length <= SHORT.characters && value.split("\n").length <= SHORT.lines;
  return (
    <>
      {all.some(isShort) && (
        <div class="arguments">
          <Facts facts={all.filter(isShort)} />
        </div>
      )}
      {all.map(
        (given) =>
          !isShort(given) && (
            <Content label={say("card-argument", { name: given.label })} text={given.value} />
          ),
      )}
    </>
  );
}

function AsSent({ action }: { action: Action }) {
  if (action.type === "write") return <Content label={say("card-content")} text={action.content} />;
  if (action.type !== "edit") return null;
  return (
    <div class="edit">
      <Content label={say("card-old")} text={action.old} kind="removed" />
      <Content label={say("card-new")} text={action.new} kind="added" />
    </div>
  );
}

export function Payload({ card, preview }: { card: Card; preview: Preview | null }) {
  const { action } = card;
  const [asSent, toggleAsSent] = useToggle();
  const subject = subjectOf(card);
  const diffs = preview?.items.filter((item) => item.type === "diff") ?? [];
  const replaced = ["write", "edit"].includes(action.type) && diffs.some(({ hunks }) => hunks.length > 0);
  const facts = factsOf(action);
  if (action.type === "patch") {
    return (
      <div class="payload">
        <Patch files={action.files} diffs={diffs} />
        <Arguments named={card.arguments} />
      </div>
    );
  }
  return (
    <div class="payload">
      {action.type === "shell" ? (
        <Command command={subject} card={card} />
      ) : (
        <pre class="subject">
          <Literal text={subject} />
        </pre>
      )}
      {diffs.map((diff) => (
        <Diff diff={diff} subject={subject} />
      ))}
      {replaced && (
        <button type="button" class="quiet-button" aria-expanded={asSent} onClick={toggleAsSent}>
          {asSent ? say("card-hide-as-sent") : say("card-as-sent")}
        </button>
      )}
      {(asSent || !replaced) && <AsSent action={action} />}
      {facts.length > 0 && <Facts facts={facts} />}
      {preview?.tool && <Change about={preview.tool} />}
      <Arguments named={card.arguments} />
      {preview?.tool && <Description about={preview.tool} />}
      {action.type === "mcp" && (
        <a class="quiet-button review-link" href={reviewLink(action.server)}>
          {say("servers-review")}
        </a>
      )}
    </div>
  );
}
