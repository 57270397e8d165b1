// The names and the words that an issue shows, of all that its clues hold.
import { sum } from "d3-array";
import { dayOf, toTimestamp } from "../plain/days.ts";
import type { IssueDay, IssueFacts } from "../wire/issues.ts";
import { sessionsIn, sessionsWhere, type Vote, votesFor } from "./agreement.ts";
import type { IssueTally } from "./evidence.ts";
import { FORBIDS } from "./find/feedback.ts";
import { CAN_STAY_RED, quietSessions } from "./recurring.ts";

const SHOWN = { names: 5, quotes: 3 };
/** A test that is red for a day or two is one that the work in hand broke. */
const LEAST_RED_DAYS = 3;
const LATEST_RUNS = 20;

/** Whether what these sessions had in common still holds, as far as the rest of the issue does. */
function stillHolds({ value, sessions }: Vote<string>, tally: IssueTally, daily: IssueDay[]): boolean {
  const { cause, sample, sessionsByDay, last } = tally;
  if (cause === "cache_rebuild") {
    // The agent's maker may have lengthened the cache since.
    const latest = sample.slice(0, LATEST_RUNS);
    return sessionsWhere(latest, ({ name }) => name === value) > sessionsIn(latest) / 2;
  }
  const times = sample.filter(({ clues }) => clues.some(({ name }) => name === value)).map(({ time }) => time);
  if (CAN_STAY_RED.includes(cause) && new Set(times.map(dayOf)).size < LEAST_RED_DAYS) return false;
  const hasStopped = (hits: number, time: number): boolean =>
    quietSessions(daily, hits, toTimestamp(time)) !== undefined;
  return !hasStopped(sessions, Math.max(...times)) || hasStopped(sum(sessionsByDay.values()), last);
}

export function commonestIn(tally: IssueTally, daily: IssueDay[]): IssueFacts["commonest"] {
  return votesFor(tally.sample, ({ name }) => name)
    .filter((vote) => vote.sessions > 1 && stillHolds(vote, tally, daily))
    .slice(0, SHOWN.names)
    .map(({ value, sessions }) => ({ name: value, sessions }));
}

const PRESCRIBES = /\b(?:use|prefer|avoid|should|always|first|instead)\b/i;

/** A question, or a long answer, is about the moment. */
function likenessToARule(quote: string): number {
  const isOfTheMoment = quote.includes("?") || quote.length > 140 || /\b(?:wait|for now|I['’]ll)\b/i.test(quote);
  return Number(FORBIDS.test(quote) || PRESCRIBES.test(quote)) - Number(isOfTheMoment);
}

/** Words that were said in several sessions come first, and then those that could be a rule. */
export function quotesIn({ sample }: IssueTally): string[] {
  return votesFor(sample, ({ quote }) => quote)
    .sort(
      (first, second) =>
        second.sessions - first.sessions || likenessToARule(second.value) - likenessToARule(first.value),
    )
    .slice(0, SHOWN.quotes)
    .map(({ value }) => value);
}
