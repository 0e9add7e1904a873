import { link } from "../api/live";
import type { Request } from "../api/types";
import { PickBar } from "../card/AnswerSeveral";
import { AtTerminal, atTerminal } from "../card/AtTerminal";
import { subjectOf } from "../card/actions";
import { RequestCard } from "../card/RequestCard";
import { summaryOf } from "../sentences";
import { pickedIds, startPicking } from "../state/picking";
import { cards, drawMore, drawn, receipts, waiting } from "../state/queue";
import { Literal } from "../ui/Literal";
import { More } from "../ui/More";
import { Empty } from "../ui/notices";
import { stepsOf, ToneMark, toneOf } from "../ui/Progress";
import { Subject } from "../ui/Subject";
import { say } from "../words";

function Receipt({ request: { card, standing } }: { request: Request }) {
  return (
    <li class="row">
      <ToneMark tone={toneOf(standing)} />
      <div class="row-text">
        <Subject text={standing.edited ?? subjectOf(card)} />
        <strong>{stepsOf(standing)}</strong>
        <span>
          <Literal text={summaryOf(standing)} />
        </span>
      </div>
    </li>
  );
}

function NoCards() {
  return link.value === "live" ? (
    <Empty icon="check" title={say("pending-empty")} detail={say("pending-empty-detail")} />
  ) : (
    <Empty icon="search" title={say("pending-unknown")} detail={say("pending-unknown-detail")} />
  );
}

export function Pending() {
  const left = cards.value.length - drawn.value;
  return (
    <>
      <div class="screen-head pending-head">
        <h1 class="screen-title">{say("screens-pending")}</h1>
        {waiting.value > 1 && !pickedIds.value && (
          <button type="button" class="text-button" onClick={startPicking}>
            {say("trust-select")}
          </button>
        )}
      </div>
      <AtTerminal />
      <div class="cards">
        {cards.value.slice(0, drawn.value).map((slot) => (
          <RequestCard key={slot.request.id} slot={slot} />
        ))}
      </div>
      {left > 0 && <More key={drawn.value} left={left} onDraw={drawMore} />}
      {pickedIds.value && <PickBar />}
      {cards.value.length + atTerminal.value.length === 0 && <NoCards />}
      {receipts.value.length > 0 && (
        <section class="recent" aria-label={say("pending-recent")}>
          <h2 class="section-title">{say("pending-recent")}</h2>
          <ul class="rows">
            {receipts.value.map((request) => (
              <Receipt key={request.id} request={request} />
            ))}
          </ul>
        </section>
      )}
    </>
  );
}
