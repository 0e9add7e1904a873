// The draft's conditions in their groups.

import { useLayoutEffect } from "preact/hooks";
import { Icon } from "../ui/Icon";
import { say } from "../words";
import { announcement, lifted, pick, place, refocus, remove, step } from "./arrange";
import { editTree } from "./draft";
import { beginDrag, dragged, landing } from "./drag";
import { GROUPS } from "./kinds";
import { emptyPiece, type Group, type GroupKind, isGroup, type Piece } from "./model";
import { LeafValues } from "./Sentence";
import { changed, without } from "./slots";

const ARROWS: Record<string, 1 | -1> = { ArrowUp: -1, ArrowDown: 1 };
/** A call has one of each of these, so two in one `all` are seldom meant. */
const SINGLE = ["command", "tool", "server", "agent", "tool_type"];

const nameOf = (piece: Piece) =>
  "values" in piece ? piece.values.join(", ") : isGroup(piece) ? say(`rules-kind-${piece.kind}`) : piece.path;

function Grip({ piece }: { piece: Piece }) {
  function onKeyDown(event: KeyboardEvent) {
    const direction = ARROWS[event.key];
    if (!direction) return;
    event.preventDefault();
    step(piece, direction, ".grip");
  }
  return (
    <button
      type="button"
      class="grip"
      aria-label={say("rules-move", { name: nameOf(piece) })}
      aria-describedby="moving-help"
      aria-expanded={lifted.value === piece.id}
      onPointerDown={(event) => beginDrag(event, piece, (slot) => place(piece, slot))}
      onKeyDown={onKeyDown}
      onClick={() => {
        lifted.value = lifted.value === piece.id ? undefined : piece.id;
      }}
    >
      <Icon name="grip" />
    </button>
  );
}

function MoveButtons({ piece }: { piece: Piece }) {
  return (
    <div class="moves">
      {(["up", "down"] as const).map((way) => (
        <button
          type="button"
          data-way={way}
          onClick={() => step(piece, way === "up" ? -1 : 1, `[data-way=${way}]`)}
        >
          <Icon name="chevron" />
          {say(`rules-move-${way}`)}
        </button>
      ))}
    </div>
  );
}

function GroupChoice({ group }: { group: Group }) {
  const choose = (kind: GroupKind) => editTree((root) => changed(root, group.id, () => [{ ...group, kind }]));
  return (
    <select
      aria-label={say("rules-group-kind")}
      value={group.kind}
      onChange={({ currentTarget }) => choose(currentTarget.value as GroupKind)}
    >
      {GROUPS.map((kind) => (
        <option value={kind}>{say(`rules-kind-${kind}`)}</option>
      ))}
    </select>
  );
}

function Item({ piece, gap }: { piece: Piece; gap?: "above" | "below" }) {
  return (
    <li
      class="piece"
      data-piece={piece.id}
      data-kind={piece.kind}
      data-group={isGroup(piece) ? piece.id : undefined}
      data-gap={gap}
      data-dragged={dragged.value?.id === piece.id}
      data-landing={landing.value?.group === piece.id}
    >
      <div class="piece-head">
        <Grip piece={piece} />
        {isGroup(piece) ? (
          <GroupChoice group={piece} />
        ) : (
          <button type="button" class="piece-body" onClick={() => pick(piece)}>
            <small>{say(`rules-kind-${piece.kind}`)}</small>
            <LeafValues leaf={piece} />
          </button>
        )}
        <button
          type="button"
          class="icon-button"
          aria-label={say("rules-take-out", { name: nameOf(piece) })}
          onClick={() => remove(piece)}
        >
          <Icon name="cross" />
        </button>
      </div>
      {lifted.value === piece.id && <MoveButtons piece={piece} />}
      {isGroup(piece) && <Children group={piece} />}
    </li>
  );
}

/** Offers to make alternatives of conditions that can hardly hold together. */
function Rivals({ group: { kind, children } }: { group: Group }) {
  const ofKind = SINGLE.map((single) => children.filter((child) => child.kind === single));
  const [first, ...others] = ofKind.find((rivals) => rivals.length > 1) ?? [];
  if (kind !== "all" || !first) return null;
  const either = { ...emptyPiece("any"), children: [first, ...others] };
  const gather = (root: Group) =>
    changed(others.map(({ id }) => id).reduce(without, root), first.id, () => [either]);
  return (
    <p class="rivals">
      {say("rules-rivals")}
      <button type="button" class="text-button" onClick={() => editTree(gather)}>
        {say("rules-rivals-mend")}
      </button>
    </p>
  );
}

function Children({ group }: { group: Group }) {
  if (group.children.length === 0) return <p class="vacancy">{say("rules-vacancy")}</p>;
  const staying = group.children.filter(({ id }) => id !== dragged.value?.id);
  const index = landing.value?.group === group.id ? landing.value.index : Number.NaN;
  const gapAt = (piece: Piece) =>
    piece === staying[index]
      ? "above"
      : index === staying.length && piece === staying.at(-1)
        ? "below"
        : undefined;
  return (
    <>
      <ul aria-label={say(`rules-kind-${group.kind}`)}>
        {group.children.map((piece) => (
          <Item key={piece.id} piece={piece} gap={gapAt(piece)} />
        ))}
      </ul>
      <Rivals group={group} />
    </>
  );
}

export function Tree({ root }: { root: Group }) {
  useLayoutEffect(() => {
    if (refocus.selector) document.querySelector<HTMLElement>(refocus.selector)?.focus();
    refocus.selector = "";
  });
  return (
    <section
      class="tree"
      tabIndex={-1}
      aria-labelledby="tree-title"
      data-group={root.id}
      data-landing={landing.value?.group === root.id}
    >
      <h2 id="tree-title">{say("rules-conditions")}</h2>
      <Children group={root} />
      <p class="spoken" id="moving-help">
        {say("rules-moving-help")}
      </p>
      <p class="spoken" aria-live="polite">
        {announcement}
      </p>
    </section>
  );
}
