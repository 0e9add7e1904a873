// Chooses the values of one condition.

import { useSignal } from "@preact/signals";
import { useMemo, useRef } from "preact/hooks";
import { Icon } from "../ui/Icon";
import { Literal } from "../ui/Literal";
import { say } from "../words";
import { ArgumentForm } from "./ArgumentForm";
import { picking, place } from "./arrange";
import { isFixed, noteFor, offered, wordFor } from "./kinds";
import type { Leaf, Values } from "./model";
import { Sheet, VERBATIM } from "./Sheet";

function ValuesForm({ leaf, done }: { leaf: Values; done: (leaf: Leaf) => void }) {
  const { kind } = leaf;
  const chosen = useSignal(leaf.values);
  const own = useSignal(leaf.values);
  const typed = useSignal("");
  // Typing to find a value in the list is not typing a new one.
  const isSearch = useRef(false);
  const known = useMemo(() => offered(kind), [kind]);

  const text = typed.value.trim();
  const matches = (value: string) =>
    [value, wordFor(kind, value), noteFor(kind, value)].some((words) =>
      words?.toLowerCase().includes(text.toLowerCase()),
    );
  const listed = [...new Set(isFixed(kind) ? known.concat(own.value) : own.value.concat(known))];
  const pending = isFixed(kind) || isSearch.current || !text || chosen.value.includes(text) ? [] : [text];
  const values = [...chosen.value, ...pending];

  function toggle(value: string) {
    isSearch.current = true;
    const others = kind === "risk" ? [] : chosen.value.filter((other) => other !== value);
    chosen.value = chosen.value.includes(value) ? others : [...others, value];
  }

  function addTyped() {
    own.value = [text, ...own.value];
    chosen.value = [...chosen.value, text];
    typed.value = "";
  }

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (values.length > 0) done({ ...leaf, values });
      }}
    >
      {kind !== "risk" && kind !== "tool_type" && (
        <input
          {...VERBATIM}
          // On a phone the keyboard would cover the list.
          autofocus={matchMedia("(hover: hover)").matches}
          aria-label={say(isFixed(kind) ? "rules-search" : "rules-type")}
          placeholder={say(isFixed(kind) ? "rules-search" : "rules-type")}
          value={typed.value}
          onInput={({ currentTarget }) => {
            isSearch.current = false;
            typed.value = currentTarget.value;
          }}
        />
      )}
      <div class="options">
        {!isFixed(kind) && text && !listed.includes(text) && (
          <button type="button" onClick={addTyped}>
            <Icon name="plus" />
            <code>
              <Literal text={text} />
            </code>
          </button>
        )}
        {listed.filter(matches).map((value) => (
          <label key={value}>
            <input
              type={kind === "risk" ? "radio" : "checkbox"}
              name="value"
              checked={values.includes(value)}
              onChange={() => toggle(value)}
            />
            <span>
              {wordFor(kind, value) ?? (
                <code>
                  <Literal text={value} />
                </code>
              )}
              <small>{noteFor(kind, value)}</small>
            </span>
          </label>
        ))}
      </div>
      <button type="submit" class="button" data-kind="primary" disabled={values.length === 0}>
        {say("rules-done", { count: values.length })}
      </button>
    </form>
  );
}

export function Picker() {
  if (!picking.value) return null;
  const { leaf, slot } = picking.value;
  function close() {
    picking.value = undefined;
  }
  function done(filled: Leaf) {
    close();
    place(filled, slot);
  }
  return (
    <Sheet key={leaf.id} title={say(`rules-kind-${leaf.kind}`)} onClose={close}>
      <p class="hint">{say(`rules-hint-${leaf.kind}`)}</p>
      {leaf.kind === "argument" ? (
        <ArgumentForm leaf={leaf} done={done} />
      ) : (
        <ValuesForm leaf={leaf} done={done} />
      )}
    </Sheet>
  );
}
