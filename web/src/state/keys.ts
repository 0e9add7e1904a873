// Keyboard shortcuts. One that answers presses the selected card's own button, so it obeys the same guards.

import { signal } from "@preact/signals";
import { screen, screens } from "../screens/list";
import { togglePick } from "./picking";
import { selected } from "./queue";

const OFF = "sayso.keys-off";

/** Speech input and a stray hand type single keys too, so they can be turned off. */
export const keysOn = signal(localStorage.getItem(OFF) === null);

export function setKeysOn(on: boolean) {
  keysOn.value = on;
  if (on) localStorage.removeItem(OFF);
  else localStorage.setItem(OFF, "");
}

const selectedCard = () => document.querySelector<HTMLElement>(".card[aria-current=true]");

function select(step: 1 | -1) {
  const all = [...document.querySelectorAll<HTMLElement>(".card")];
  const current = selectedCard();
  const next = current
    ? all[all.indexOf(current) + step]
    : all.find((card) => card.getBoundingClientRect().bottom > 0);
  if (!next) return;
  selected.value = next.dataset.id;
  next.focus({ preventScroll: true });
  next.scrollIntoView({ block: next.offsetHeight > innerHeight ? "start" : "nearest" });
}

function press(key: string): boolean {
  const holders = [selectedCard(), document.querySelector(".pick-bar")];
  const buttons = holders.flatMap((holder) => [
    ...(holder?.querySelectorAll<HTMLElement>("[data-key]") ?? []),
  ]);
  const matching = buttons.filter((button) => button.dataset.key === key);
  for (const button of matching) {
    const { top, bottom } = button.getBoundingClientRect();
    const unseenAnswer = button.closest(".answer") && (top < 0 || bottom > innerHeight);
    if (unseenAnswer && key !== "escape") button.scrollIntoView({ block: "nearest" });
    else button.click();
  }
  return matching.length > 0;
}

function search() {
  if (screen.value.name === "history") document.querySelector<HTMLElement>("[type=search]")?.focus();
  else location.hash = "history?find";
}

/** Returns whether the key meant something. */
function act(key: string, repeat: boolean): boolean {
  const numbered = screens.value[Number(key) - 1];
  if (key === "j" || key === "k") select(key === "j" ? 1 : -1);
  else if (repeat) return false;
  else if (numbered) location.hash = numbered.name;
  else if (key === "/") search();
  else if (key === "?") document.querySelector<HTMLDialogElement>("dialog.help")?.showModal();
  else if (key === "v" && selectedCard() && selected.value) togglePick(selected.value);
  else if (press(key)) return true;
  else if (key === "escape") selected.value = undefined;
  else return false;
  return true;
}

export function onKey(event: KeyboardEvent) {
  const { target, ctrlKey, metaKey, altKey } = event;
  const typing = "textarea, select, input:not([type=radio], [type=checkbox])";
  if (ctrlKey || metaKey || altKey || document.querySelector("dialog[open]")) return;
  if (!keysOn.value && event.key !== "Escape") return;
  if (target instanceof Element && target.matches(typing)) return;
  if (act(event.key.toLowerCase(), event.repeat)) event.preventDefault();
}
