// A rule read back as a sentence. Its values never pass through a message: a mark holds each one's place.

import type { ComponentChildren } from "preact";
import { TONES } from "../domain";
import { allOf, anyOf } from "../team/parts";
import type { Terms } from "../team/types";
import { Literal } from "../ui/Literal";
import { say } from "../words";
import { byName, takesNothing } from "./comparison";
import { wordFor } from "./kinds";
import { type Argument, isGroup, type Leaf, type Model, type Piece } from "./model";

const MARK = /\uE000(\d+)\uE001/;
/** The first thing that is held, for a group with nothing in it yet. */
const BLANK = "\uE0000\uE001";

const joined = (id: "rules-and" | "rules-or" | "rules-either", parts: string[]) =>
  parts.length === 0 ? BLANK : parts.reduce((first, second) => say(id, { first, second }));

/** Alternatives of one kind read as one condition with several values. */
function merged(alternatives: Piece[]): Piece[] {
  const pieces: Piece[] = [];
  for (const piece of alternatives) {
    const last = pieces.at(-1);
    if ("values" in piece && last?.kind === piece.kind && piece.kind !== "risk") {
      pieces[pieces.length - 1] = { ...piece, values: [...last.values, ...piece.values] };
    } else pieces.push(piece);
  }
  return pieces;
}

class Writer {
  private readonly held: ComponentChildren[] = [<span class="value">…</span>];

  hold(element: ComponentChildren): string {
    return `\uE000${this.held.push(element) - 1}\uE001`;
  }

  finish(text: string) {
    return text.split(MARK).map((part, index) => (index % 2 === 0 ? part : this.held[Number(part)]));
  }

  value(text: string, word?: string): string {
    return this.hold(
      word ? (
        <b class="value">{word}</b>
      ) : (
        <code class="value">
          <Literal text={text} />
        </code>
      ),
    );
  }

  values(leaf: Exclude<Leaf, Argument>): string {
    return joined(
      "rules-either",
      leaf.values.map((value) => this.value(value, wordFor(leaf.kind, value))),
    );
  }

  tests({ path, tests }: Argument): string[] {
    return byName(tests).map(([test, texts]) => {
      const name = this.value(path);
      if (takesNothing(test)) return say(`rules-if-${test}`, { name });
      return say(`rules-if-${test}`, {
        name,
        values: joined(
          "rules-either",
          texts.map((text) => this.value(text)),
        ),
      });
    });
  }

  terms({ by = [], count, not_own, passkey }: Terms): string[] {
    const needed = count ?? 1;
    const marks = by.map((name) => this.value(name));
    const names = needed === 1 ? anyOf(marks) : allOf(marks);
    const named =
      needed === 1 || needed === by.length
        ? say("team-sentence-named", { names })
        : say("team-sentence-some", { count: needed, names });
    return [
      by.length > 0 ? named : say("team-sentence-count", { count: needed }),
      ...(not_own ? [say("team-sentence-not-own")] : []),
      ...(passkey ? [say("team-sentence-passkey")] : []),
    ];
  }

  /** `narrow` is the reading of an allow rule, which each `not` turns round. */
  clause(piece: Piece, narrow: boolean, alone: boolean): string {
    if (isGroup(piece)) {
      if (piece.kind === "all") return this.list("rules-and", piece.children, narrow, alone);
      if (piece.kind === "any") return this.list("rules-or", merged(piece.children), narrow, alone);
      return say("rules-not", { conditions: this.list("rules-or", merged(piece.children), !narrow, true) });
    }
    if (piece.kind === "argument")
      return bracketed(joined("rules-and", this.tests(piece)), alone || byName(piece.tests).length < 2);
    const values = this.values(piece);
    if (piece.kind === "risk")
      return say(narrow ? "rules-if-risk-at-most" : "rules-if-risk-at-least", { values });
    return say(`rules-if-${piece.kind}`, { values });
  }

  list(joint: "rules-and" | "rules-or", pieces: Piece[], narrow: boolean, alone: boolean): string {
    const isOne = pieces.length < 2;
    const clauses = pieces.map((piece) => this.clause(piece, narrow, alone && isOne));
    return bracketed(joined(joint, clauses), alone || isOne);
  }
}

const bracketed = (text: string, isClear: boolean) =>
  isClear ? text : say("rules-brackets", { conditions: text });

export function Sentence({ model: { outcome, root, upTo, approval } }: { model: Model }) {
  const writer = new Writer();
  const narrow = outcome === "allow";
  const wanted = root.children.filter(({ kind }) => kind !== "not");
  const excepted = root.children.flatMap((piece) => (piece.kind === "not" ? piece.children : []));
  const hasBoth = wanted.length > 0 && wanted.length < root.children.length;
  const verb = writer.hold(<strong data-tone={TONES[outcome]}>{say(`rules-verb-${outcome}`)}</strong>);
  const conditions = writer.list("rules-and", hasBoth ? wanted : root.children, narrow, true);
  const text = hasBoth
    ? say("rules-sentence-except", {
        verb,
        conditions,
        exceptions: writer.list("rules-or", merged(excepted), !narrow, true),
      })
    : say("rules-sentence", { verb, conditions });
  const reach =
    narrow && upTo
      ? ` ${say("rules-sentence-up-to", { risk: writer.value(upTo, say(`risk-${upTo}`)) })}`
      : "";
  const terms = outcome === "ask" && approval ? writer.terms(approval) : [];
  return <span class="sentence">{writer.finish([text + reach, ...terms].join(" "))}</span>;
}

/** What a condition tests, without its kind. */
export function LeafValues({ leaf }: { leaf: Leaf }) {
  const writer = new Writer();
  const text = leaf.kind === "argument" ? joined("rules-and", writer.tests(leaf)) : writer.values(leaf);
  return <span class="sentence">{writer.finish(text)}</span>;
}
