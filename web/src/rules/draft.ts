// The rule that is being built. It outlasts a look at another screen, and a reload.

import { computed, effect, signal } from "@preact/signals";
import { spaceName } from "../team/state";
import { rules } from "./api";
import { stringify } from "./exact";
import { type Group, isComplete, type Model, modelOf, ruleOf } from "./model";
import type { Change, Rule } from "./types";

const STORED = "sayso.rule-draft";

export type Draft = Model & {
  /** The rule that this replaces. */
  old?: Rule;
  /** The policy's rules when editing began, to tell what became of `old`. */
  known: string[];
  touched: boolean;
  /** On a shared desk, the space that it is for. */
  space?: string;
};

export const draft = signal<Draft | undefined>(
  JSON.parse(sessionStorage.getItem(STORED) ?? "null") ?? undefined,
);
/** The rule that was last saved here, for the list to point out. Empty if the policy had it already. */
export const justSaved = signal<string | undefined>(undefined);

effect(() => {
  const current = draft.value;
  try {
    sessionStorage.removeItem(STORED);
    if (current) sessionStorage.setItem(STORED, JSON.stringify(current));
  } catch {
    // Too large to store, so it lasts only until a reload.
  }
});

spaceName.subscribe((space) => {
  if (draft.value?.space !== space) draft.value = undefined;
});

export function openBuilder(rule: Rule, old?: Rule) {
  const isResumed = old && draft.value?.old && stringify(old) === stringify(draft.value.old);
  if (!isResumed)
    draft.value = {
      ...modelOf(rule),
      old,
      known: old ? rules.value.map(stringify) : [],
      touched: false,
      space: spaceName.value,
    };
  justSaved.value = undefined;
  location.hash = "rules?build";
}

export function closeBuilder() {
  draft.value = undefined;
  location.hash = "rules";
}

export function edit(fields: Partial<Draft>) {
  if (draft.value) draft.value = { ...draft.value, ...fields, touched: true };
}

export function editTree(change: (root: Group) => Group) {
  if (draft.value) edit({ root: change(draft.value.root) });
}

/** What saving would send. Absent while a piece is empty. */
export const change = computed<Change | undefined>(() => {
  if (!draft.value || !isComplete(draft.value.root)) return undefined;
  const [{ old }, rule] = [draft.value, ruleOf(draft.value)];
  return old ? { type: "replace", old, rule } : { type: "add", rule };
});

/** Set when the rule that is being edited is no longer in the policy. `now` is what it seems to have become. */
export const conflict = computed(() => {
  const { old, known = [] } = draft.value ?? {};
  if (!old || rules.value.some((rule) => stringify(rule) === stringify(old))) return undefined;
  const before = new Set(known);
  const fresh = rules.value.filter((rule) => !before.has(stringify(rule)));
  const inItsPlace = rules.value[known.indexOf(stringify(old))];
  return {
    now: fresh.find(({ name }) => name && name === old.name) ?? fresh.find((rule) => rule === inItsPlace),
  };
});
