// Whether an issue's occurrences share a file, a rule or a test, or are each another.
import type { IssueFacts } from "../wire/issues.ts";

/** A name that few of the sessions share says little about the rest. */
export function typical({ commonest, sessions: all }: IssueFacts): IssueFacts["commonest"] {
  const isTypical = (commonest[0]?.sessions ?? 0) >= Math.max(3, all / 4);
  return isTypical ? commonest.filter(({ sessions }) => sessions >= Math.max(2, all / 10)) : [];
}

/** Fewer sessions than this may have worked on one thing in turn. */
export function isBeyondOneTask(sessions: number, { total_sessions }: IssueFacts): boolean {
  return sessions >= Math.max(3, total_sessions * 0.03);
}

/** The test or the type error that is red in so many sessions that their changes are not to blame. */
export function staysRed(issue: IssueFacts): IssueFacts["commonest"][number] | undefined {
  const [first] = issue.commonest;
  const isCheck = issue.cause === "red_check" || issue.cause === "type_error";
  return isCheck && first && isBeyondOneTask(first.sessions, issue) ? first : undefined;
}
