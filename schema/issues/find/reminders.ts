// A step that the person has to ask for, after the agent took its work for done. The patterns are English.
import type { Work } from "../work.ts";
import { isCodingWork } from "./actions.ts";
import { FILLERS, sentencesOf, stem } from "./corrections.ts";
import type { Trouble } from "./trouble.ts";

/** Not "commit", "push", "fix" or "implement", with which a person only lets the work go on. */
const CHORES =
  "add|bump|check|clean|create|delete|document|mark|regenerate|remove|reply|review|run|sync|update|verify|write";
const LEAD_IN = String.raw`^|[,;] |\b(?:and|also|then|now|ok|okay|please|you|let['’]?s|free to|forgot to|remember to|sure to) `;
const REQUEST = new RegExp(String.raw`(?:${LEAD_IN})(${CHORES})((?: [\w\x60.:@/-]+){1,8})`);
/** They would make one request of many that share nothing else. */
const VAGUE = new Set(
  `about again all also and as branch bun changes code commit everything file files from gh github how if is issue issues
   last make me mise more new npm npx one out pnpm pr pull recent run some test tests up what whether why with yarn`.split(
    /\s+/,
  ),
);
const MOST_IN_A_TASK = 3;

function reminderIn(sentence: string): Trouble | undefined {
  const [, chore, rest = ""] = REQUEST.exec(sentence.toLowerCase()) ?? [];
  const words = rest.replace(/[`@]|\.md\b|\.$/g, "").split(" ");
  const object = words.find((word) => /^[a-z]/.test(word) && !FILLERS.has(word) && !VAGUE.has(word));
  return object
    ? { cause: "reminder", key: `${chore} ${stem(object)}`, calls: 0, clue: { quote: sentence } }
    : undefined;
}

/** A session's first message is its brief, and may be a script's. */
export function findReminders(work: Work): Trouble[] {
  const { task, beginsSession } = work;
  if (task === null || beginsSession || task.trimStart().startsWith("<") || !isCodingWork(work)) return [];
  return sentencesOf(task)
    .flatMap((sentence) => reminderIn(sentence) ?? [])
    .slice(0, MOST_IN_A_TASK);
}
