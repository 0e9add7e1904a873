import type { Action, Card } from "../api/types";
import type { IconName } from "../ui/Icon";
import { say } from "../words";

const ICONS: Record<Action["type"], IconName> = {
  shell: "terminal",
  read: "file",
  list: "file",
  search: "search",
  write: "pencil",
  edit: "pencil",
  patch: "pencil",
  several: "list",
  fetch: "globe",
  "web-search": "search",
  mcp: "plug",
  bookkeeping: "plug",
  question: "message",
  other: "plug",
};

/** How a card introduces itself. A question has no risk to name. */
export function kindOf({ action, question, risk }: Card): { icon: IconName; title: string; badge: string } {
  if (!question)
    return { icon: ICONS[action.type], title: say(`action-${action.type}`), badge: say(`risk-${risk}`) };
  const { type } = question;
  return {
    icon: type === "plan" ? "list" : "message",
    title: say(`question-${type}-title`),
    badge: say(`question-${type}-badge`),
  };
}

/** The one string that best tells a call apart. */
export function subjectOf({ action, tool, question }: Card): string {
  if (question?.type === "choices") return question.choices.map((choice) => choice.question).join(" ");
  if (question) return question.plan.trimStart().split("\n", 1).join().replace(/^#+ /, "");
  if ("subject" in action) return action.subject || tool;
  if ("command" in action) return action.command;
  if ("path" in action) return action.path;
  if ("url" in action) return action.url;
  return "query" in action ? action.query : tool;
}

export const folderName = (path: string) => path.split("/").findLast(Boolean) ?? path;
