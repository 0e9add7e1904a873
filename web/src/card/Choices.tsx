import type { Signal } from "@preact/signals";
import { useId } from "preact/hooks";
import type { Choice } from "../api/types";
import { Literal } from "../ui/Literal";
import { say } from "../words";

/** What is filled in for one question: the positions of the picked options, and the user's own words. */
export type Reply = { picked: number[]; own: string };

const BLANK: Reply = { picked: [], own: "" };

/** One answer for each question. That of an unanswered one is empty. */
export function answersOf(choices: Choice[], replies: Reply[]): string[] {
  return choices.map(({ options }, position) => {
    const { picked, own } = replies[position] ?? BLANK;
    const labels = options.filter((_, index) => picked.includes(index)).map(({ label }) => label);
    return [...labels, own.trim()].filter(Boolean).join(", ");
  });
}

type Props = { choice: Choice; reply: Reply; disabled: boolean; onChange: (reply: Reply) => void };

function Question({ choice: { question, options, multiple }, reply, disabled, onChange }: Props) {
  const group = useId();
  function pick(index: number, checked: boolean) {
    const others = reply.picked.filter((other) => other !== index);
    onChange(
      multiple ? { ...reply, picked: checked ? [...others, index] : others } : { picked: [index], own: "" },
    );
  }
  const ownLabel = multiple ? say("question-own-too") : say("question-own");
  return (
    <fieldset class="choice" disabled={disabled}>
      <legend>
        <Literal text={question} />
        {multiple && <small>{say("question-several")}</small>}
      </legend>
      {options.map(({ label, description }, index) => (
        <label class="option">
          <input
            type={multiple ? "checkbox" : "radio"}
            name={group}
            checked={reply.picked.includes(index)}
            onChange={({ currentTarget }) => pick(index, currentTarget.checked)}
          />
          <strong>
            <Literal text={label} />
          </strong>
          <small>
            <Literal text={description} />
          </small>
        </label>
      ))}
      <input
        type="text"
        aria-label={ownLabel}
        placeholder={ownLabel}
        value={reply.own}
        onInput={({ currentTarget }) =>
          onChange({ picked: multiple ? reply.picked : [], own: currentTarget.value })
        }
      />
    </fieldset>
  );
}

export function Choices({
  choices,
  replies,
  open,
}: {
  choices: Choice[];
  replies: Signal<Reply[]>;
  open: boolean;
}) {
  return (
    <>
      {choices.map((choice, position) => (
        <Question
          choice={choice}
          reply={replies.value[position] ?? BLANK}
          disabled={!open}
          onChange={(reply) => {
            replies.value = choices.map((_, index) =>
              index === position ? reply : (replies.value[index] ?? BLANK),
            );
          }}
        />
      ))}
    </>
  );
}
