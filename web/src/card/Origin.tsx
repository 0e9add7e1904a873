// Where a request comes from: what was said before it, and where the agent runs.

import type { Card, Context } from "../api/types";
import { since } from "../state/clock";
import { isMe } from "../team/state";
import { Icon } from "../ui/Icon";
import { Literal } from "../ui/Literal";
import { useToggle } from "../ui/useToggle";
import { say } from "../words";

/** Who gave the agent its prompt. */
export const speakerOf = (owner?: string | null) => (owner && !isMe(owner) ? owner : say("context-prompt"));

/** Two lines of a message. A tap shows the rest. */
export function Quote({ speaker, text }: { speaker: string; text: string | null | undefined }) {
  const [expanded, toggle] = useToggle();
  if (!text) return null;
  return (
    <button type="button" class="quote" data-key="x" aria-expanded={expanded} onClick={toggle}>
      <b>
        <Literal text={speaker} />
      </b>
      <span>
        <Literal text={text} />
      </span>
    </button>
  );
}

function Whereabouts({ context, atTerminal }: { context: Context | null; atTerminal: boolean }) {
  const parts = [
    context?.host,
    context?.tmux && say("context-tmux", { pane: context.tmux }),
    context && say("context-age", { length: since(context.session_started_at) }),
    context && say("context-approved", { count: context.approved }),
    atTerminal && say("context-at-terminal"),
  ];
  return (
    <p class="whereabouts">
      <Literal text={parts.filter(Boolean).join(" · ")} />
    </p>
  );
}

export function Origin({ card, context, owner }: { card: Card; context: Context | null; owner?: string }) {
  return (
    <div class="context">
      <Quote speaker={speakerOf(owner)} text={context?.prompt} />
      <Quote speaker={say("context-said")} text={context?.agent_said} />
      <p class="place">
        <code title={say("card-folder")}>
          <Icon name="folder" />
          <Literal text={card.cwd} />
        </code>
        {context?.branch && (
          <code title={say("context-branch")}>
            <Icon name="branch" />
            <Literal text={context.branch} />
          </code>
        )}
      </p>
      <Whereabouts context={context} atTerminal={card.at_terminal} />
    </div>
  );
}
