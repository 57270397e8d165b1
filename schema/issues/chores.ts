// What people in many projects keep asking for or forbidding. Their own words only choose among these lines.
import { advisable } from "./checked.ts";

export interface Chore {
  topic: string;
  /** Absent where it should not happen unasked. */
  line?: string;
}

const BEFORE_DONE = "Before you say that you are done,";

const CHORES: readonly (Chore & { asked: RegExp })[] = [
  {
    topic: "changelog",
    asked: /\b(?:update|add|forgot)\b.{0,30}changelog/i,
    line: `${BEFORE_DONE} add the change to the changelog.`,
  },
  {
    topic: "changeset",
    asked: /\b(?:add|create|generate|write|forgot)\b.{0,30}change ?set/i,
    line: `${BEFORE_DONE} add a changeset for any change that users will see.`,
  },
  {
    topic: "docs",
    asked: /\bupdate \W*(?:the |our )?(?:docs|documentation|readme)/i,
    line: `${BEFORE_DONE} update the docs that your change outdates.`,
  },
  {
    topic: "regressions",
    asked: /\b(?:review|check|verify) .*\b(?:breaking|regressions?)\b/i,
    line: `${BEFORE_DONE} review your changes for regressions, breaking changes and places that you missed.`,
  },
  {
    topic: "branch",
    asked: /\b(?:create|cut|make|use) (?:a )?(?:new |feature )+branch\b|\bbranch first\b/i,
    line: "Before your first change, create a branch if you are on the default one.",
  },
  {
    topic: "ci",
    asked: /\bfix (?:the )?(?:failing )?ci\b|\b(?:ci|pr|pipeline) (?:is |still |checks? )*(?:failing|failed|red)\b/i,
    line: "After you push to a pull request, wait for its checks, and mend those that fail.",
  },
  {
    topic: "reviews",
    asked:
      /\b(?:check|address|look|read|see|fix|handle|go through|more|new)\b.{0,40}\b(?:(?:pr|review) comments?|code reviews?)\b|\bcomments? (?:on|in) the pr\b/i,
  },
];
const CHECK_ASKED = /\brun `([^`]*(?:test|lint|check|verify)[^`]*)`/i;

export function choreIn(sentence: string): Chore | undefined {
  const check = advisable(CHECK_ASKED.exec(sentence)?.[1]);
  if (check) return { topic: check.replace(" run ", " "), line: `${BEFORE_DONE} run ${check}.` };
  return CHORES.find(({ asked }) => asked.test(sentence));
}

const BANS: readonly [said: RegExp, line: string][] = [
  [
    /(?:n['’]?t|not|never|stop) (?:hallucinat|mak(?:e|ing) (?:things|stuff) up|invent)/i,
    "Report only what you have checked in the code or its output. If you find nothing wrong, say so.",
  ],
  [
    /(?:n['’]?t|not|never|stop) (?:commit|push)(?:t?ing)?(?: anything| yet)?\W*$/i,
    "Commit or push only when the user asks for it.",
  ],
  [
    /(?:n['’]?t|not|never|stop) add(?:ing)? (?:any )?comments/i,
    "Add no comments to code unless the user asks for them.",
  ],
];

export function banIn(sentence: string): string | undefined {
  return BANS.find(([said]) => said.test(sentence))?.[1];
}
