import { type ReadonlySignal, useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { link } from "../api/live";
import type { Edit, Reach } from "../api/types";
import { recentMessages } from "../state/messages";
import { decide, type Slot } from "../state/queue";
import { Icon } from "../ui/Icon";
import { say } from "../words";
import { AnswerButton } from "./AnswerButton";
import { hasOffers, ScopeForm } from "./AnswerScope";
import { Cancel, EditForm, MessageForm } from "./forms";
import type { Review } from "./review";

type Step = "choose" | "confirm" | "message" | "edit" | "scope";

/** The pressed button is gone, so the focus moves on, but never to one that would answer. */
function focusFor(step: Step): string {
  if (step === "choose") return "[data-kind=square]";
  if (step === "scope") return ":checked";
  // A phone's keyboard would cover the recent messages.
  const taps = step === "message" && recentMessages.value.length > 0 && matchMedia("(hover: none)").matches;
  return step === "confirm" || taps ? "[data-key=escape]" : "textarea";
}

const digestsOf = (calls: Edit[]) => calls.map(({ digest }) => digest);

function approvalOf({ seen, edit }: Slot, { shown, running, ownRuns }: Review): string {
  const { card } = edit ?? seen;
  if (card.question)
    return card.question.type === "plan" ? say("question-approve-plan") : say("question-send");
  if (card.offers.task_by_default && ownRuns) return say("trust-approve-task");
  if (shown.length > 0) return say("trust-approve-several", { count: running.length + Number(ownRuns) });
  return edit ? say("edit-approve") : say("answer-approve");
}

function denialOf({ seen }: Slot, { shown }: Review): string {
  if (shown.length > 0) return say("trust-deny-several", { count: shown.length + 1 });
  return seen.card.question ? say("question-decline") : say("answer-deny");
}

/** `answers` is for a card that asks questions. */
type Props = { slot: Slot; steady: ReadonlySignal<boolean>; review: Review; answers?: string[] };

export function Answer({ slot, steady, review, answers }: Props) {
  const { card } = slot.edit ?? slot.seen;
  const step = useSignal<Step>("choose");
  const moved = useRef(false);
  const box = useRef<HTMLDivElement>(null);
  const ready = steady.value && link.value === "live" && !slot.sending;
  // Someone who may not approve can still deny.
  const approves = !slot.request.barred;
  // Approvers that a rule names must all approve the same command.
  const editable = card.action.type === "shell" && approves && !card.terms?.length;

  const goTo = (next: Step) => () => {
    moved.current = true;
    step.value = next;
  };
  const { ownRuns, running, unseen } = review;
  const critical = [...(ownRuns ? [{ card }] : []), ...running].some((call) => call.card.risk === "critical");
  const offersMore = ownRuns && hasOffers(card.offers);
  const coversTask = ownRuns && card.offers.task_by_default;
  const complete = !answers?.includes("") && (ownRuns || running.length > 0);

  function approveFor(scope: Pick<Reach, "scope" | "seconds">) {
    const batch = { siblings: digestsOf(running), left_out: digestsOf(review.leftOut) };
    if (ownRuns) decide(slot, { answer: "approve", answers, reach: { ...scope, ...batch } });
    else decide(slot, { answer: "deny", reach: batch });
  }
  const approve = () => approveFor({ scope: coversTask ? "task" : "once" });
  const deny = (message?: string) =>
    decide(slot, { answer: "deny", message, reach: { left_out: digestsOf(review.shown) } });

  const shown = step.value;
  useLayoutEffect(() => {
    if (moved.current) box.current?.querySelector<HTMLElement>(focusFor(shown))?.focus();
    if (shown === "scope") box.current?.scrollIntoView({ block: "nearest" });
  }, [shown]);

  return (
    <div
      class="answer"
      data-step={shown}
      data-editable={editable}
      data-barred={slot.request.barred}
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
          <AnswerButton ready={ready} onPress={() => deny()} shortcut="d">
            {denialOf(slot, review)}
          </AnswerButton>
          {approves &&
            (critical ? (
              <AnswerButton
                ready={ready}
                onPress={goTo("confirm")}
                onHold={approve}
                kind="danger"
                shortcut="a"
              >
                {coversTask ? say("trust-hold-task") : say("answer-hold")}
              </AnswerButton>
            ) : (
              <AnswerButton ready={ready && complete} onPress={approve} kind="primary" shortcut="a">
                <Icon name="check" />
                {approvalOf(slot, review)}
              </AnswerButton>
            ))}
          {approves && (offersMore || unseen.length > 0) && (
            <div class="reach">
              {offersMore && (
                <AnswerButton ready={ready} onPress={goTo("scope")} shortcut="t">
                  <Icon name="key" />
                  {card.offers.task && !coversTask ? say("trust-open-task") : say("trust-open")}
                </AnswerButton>
              )}
              {unseen.length > 0 && (
                <AnswerButton ready={!slot.sending} onPress={review.showUnseen} shortcut="s">
                  <Icon name="list" />
                  {say("trust-siblings-review", { count: unseen.length })}
                </AnswerButton>
              )}
            </div>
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
      {shown === "scope" && (
        <ScopeForm
          offers={card.offers}
          ready={ready && ownRuns}
          critical={critical}
          onApprove={approveFor}
          onClose={goTo("choose")}
        />
      )}
      {shown === "message" && <MessageForm onDeny={deny} ready={ready} onClose={goTo("choose")} />}
      {shown === "edit" && <EditForm slot={slot} onClose={goTo("choose")} />}
    </div>
  );
}
