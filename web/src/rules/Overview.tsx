// The policy at a glance: suggestions, the rules and the mode.

import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../api/client";
import { ForAdmins, Lacking } from "../team/parts";
import { may } from "../team/state";
import { Icon } from "../ui/Icon";
import { Literal } from "../ui/Literal";
import { Empty, Problem } from "../ui/notices";
import { say } from "../words";
import { rules, rulesApi, written } from "./api";
import { closeBuilder, draft, justSaved, openBuilder } from "./draft";
import { stringify } from "./exact";
import { Modes } from "./Modes";
import { modelOf } from "./model";
import { Sentence } from "./Sentence";
import { VERBATIM } from "./Sheet";
import { Suggestions } from "./Suggestions";
import type { Rule, Suggestion } from "./types";

const PAGE = 40;
const SEARCHED_FROM = 8;

function Row({ rule }: { rule: Rule }) {
  const isNew = stringify(rule) === justSaved.value;
  const note = [rule.name, rule.why].filter(Boolean).join(" · ");
  return (
    <li>
      <button
        type="button"
        class="row rule"
        data-new={isNew}
        disabled={!may("admin")}
        onClick={() => openBuilder(rule, rule)}
      >
        <span>
          <Sentence model={modelOf(rule)} />
          {note && (
            <small>
              <Literal text={note} />
            </small>
          )}
        </span>
        {may("admin") && <Icon name="chevron" />}
      </button>
    </li>
  );
}

function List() {
  const [search, setSearch] = useState("");
  const [shown, setShown] = useState(PAGE);
  const isSearched = rules.value.length >= SEARCHED_FROM;
  const wanted = isSearched ? search.trim().toLowerCase() : "";
  // The newest is last in the file, and first here.
  const found = rules.value.filter((rule) => stringify(rule).toLowerCase().includes(wanted)).reverse();
  if (rules.value.length === 0)
    return <Empty icon="shield" title={say("rules-empty")} detail={say("rules-empty-detail")} />;
  return (
    <section class="stack" aria-labelledby="rules-title">
      <h2 class="section-title" id="rules-title">
        {say("rules-yours", { count: rules.value.length })}
      </h2>
      {isSearched && (
        <input
          {...VERBATIM}
          type="search"
          aria-label={say("rules-search")}
          placeholder={say("rules-search")}
          onInput={({ currentTarget }) => setSearch(currentTarget.value)}
        />
      )}
      <ul class="rows">
        {found.slice(0, shown).map((rule) => (
          <Row rule={rule} />
        ))}
      </ul>
      {found.length > shown && (
        <button type="button" class="text-button" onClick={() => setShown(shown + PAGE)}>
          {say("pending-more", { count: found.length - shown })}
        </button>
      )}
      <p class="intro">{found.length === 0 ? say("history-no-match") : say("rules-order")}</p>
    </section>
  );
}

function Unsaved() {
  if (!draft.value?.touched) return null;
  return (
    <section class="panel unsaved" aria-labelledby="draft-title">
      <h2 id="draft-title">{say("rules-draft")}</h2>
      <p>
        <Sentence model={draft.value} />
      </p>
      <div class="actions">
        <button type="button" class="text-button" onClick={closeBuilder}>
          {say("rules-discard")}
        </button>
        <a class="button" href="#rules?build">
          {say("rules-continue")}
        </a>
      </div>
    </section>
  );
}

export function Overview() {
  // Fetched once, and before the rest is drawn: a button that adds a rule must not slide under a finger.
  const [suggested, setSuggested] = useState<{ list: Suggestion[]; problem?: string }>();
  useEffect(() => {
    (may("admin") ? rulesApi.suggestions() : Promise.resolve([])).then(
      (list) => setSuggested({ list }),
      (error) => setSuggested({ list: [], problem: messageOf(error) }),
    );
    return () => {
      justSaved.value = undefined;
    };
  }, []);
  const document = written.value?.document;
  return (
    <>
      <div class="screen-head">
        <h1 class="screen-title">{say("screens-rules")}</h1>
        {may("admin") && (
          <button
            type="button"
            class="button new-rule"
            data-kind="primary"
            disabled={!document}
            onClick={() => openBuilder({ outcome: "allow" })}
          >
            <Icon name="plus" />
            {say("rules-new")}
          </button>
        )}
      </div>
      <Lacking needs="admin" />
      {justSaved.value !== undefined && (
        <p class="saved" role="status">
          <Icon name="check" />
          {say("rules-saved")}
        </p>
      )}
      <Unsaved />
      {document && suggested && (
        <>
          <Problem text={suggested.problem} />
          <Suggestions suggestions={suggested.list} />
          <List />
          <ForAdmins>
            <Modes document={document} />
          </ForAdmins>
        </>
      )}
      {written.value?.problem && <p class="intro">{say("rules-broken")}</p>}
      {written.value && suggested && (
        <a class="rows row rule" href="#rules?versions">
          <Icon name="undo" />
          <span>
            <b>{say("rules-versions")}</b>
            <small>{say("rules-versions-detail")}</small>
          </span>
          <Icon name="chevron" />
        </a>
      )}
    </>
  );
}
