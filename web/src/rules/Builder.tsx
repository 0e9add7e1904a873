import type { Risk } from "../api/types";
import { OUTCOMES, RISKS, TONES } from "../domain";
import { isShared } from "../team/state";
import { TermsForm } from "../team/TermsForm";
import { Banner } from "../ui/notices";
import { useToggle } from "../ui/useToggle";
import { say } from "../words";
import { rules, written } from "./api";
import { change, closeBuilder, conflict, type Draft, edit, justSaved } from "./draft";
import { stringify } from "./exact";
import { Heading } from "./Heading";
import { modelOf } from "./model";
import { Ghost, Palette } from "./Palette";
import { Picker } from "./Picker";
import { Review } from "./Review";
import { Segments } from "./Segments";
import { Sentence } from "./Sentence";
import { Sheet } from "./Sheet";
import { Tree } from "./Tree";
import { TryCall } from "./TryCall";
import type { Rule } from "./types";

const DEFAULT_REACH = "sensitive";

function Conflict({ now }: { now?: Rule }) {
  return (
    <Banner title={say(now ? "rules-conflict-changed" : "rules-conflict-gone")}>
      {now && (
        <p class="theirs">
          <Sentence model={modelOf(now)} />
        </p>
      )}
      <p>{say("rules-conflict-kept")}</p>
      <div class="actions">
        {now && (
          <button
            type="button"
            class="button"
            onClick={() => edit({ old: now, known: rules.value.map(stringify) })}
          >
            {say("rules-conflict-replace")}
          </button>
        )}
        <button type="button" class="button" onClick={() => edit({ old: undefined })}>
          {say("rules-conflict-add")}
        </button>
      </div>
    </Banner>
  );
}

function Details({ draft: { name, why, upTo, outcome } }: { draft: Draft }) {
  const reach = (risk: string) => edit({ upTo: risk === DEFAULT_REACH ? undefined : (risk as Risk) });
  return (
    <details class="panel folded">
      <summary>{say("rules-details")}</summary>
      <label class="field">
        {say("rules-name")}
        <input
          value={name ?? ""}
          onInput={({ currentTarget }) => edit({ name: currentTarget.value || undefined })}
        />
      </label>
      <label class="field">
        {say("rules-why")}
        <textarea
          rows={2}
          value={why ?? ""}
          onInput={({ currentTarget }) => edit({ why: currentTarget.value || undefined })}
        />
      </label>
      {outcome === "allow" && (
        <label class="field">
          {say("rules-up-to")}
          <select value={upTo ?? DEFAULT_REACH} onChange={({ currentTarget }) => reach(currentTarget.value)}>
            {RISKS.map((risk) => (
              <option value={risk}>{say(`risk-${risk}`)}</option>
            ))}
          </select>
        </label>
      )}
    </details>
  );
}

export function Builder({ draft }: { draft: Draft }) {
  const { old, outcome, root } = draft;
  const [removing, toggleRemoving] = useToggle();
  const isBroken = !written.value?.document;
  const clash = isBroken ? undefined : conflict.value;
  const ready = clash ? undefined : change.value;
  const lack = clash
    ? "rules-lack-conflict"
    : root.children.length > 0
      ? "rules-lack-filling"
      : "rules-lack-condition";
  const earlier = rules.value;

  function saved() {
    const before = new Set(earlier.map(stringify));
    justSaved.value = rules.value.map(stringify).findLast((rule) => !before.has(rule)) ?? "";
    closeBuilder();
  }

  return (
    <>
      <Heading title={say(old ? "rules-edit" : "rules-new")}>
        <button type="button" class="text-button" onClick={closeBuilder}>
          {say("cancel")}
        </button>
      </Heading>
      {clash && <Conflict now={clash.now} />}
      <p class="reading" data-tone={TONES[outcome]}>
        <Sentence model={draft} />
      </p>
      <div class="builder">
        <div>
          <Segments
            legend={say("history-standing")}
            values={OUTCOMES}
            chosen={outcome}
            labelOf={(value) => say(`sessions-outcome-${value}`)}
            toneOf={(value) => TONES[value]}
            onChoose={(value) => edit({ outcome: value })}
          />
          {outcome === "allow" && written.value?.document?.mode === "strict" && (
            <p class="intro">{say("rules-suspended")}</p>
          )}
          <Tree root={root} />
          <Palette root={root} />
          {outcome === "ask" && isShared.value && (
            <TermsForm terms={draft.approval} onChange={(approval) => edit({ approval })} />
          )}
          <Details draft={draft} />
        </div>
        <div>
          <TryCall change={ready} />
          <section class="panel" aria-labelledby="impact-title">
            <h2 id="impact-title">{say("rules-impact")}</h2>
            <Review
              change={ready}
              lack={say(lack)}
              action={say("rules-save")}
              delayMs={300}
              onSaved={saved}
            />
          </section>
          {old && !clash && (
            <button type="button" class="text-button remove" onClick={toggleRemoving}>
              {say("rules-remove")}
            </button>
          )}
        </div>
      </div>
      {removing && old && (
        <Sheet title={say("rules-remove")} onClose={toggleRemoving}>
          <p>
            <Sentence model={modelOf(old)} />
          </p>
          <Review
            change={{ type: "remove", old }}
            action={say("rules-remove-confirm")}
            onSaved={closeBuilder}
          />
        </Sheet>
      )}
      <Picker />
      <Ghost />
    </>
  );
}
