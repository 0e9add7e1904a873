import { useComputed, useSignal } from "@preact/signals";
import { useId, useMemo, useRef } from "preact/hooks";
import { agentName } from "../names";
import { summaryOf } from "../sentences";
import { pickedIds } from "../state/picking";
import { isPending, retire, type Slot, selected, setEdit } from "../state/queue";
import { useSteady } from "../state/steady";
import { Approvers } from "../team/Approvers";
import { Whose } from "../team/parts";
import { chooseSpace } from "../team/state";
import { Countdown } from "../ui/Countdown";
import { Icon } from "../ui/Icon";
import { Literal } from "../ui/Literal";
import { Problem } from "../ui/notices";
import { stepsOf, ToneMark, toneOf } from "../ui/Progress";
import { Subject } from "../ui/Subject";
import { say } from "../words";
import { Answer } from "./Answer";
import { hasOffers } from "./AnswerScope";
import { Pick } from "./AnswerSeveral";
import { folderName, kindOf, subjectOf } from "./actions";
import { Causes } from "./Causes";
import { answersOf, Choices, type Reply } from "./Choices";
import { AwaitedForecasts, Forecasts } from "./Forecasts";
import { HeldDenial } from "./HeldDenial";
import { Origin } from "./Origin";
import { Payload } from "./Payload";
import { Plan } from "./Plan";
import { useReview } from "./review";
import { Siblings } from "./Siblings";

function Fate({ slot: { request, lostTo } }: { slot: Slot }) {
  if (lostTo) {
    return (
      <div class="fate" data-tone="waiting">
        <p role="alert">
          <strong>{say("answer-too-late")}</strong>{" "}
          <Literal text={isPending(request) ? lostTo : summaryOf(request.standing)} />
        </p>
        <button type="button" class="button" onClick={() => retire(request.id)}>
          {say("answer-dismiss")}
        </button>
      </div>
    );
  }
  const tone = toneOf(request.standing);
  return (
    <div class="fate" data-tone={tone} role="status">
      <ToneMark tone={tone} />
      <strong>
        <Literal text={[stepsOf(request.standing), request.standing.member].filter(Boolean).join(" · ")} />
      </strong>
    </div>
  );
}

function Replaced({ slot: { seen, sending }, open }: { slot: Slot; open: boolean }) {
  return (
    <div class="replaced">
      <strong>{say("edit-instead")}</strong>
      <button type="button" class="quiet-button" disabled={!open || sending} onClick={() => setEdit(seen.id)}>
        {say("edit-undo")}
      </button>
      <Subject text={subjectOf(seen.card)} />
    </div>
  );
}

export function RequestCard({ slot }: { slot: Slot }) {
  const { request, seen } = slot;
  const open = isPending(request) && !slot.lostTo;
  const canAnswer = open && request.barred !== "role";
  // An edit that was not the one approved must not stand above the card's fate.
  const edit = open || (request.standing.edited && !slot.lostTo) ? slot.edit : undefined;
  const { card, preview, digest } = edit ?? seen;
  const { question } = card;
  const { icon, title, badge } = kindOf(card);

  const element = useRef<HTMLElement>(null);
  const review = useReview(seen);
  const picking = pickedIds.value !== null;
  const steady = useSteady(element, [digest, preview, picking, request.barred]);
  const heading = useId();
  const isSelected = useComputed(() => selected.value === request.id);
  const replies = useSignal<Reply[]>([]);
  const answers = question?.type === "choices" ? answersOf(question.choices, replies.value) : undefined;

  // Drawn seldom: a payload can be megabytes long.
  const body = useMemo(
    () =>
      card.question ? (
        card.question.type === "plan" && <Plan plan={card.question.plan} />
      ) : (
        <>
          <HeldDenial card={card} />
          <Causes causes={card.causes} subject={subjectOf(card)} />
          <Payload key={digest} card={card} preview={preview} />
          {preview && <Forecasts preview={preview} cwd={card.cwd} />}
        </>
      ),
    [card, digest, preview],
  );

  return (
    <article
      class="card"
      ref={element}
      tabIndex={-1}
      data-id={request.id}
      data-risk={question ? "routine" : card.risk}
      data-reach={hasOffers(card.offers) || review.unseen.length > 0}
      aria-labelledby={heading}
      aria-current={isSelected}
      onClickCapture={({ target }) => (target as Element).closest("a") && chooseSpace(card.space)}
      onFocusIn={() => {
        if (selected.value) selected.value = request.id;
      }}
    >
      <header>
        <span class="tile">
          <Icon name={icon} />
        </span>
        <h2 id={heading}>{title}</h2>
        <span class="badge">{badge}</span>
        <p class="origin">
          <Literal text={`${agentName(card.agent)} · ${folderName(card.project ?? card.cwd)}`} />
        </p>
        {open && <Countdown from={request.created_at} until={request.deadline} />}
      </header>
      <Whose space={card.space} machine={request.origin?.name} owner={request.origin?.owner} />
      {edit?.card.causes.length === 0 && <p class="harmless">{say("edit-harmless")}</p>}
      {body}
      {seen.context && !preview && !question && <AwaitedForecasts />}
      {edit && <Replaced slot={slot} open={open} />}
      {question?.type === "choices" && (
        <Choices choices={question.choices} replies={replies} open={canAnswer} />
      )}
      <Origin card={seen.card} context={seen.context} owner={seen.origin?.owner} />
      {!picking && <Siblings review={review} own={card} open={open && !request.barred} />}
      {open && <Approvers request={request} />}
      {canAnswer && !picking && (
        <Answer key={request.barred} slot={slot} steady={steady} review={review} answers={answers} />
      )}
      {canAnswer && picking && <Pick slot={slot} />}
      {!open && <Fate slot={slot} />}
      {open && <Problem text={slot.problem} />}
    </article>
  );
}
