// The conditions and groups that can be added, and the piece that follows the pointer.

import { Icon } from "../ui/Icon";
import { say } from "../words";
import { place } from "./arrange";
import { beginDrag, dragged, pointer } from "./drag";
import { GROUPS, ICONS } from "./kinds";
import { emptyPiece, type Group, isComplete, isGroup, type Kind } from "./model";
import { LeafValues } from "./Sentence";

export function Palette({ root }: { root: Group }) {
  function lift(event: PointerEvent, kind: Kind) {
    const piece = emptyPiece(kind);
    beginDrag(event, piece, (slot) => place(piece, slot));
  }
  const tile = (kind: Kind) => (
    <button
      type="button"
      data-kind={kind}
      onPointerDown={(event) => lift(event, kind)}
      onClick={() => place(emptyPiece(kind), { group: root.id, index: root.children.length })}
    >
      {kind in ICONS && <Icon name={ICONS[kind as keyof typeof ICONS]} />}
      {say(`rules-kind-${kind}`)}
    </button>
  );
  return (
    <fieldset class="palette">
      <legend>{say("rules-palette")}</legend>
      <div>{(Object.keys(ICONS) as Kind[]).map(tile)}</div>
      <div>{GROUPS.map(tile)}</div>
    </fieldset>
  );
}

export function Ghost() {
  const piece = dragged.value;
  if (!piece) return null;
  const { x, y } = pointer.value;
  return (
    <div class="ghost" aria-hidden="true" style={{ left: `${x}px`, top: `${y}px` }}>
      {!isGroup(piece) && isComplete(piece) ? <LeafValues leaf={piece} /> : say(`rules-kind-${piece.kind}`)}
    </div>
  );
}
