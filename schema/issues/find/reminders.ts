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
   make me mise more new npm npx one out pnpm pr pull run some test tests up what whether why with yarn`.split(/\s+/),
);

function reminderIn(sentence: string): Trouble | undefined {
  const [, chore, rest = ""] = REQUEST.exec(sentence.toLowerCase()) ?? [];
  const words = rest.replace(/[`@]|\.md\b|\.$/g, "").split(" ");
  const object = words.find((word) => /^[a-z]/.test(word) && !FILLERS.has(word) && !VAGUE.has(word));
  return object
    ? { cause: "reminder", key: `${chore} ${stem(object)}`, calls: 0, clue: { quote: sentence } }
    : undefined;
}

export function findReminder(work: Work): Trouble | undefined {
  if (work.task === null || work.beginsSession || /^\s*[</]/.test(work.task) || !isCodingWork(work)) return undefined;
  return sentencesOf(work.task).map(reminderIn).find(Boolean);
}
