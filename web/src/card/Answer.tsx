import { type ReadonlySignal, useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { link } from "../api/live";
import { recentMessages } from "../state/messages";
import { decide, type Slot } from "../state/queue";
import { Icon } from "../ui/Icon";
import { say } from "../words";
import { AnswerButton } from "./AnswerButton";
import { Cancel, EditForm, MessageForm } from "./forms";

type Step = "choose" | "confirm" | "message" | "edit";

/** The pressed button is gone, so the focus moves on, but never to one that would answer. */
function focusFor(step: Step): string {
  if (step === "choose") return "[data-kind=square]";
  // A phone's keyboard would cover the recent messages.
  const taps = step === "message" && recentMessages.value.length > 0 && matchMedia("(hover: none)").matches;
  return step === "confirm" || taps ? "[data-key=escape]" : "textarea";
}

function approvalOf({ seen: { card }, edit }: Slot): string {
  if (card.question)
    return card.question.type === "plan" ? say("question-approve-plan") : say("question-send");
  return edit ? say("edit-approve") : say("answer-approve");
}

/** `answers` is for a card that asks questions. */
type Props = { slot: Slot; steady: ReadonlySignal<boolean>; answers?: string[] };

export function Answer({ slot, steady, answers }: Props) {
  const { card } = slot.edit ?? slot.seen;
  const step = useSignal<Step>("choose");
  const moved = useRef(false);
  const box = useRef<HTMLDivElement>(null);
  const ready = steady.value && link.value === "live" && !slot.sending;
  const editable = card.action.type === "shell";

  const goTo = (next: Step) => () => {
    moved.current = true;
    step.value = next;
  };
  const approve = () => decide(slot, { answer: "approve", answers });
  const deny = () => decide(slot, { answer: "deny" });

  const shown = step.value;
  useLayoutEffect(() => {
    if (moved.current) box.current?.querySelector<HTMLElement>(focusFor(shown))?.focus();
  }, [shown]);

  return (
    <div
      class="answer"
      data-step={shown}
      data-editable={editable}
      key={shown}
      ref={box}
      aria-busy={slot.sending}
    >
      {shown === "choose" && (
        <>
          {editable && (
            <AnswerButton
              ready={ready}
              onPress={goTo("edit")}
              kind="square"
              label={say("edit-start")}
              shortcut="e"
            >
              <Icon name="pencil" />
            </AnswerButton>
          )}
          <AnswerButton
            ready={ready}
            onPress={goTo("message")}
            kind="square"
            label={say("answer-with-message")}
            shortcut="m"
          >
            <Icon name="message" />
          </AnswerButton>
          <AnswerButton ready={ready} onPress={deny} shortcut="d">
            {card.question ? say("question-decline") : say("answer-deny")}
          </AnswerButton>
          {card.risk === "critical" ? (
            <AnswerButton ready={ready} onPress={goTo("confirm")} onHold={approve} kind="danger" shortcut="a">
              {say("answer-hold")}
            </AnswerButton>
          ) : (
            <AnswerButton
              ready={ready && !answers?.includes("")}
              onPress={approve}
              kind="primary"
              shortcut="a"
            >
              <Icon name="check" />
              {approvalOf(slot)}
            </AnswerButton>
          )}
        </>
      )}
      {/* For those who cannot hold. Cancel takes the pressed button's place, so a double tap approves nothing. */}
      {shown === "confirm" && (
        <>
          <AnswerButton ready={ready} onPress={approve} kind="danger" shortcut="y">
            {say("answer-confirm")}
          </AnswerButton>
          <Cancel onPress={goTo("choose")} />
        </>
      )}
      {shown === "message" && <MessageForm slot={slot} ready={ready} onClose={goTo("choose")} />}
      {shown === "edit" && <EditForm slot={slot} onClose={goTo("choose")} />}
    </div>
  );
}
