import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { Literal } from "../ui/Literal";
import { say } from "../words";

type Props = { title: string; onClose: () => void; cancellable?: boolean; children: ComponentChildren };

/** A dialog that is open for as long as it is drawn. On a phone it rises from the bottom. */
export function Sheet({ title, onClose, cancellable = true, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useLayoutEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    return () => {
      dialog.current?.close();
      if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    };
  }, []);
  return (
    <dialog class="sheet" ref={dialog} aria-labelledby={heading} onCancel={onClose}>
      <div class="screen-head">
        <h2 id={heading}>
          <Literal text={title} />
        </h2>
        {cancellable && (
          <button type="button" class="text-button" onClick={onClose}>
            {say("cancel")}
          </button>
        )}
      </div>
      {children}
    </dialog>
  );
}

/** For a field that takes commands, paths and names, which a keyboard must not correct. */
export const VERBATIM = {
  autocapitalize: "off",
  autocomplete: "off",
  // In lower case it would set Safari's boolean property, to true.
  autoCorrect: "off",
  spellcheck: false,
} as const;
