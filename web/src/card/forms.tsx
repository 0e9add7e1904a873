// The two steps of an answer that take typing.

import { useSignal } from "@preact/signals";
import type { TextareaHTMLAttributes } from "preact";
import { api } from "../api/client";
import { link } from "../api/live";
import { recentMessages } from "../state/messages";
import { type Slot, setEdit } from "../state/queue";
import { Literal } from "../ui/Literal";
import { Problem } from "../ui/notices";
import { useTask } from "../ui/useTask";
import { say } from "../words";
import { AnswerButton } from "./AnswerButton";
import { subjectOf } from "./actions";

export const Cancel = ({ onPress }: { onPress: () => void }) => (
  <button type="button" class="button" data-key="escape" onClick={onPress}>
    {say("cancel")}
  </button>
);

type Handlers = { label: string; onText: (text: string) => void; onSend: () => void; onClose: () => void };

function Field({ label, onText, onSend, onClose, ...attributes }: Handlers & TextareaHTMLAttributes) {
  return (
    <label class="field">
      {label}
      <textarea
        {...attributes}
        onInput={({ currentTarget }) => onText(currentTarget.value)}
        onKeyDown={({ key, ctrlKey, metaKey, isComposing }) => {
          if (isComposing) return;
          if (key === "Escape") onClose();
          if (key === "Enter" && (ctrlKey || metaKey)) onSend();
        }}
      />
    </label>
  );
}

type MessageProps = { ready: boolean; onDeny: (message?: string) => void; onClose: () => void };

export function MessageForm({ ready, onDeny, onClose }: MessageProps) {
  const draft = useSignal("");
  const deny = (message: string) => ready && onDeny(message.trim() || undefined);
  const send = () => deny(draft.value);
  return (
    <>
      {recentMessages.value.length > 0 && (
        <fieldset class="replies">
          <legend>{say("answer-recent")}</legend>
          {recentMessages.value.map((message) => (
            <AnswerButton key={message} ready={ready} onPress={() => deny(message)} kind="reply">
              <span>
                <Literal text={message} />
              </span>
            </AnswerButton>
          ))}
        </fieldset>
      )}
      <Field
        label={say("answer-message")}
        rows={2}
        value={draft.value}
        onText={(text) => {
          draft.value = text;
        }}
        onSend={send}
        onClose={onClose}
      />
      <Cancel onPress={onClose} />
      <AnswerButton ready={ready} onPress={send} kind="firm">
        {say("answer-send")}
      </AnswerButton>
    </>
  );
}

/** Has another command judged. Approving it is a step of its own. */
export function EditForm({ slot: { seen, edit }, onClose }: { slot: Slot; onClose: () => void }) {
  const draft = useSignal(subjectOf(edit?.card ?? seen.card));
  const { busy, problem, run } = useTask();
  const ready = link.value === "live" && !busy.value && draft.value.trim() !== "";
  const check = () =>
    ready &&
    run(async () => {
      const unchanged = draft.value === subjectOf(seen.card);
      setEdit(seen.id, unchanged ? undefined : await api.edit(seen.id, draft.value));
      onClose();
    });
  return (
    <>
      {/* A phone must not correct a command, or curl its quotes. */}
      <Field
        label={say("edit-command")}
        class="command-field"
        rows={4}
        spellcheck={false}
        autocapitalize="off"
        autoCorrect="off"
        value={draft.value}
        readOnly={busy.value}
        onText={(text) => {
          draft.value = text;
        }}
        onSend={check}
        onClose={onClose}
      />
      <Problem text={problem.value} />
      <Cancel onPress={onClose} />
      <AnswerButton ready={ready} onPress={check} kind="firm">
        {say("edit-check")}
      </AnswerButton>
    </>
  );
}
