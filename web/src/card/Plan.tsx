// A plan's Markdown, drawn as elements. HTML, links and images stay as their source: nothing loads or hides.

import { Lexer, type MarkedToken, type Token, type TokensList } from "marked";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { Literal } from "../ui/Literal";
import { useToggle } from "../ui/useToggle";
import { say } from "../words";
import { Content } from "./Content";

/** The lexer is slow on some long or deeply nested text, so a plan past these is shown as its source. */
const MOST = { characters: 60_000, paragraph: 6000, depth: 20 };

/** Throws once its input nests too deeply. */
class ShallowLexer extends Lexer {
  private depth = 0;

  private nested<Result>(read: () => Result): Result {
    if (++this.depth > MOST.depth) throw new RangeError("nested too deeply");
    const result = read();
    this.depth--;
    return result;
  }

  override blockTokens(source: string, tokens?: Token[], clipped?: boolean) {
    return this.nested(() => super.blockTokens(source, tokens, clipped)) as TokensList;
  }

  override inlineTokens(source: string, tokens?: Token[]) {
    return this.nested(() => super.inlineTokens(source, tokens));
  }
}

const all = (tokens: Token[] = []) => tokens.map((token) => drawn(token as MarkedToken));

function drawn(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case "space":
      return null;
    case "heading":
      return <h3 data-depth={token.depth}>{all(token.tokens)}</h3>;
    case "paragraph":
      return <p>{all(token.tokens)}</p>;
    case "blockquote":
      return <blockquote>{all(token.tokens)}</blockquote>;
    case "list": {
      const items = token.items.map((item) => <li>{all(item.tokens)}</li>);
      return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>;
    }
    case "code":
      return (
        <pre>
          {token.lang && (
            <small>
              <Literal text={`${token.lang}\n`} />
            </small>
          )}
          <Literal text={token.text} />
        </pre>
      );
    case "table":
      return (
        <pre>
          <Literal text={token.raw.trim()} />
        </pre>
      );
    case "hr":
      return <hr />;
    case "strong":
      return <strong>{all(token.tokens)}</strong>;
    case "em":
      return <em>{all(token.tokens)}</em>;
    case "codespan":
      return (
        <code>
          <Literal text={token.text} />
        </code>
      );
    case "text":
      return token.tokens ? all(token.tokens) : <Literal text={token.raw} />;
    default:
      return <Literal text={token.raw} />;
  }
}

function formatted(plan: string): ComponentChildren {
  if (plan.length > MOST.characters) return null;
  if (plan.split(/\n\s*\n/).some(({ length }) => length > MOST.paragraph)) return null;
  try {
    return all(new ShallowLexer().lex(plan));
  } catch {
    return null;
  }
}

export function Plan({ plan }: { plan: string }) {
  const [source, toggle] = useToggle();
  const elements = useMemo(() => formatted(plan), [plan]);
  return (
    <div class="payload">
      {elements && !source ? (
        <div class="plan">{elements}</div>
      ) : (
        <Content label={say("question-plan-badge")} text={plan} />
      )}
      {elements && (
        <button type="button" class="quiet-button" onClick={toggle}>
          {source ? say("question-formatted") : say("question-source")}
        </button>
      )}
    </div>
  );
}
