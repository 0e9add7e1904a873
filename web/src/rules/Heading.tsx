import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Icon } from "../ui/Icon";
import { say } from "../words";

/** The head of a page below the list of rules. It takes the focus from the control that led here. */
export function Heading({ title, children }: { title: string; children?: ComponentChildren }) {
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => heading.current?.focus({ preventScroll: true }), []);
  return (
    <div class="screen-head below">
      <a class="icon-button" href="#rules" aria-label={say("rules-back")}>
        <Icon name="chevron" />
      </a>
      <h1 class="screen-title" tabIndex={-1} ref={heading}>
        {title}
      </h1>
      {children}
    </div>
  );
}
