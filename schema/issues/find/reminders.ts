// A step that the person has to ask for, after the agent took its work for done. The patterns are English.
import { choreIn } from "../chores.ts";
import type { Work } from "../work.ts";
import { isCodingWork } from "./actions.ts";
import { FILLERS, sentencesOf, stem } from "./corrections.ts";
import type { Trouble } from "./trouble.ts";

/** Not "commit", "fix", "implement" or "review", with which a person only lets the work go on. */
const VERBS = "add|bump|check|clean|create|delete|document|mark|regenerate|remove|reply|run|sync|update|verify|write";
const LEAD_IN = String.raw`^|[,;] |\b(?:and|also|then|now|ok|okay|please|you|let['’]?s|free to|forg[eo]t to|remember to|sure to) `;
const REQUEST = new RegExp(String.raw`(?:${LEAD_IN})(${VERBS})((?: [\w\x60.:@/-]+){1,8})`);
/** They would make one request of many that share nothing else. */
const VAGUE = new Set(
  `about again all also and as branch bun changes code commit everything file files from gh github how if is issue issues
   last make me mise more new npm npx one out pnpm pr pull recent run some test tests up what whether why with yarn`.split(
    /\s+/,
  ),
);
const DECLINES =
  /\b(?:don['’]?t(?! forget)|do not(?! forget)|no need|not? (?:need|have) to|never|without|skip|stop)\b/i;
const MOST_IN_A_TASK = 3;

/** What a program around the agent puts into the person's message. */
const TAGGED = /<([\w-]+)>[\s\S]*?(?:<\/\1>|$)/g;

function requestIn(sentence: string): string | undefined {
  const [, verb, rest = ""] = REQUEST.exec(sentence.toLowerCase()) ?? [];
  const words = rest.replace(/[`@]|\.md\b|\.$/g, "").split(" ");
  const object = words.find((word) => /^[a-z]/.test(word) && !FILLERS.has(word) && !VAGUE.has(word));
  return object && `${verb} ${stem(object)}`;
}

/** A session's first message is its brief, and may be a script's. */
export function findReminders(work: Work): Trouble[] {
  const { task, beginsSession } = work;
  if (task === null || beginsSession || !isCodingWork(work)) return [];
  return sentencesOf(task.replace(TAGGED, ""))
    .flatMap((quote): Trouble[] => {
      const key = DECLINES.test(quote) ? undefined : (choreIn(quote)?.topic ?? requestIn(quote));
      return key ? [{ cause: "reminder", key, calls: 0, clue: { quote } }] : [];
    })
    .slice(0, MOST_IN_A_TASK);
}
