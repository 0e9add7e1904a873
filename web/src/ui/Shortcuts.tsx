import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { screens } from "../screens/list";
import { keysOn, onKey, setKeysOn } from "../state/keys";
import { type PlainId, say } from "../words";

const listed = (): [string, PlainId][] => [
  ["J K", "shortcuts-select"],
  ["A", "answer-approve"],
  ["A Y", "shortcuts-approve-critical"],
  ["T Y", "trust-key-scopes"],
  ["S", "trust-key-siblings"],
  ["V", "trust-key-select"],
  ["D", "answer-deny"],
  ["M", "answer-with-message"],
  ["E", "edit-start"],
  ["X", "shortcuts-expand"],
  ["Esc", "shortcuts-cancel"],
  [`1–${screens.value.length}`, "shortcuts-screen"],
  ["/", "shortcuts-search"],
  ["?", "shortcuts-list"],
];

/** Listens for the shortcuts, and lists them on request. */
export function Shortcuts() {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useLayoutEffect(() => {
    document.addEventListener("keydown", onKey);
    return () => document.removeEventListener("keydown", onKey);
  }, []);
  return (
    <>
      <button
        type="button"
        class="help-button"
        data-keys={keysOn.value}
        aria-label={say("shortcuts-heading")}
        title={say("shortcuts-heading")}
        onClick={() => dialog.current?.showModal()}
      >
        ?
      </button>
      <dialog class="help" ref={dialog} aria-labelledby={heading}>
        <div class="screen-head">
          <h2 id={heading}>{say("shortcuts-heading")}</h2>
          <button type="button" class="text-button" onClick={() => dialog.current?.close()}>
            {say("shortcuts-close")}
          </button>
        </div>
        <dl>
          {listed().map(([keys, meaning]) => (
            <div>
              <dt>{say(meaning)}</dt>
              <dd>
                {keys.split(" ").map((key) => (
                  <kbd>{key}</kbd>
                ))}
              </dd>
            </div>
          ))}
        </dl>
        <p>{say("shortcuts-note")}</p>
        <label>
          <input
            type="checkbox"
            checked={keysOn.value}
            onChange={(event) => setKeysOn(event.currentTarget.checked)}
          />
          {say("shortcuts-on")}
        </label>
      </dialog>
    </>
  );
}
