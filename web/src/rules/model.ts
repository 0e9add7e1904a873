// A rule as the builder holds it: a tree of groups. Any rule comes back from it as it went in.

import type { Risk } from "../api/types";
import type { Terms } from "../team/types";
import { comparisonOf, type Test, testsOf } from "./comparison";
import type { Conditions, Outcome, Rule } from "./types";

export type GroupKind = "all" | "any" | "not";
export type ValueKind = Exclude<keyof Conditions, GroupKind | "argument">;
export type Kind = keyof Conditions;

/** Holds when any of its values does. */
export type Values = { id: string; kind: ValueKind; values: string[] };
export type Argument = { id: string; kind: "argument"; path: string; tests: Test[] };
export type Leaf = Values | Argument;
/** `not` holds when none of its children does. An `all` is one table of the file, unless `listed` as `all = […]`. */
export type Group = { id: string; kind: GroupKind; children: Piece[]; listed?: boolean };
export type Piece = Leaf | Group;

export type Model = {
  outcome: Outcome;
  root: Group;
  name?: string;
  why?: string;
  upTo?: Risk;
  approval?: Terms;
};

const newId = () => Math.random().toString(36).slice(2);
const group = (kind: GroupKind, children: Piece[]): Group => ({ id: newId(), kind, children });

export const isGroup = (piece: Piece): piece is Group => "children" in piece;

export function emptyPiece(kind: Kind): Piece {
  if (kind === "all" || kind === "any" || kind === "not") return group(kind, []);
  return kind === "argument" ? { id: newId(), kind, path: "", tests: [] } : { id: newId(), kind, values: [] };
}

/** Leaving out an empty piece could widen a rule, so a draft that has one cannot be saved. */
export function isComplete(piece: Piece): boolean {
  if (isGroup(piece)) return piece.children.length > 0 && piece.children.every(isComplete);
  return (piece.kind === "argument" ? piece.tests : piece.values).length > 0;
}

export function modelOf({ outcome, name, why, up_to, approval, ...when }: Rule): Model {
  const root = group("all", piecesOf(when));
  return {
    outcome,
    root,
    name: name ?? undefined,
    why: why ?? undefined,
    upTo: up_to ?? undefined,
    approval: approval ?? undefined,
  };
}

function piecesOf({ argument, all, any, not, ...plain }: Conditions): Piece[] {
  const pieces: Piece[] = [];
  for (const [kind, values] of Object.entries(plain)) {
    if (values) pieces.push({ id: newId(), kind: kind as ValueKind, values: [values].flat() });
  }
  for (const [path, tests] of Object.entries(argument ?? {})) {
    pieces.push({ id: newId(), kind: "argument", path, tests: testsOf(tests) });
  }
  if (all) pieces.push({ ...group("all", all.map(pieceOf)), listed: true });
  if (any) pieces.push(group("any", any.map(pieceOf)));
  if (not) {
    const inner = pieceOf(not);
    pieces.push(group("not", inner.kind === "any" && inner.children.length > 1 ? inner.children : [inner]));
  }
  return pieces;
}

function pieceOf(table: Conditions): Piece {
  const pieces = piecesOf(table);
  return pieces.length === 1 && pieces[0] ? pieces[0] : group("all", pieces);
}

export function ruleOf({ outcome, root, name, why, upTo, approval }: Model): Rule {
  return {
    name,
    outcome,
    ...tableOf(root),
    up_to: outcome === "allow" ? upTo : undefined,
    why,
    approval: outcome === "ask" ? approval : undefined,
  };
}

function tableOf(piece: Piece): Conditions {
  const table: Conditions = {};
  const all: Conditions[] = [];
  for (const child of piece.kind === "all" && !piece.listed ? piece.children : [piece]) {
    if (child.kind === "all") {
      all.push(...(child.listed ? child.children : [child]).map(tableOf));
    } else if (child.kind === "argument" && !Object.hasOwn(table.argument ?? {}, child.path)) {
      table.argument = { ...table.argument, [child.path]: comparisonOf(child.tests) };
    } else if (child.kind === "argument" || child.kind in table) {
      // A table has each key once.
      all.push(tableOf(child));
    } else {
      Object.assign(table, { [child.kind]: writtenValue(child) });
    }
  }
  return all.length > 0 ? { ...table, all } : table;
}

function writtenValue(piece: Values | Group) {
  if (!isGroup(piece)) return piece.kind === "risk" ? piece.values[0] : piece.values;
  const tables = piece.children.map(tableOf);
  if (piece.kind === "any") return tables;
  return tables.length === 1 ? tables[0] : { any: tables };
}
