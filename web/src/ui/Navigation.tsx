// A phone has a bar of five tabs at most, and the last may open the rest. A wide window lists every screen.

import { useEffect, useId, useRef, useState } from "preact/hooks";
import { screens as listed, type Screen, screen } from "../screens/list";
import { waiting } from "../state/queue";
import { say } from "../words";
import { Icon } from "./Icon";

const MAX_TABS = 5;

function Tab({ to: { name, icon } }: { to: Screen }) {
  return (
    <a href={`#${name}`} aria-current={screen.value.name === name ? "page" : undefined}>
      <Icon name={icon} />
      {say(`screens-${name}`)}
      {name === "pending" && waiting.value > 0 && <span class="count">{waiting}</span>}
    </a>
  );
}

function More({ screens }: { screens: Screen[] }) {
  const [open, setOpen] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  const list = useId();
  useEffect(() => {
    if (!open) return;
    const listening = new AbortController();
    const options = { signal: listening.signal };
    const onClick = ({ target }: Event) => setOpen(button.current?.contains(target as Node) ?? false);
    // Before the button's own handler, which then has the last word.
    document.addEventListener("click", onClick, { ...options, capture: true });
    document.addEventListener("keydown", ({ key }) => key === "Escape" && setOpen(false), options);
    window.addEventListener("hashchange", () => setOpen(false), options);
    return () => listening.abort();
  }, [open]);
  return (
    <>
      <button
        type="button"
        ref={button}
        aria-expanded={open}
        aria-controls={list}
        data-current={screens.includes(screen.value)}
        onClick={() => setOpen(!open)}
      >
        <Icon name="more" />
        {say("screens-more")}
      </button>
      <div class="more" id={list} data-open={open}>
        {screens.map((to) => (
          <Tab to={to} />
        ))}
      </div>
    </>
  );
}

export function Navigation() {
  const all = listed.value;
  const tabs = all.length > MAX_TABS ? MAX_TABS - 1 : MAX_TABS;
  return (
    <nav class="tabs" aria-label={say("screens-label")}>
      {all.slice(0, tabs).map((to) => (
        <Tab to={to} />
      ))}
      {all.length > tabs && <More screens={all.slice(tabs)} />}
    </nav>
  );
}
