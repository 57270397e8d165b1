// One issue's facts, from its sightings and from all the work around it.
import { sum } from "d3-array";
import { dayOf, toTimestamp } from "../plain/days.ts";
import type { IssueDay, IssueFacts, WorkedNext } from "../wire/issues.ts";
import { agreedOn, sessionsIn, sessionsWhere, type Vote, votesFor } from "./agreement.ts";
import { CAUSES } from "./causes.ts";
import { type Activity, type IssueTally, LISTINGS } from "./evidence.ts";
import { programOf } from "./find/actions.ts";
import { templateOf } from "./find/calls.ts";
import { FORBIDS } from "./find/feedback.ts";
import type { Clue } from "./find/trouble.ts";
import { quietSessions } from "./recurring.ts";
import { dailyOf, trendOf } from "./trend.ts";

const SHOWN = { examples: 5, commonest: 5, quotes: 3 };
/** "Nearly all", for naming one skill or one prompt as the place of an issue. */
export const NEARLY_ALL = 0.8;
/** One session's way out may be chance. Two that agree, and a quarter of those with the same trouble, are not. */
const AGREEING = { sessions: 2, share: 0.25 };
const LEAST_RED_DAYS = 3;
const LATEST_RUNS = 20;

function areOfOneProject(all: readonly { project: string | null }[]): boolean {
  return all.every(({ project }) => project === all[0]?.project);
}

/** The work in which the issue could have shown. For a habit of the agent that is all projects, unless it hit only one. */
export function activityAround({ cause, runs, sample }: IssueTally, activity: readonly Activity[]): Activity[] {
  const agents = new Set(sample.map(({ agent }) => agent));
  const home = sample[0]?.project ?? null;
  if (home === null) return activity.filter(({ agent, project }) => project === null && agents.has(agent));
  if (!CAUSES[cause].anyProject) return activity.filter(({ project }) => project === home);
  const hitOnlyOne = sample.length >= runs && areOfOneProject(sample) && !LISTINGS.includes(cause);
  return activity.filter(
    ({ agent, project }) => (hitOnlyOne ? project === home : project !== null) && agents.has(agent),
  );
}

function workedNextIn({ cause, sample }: IssueTally, commonest: IssueFacts["commonest"]): WorkedNext | null {
  const isCurrent = (path?: string): boolean => cause !== "missing_path" || commonest.some(({ name }) => name === path);
  const [best] = votesFor(sample, ({ next }) => (isCurrent(next?.tried) ? next : undefined));
  if (!best || best.sessions < AGREEING.sessions) return null;
  const { tried } = best.value;
  const alike = sample.filter(({ clues }) =>
    clues.some(({ next, name, action }) => [next?.tried, name, action].includes(tried)),
  );
  return best.sessions >= AGREEING.share * sessionsIn(alike) ? { ...best.value, sessions: best.sessions } : null;
}

/** The newest of the commonest form, among those of the action that name the commonest rule or file. */
function typicalError({ sample }: IssueTally, action: string | null, name: string | undefined): string | null {
  const all = sample.flatMap((run) => run.clues).filter((clue) => clue.error);
  const narrowings: ((clue: Clue) => boolean)[] = [
    (clue) => !/^Exit code \d+$/.test(clue.error ?? ""),
    (clue) => !clue.error?.includes("node_modules/"),
    (clue) => clue.name === name,
    (clue) => clue.action === action,
  ];
  const clues = narrowings.reduce((kept, fits) => (kept.some(fits) ? kept.filter(fits) : kept), all);
  const shown = new Set(clues);
  const template = agreedOn(sample, 0, (clue) => (shown.has(clue) ? templateOf(clue.error ?? null) : undefined));
  return clues.find(({ error }) => templateOf(error ?? null) === template)?.error ?? null;
}

const PRESCRIBES = /\b(?:use|prefer|avoid|should|always|first|instead)\b/i;

/** A question, or a long answer, is about the moment. */
function likenessToARule(quote: string): number {
  const isOfTheMoment = quote.includes("?") || quote.length > 140 || /\b(?:wait|for now|I['’]ll)\b/i.test(quote);
  return Number(FORBIDS.test(quote) || PRESCRIBES.test(quote)) - Number(isOfTheMoment);
}

/** Words that were said in several sessions come first, and then those that could be a rule. */
function quotesIn({ sample }: IssueTally): string[] {
  return votesFor(sample, ({ quote }) => quote)
    .sort(
      (first, second) =>
        second.sessions - first.sessions || likenessToARule(second.value) - likenessToARule(first.value),
    )
    .slice(0, SHOWN.quotes)
    .map(({ value }) => value);
}

function citationsIn({ sample }: IssueTally): IssueFacts["citations"] {
  return sample.slice(0, SHOWN.examples).map(({ id, clues }) => ({ run_id: id, step_id: clues[0]?.step ?? "" }));
}

/** Without a name that has stopped while the issue goes on, or a test that was red for a day or two only. */
function commonestIn({ cause, sample, sessionsByDay, last }: IssueTally, daily: IssueDay[]): IssueFacts["commonest"] {
  const hasStopped = (sessions: number, time: number): boolean =>
    quietSessions(daily, sessions, toTimestamp(time)) !== undefined;
  const goesOn = !hasStopped(sum(sessionsByDay.values()), last);
  const lasts = ({ value, sessions }: Vote<string>): boolean => {
    const times = sample.filter(({ clues }) => clues.some(({ name }) => name === value)).map(({ time }) => time);
    if ((cause === "red_check" || cause === "type_error") && new Set(times.map(dayOf)).size < LEAST_RED_DAYS)
      return false;
    // The agent's maker may have lengthened the cache since.
    if (cause === "cache_rebuild")
      return (
        sessionsWhere(sample.slice(0, LATEST_RUNS), ({ name }) => name === value) >
        sessionsIn(sample.slice(0, LATEST_RUNS)) / 2
      );
    return !(goesOn && hasStopped(sessions, Math.max(...times)));
  };
  return votesFor(sample, ({ name }) => name)
    .filter((vote) => vote.sessions >= AGREEING.sessions && lasts(vote))
    .slice(0, SHOWN.commonest)
    .map(({ value, sessions }) => ({ name: value, sessions }));
}

export function factsOf(tally: IssueTally, around: readonly Activity[]): IssueFacts {
  const { id, cause, calls, runs, costUsd, timeMs, sample } = tally;
  const { kind, share } = CAUSES[cause];
  const sessions = sum(tally.sessionsByDay.values());
  const daily = dailyOf(tally, around);
  const commonest = commonestIn(tally, areOfOneProject(around) ? daily : []);
  const [part, whole] =
    share === "cost" ? [costUsd, sum(around, (day) => day.costUsd)] : [timeMs, sum(around, (day) => day.timeMs)];
  // The tool and the action are chosen as a pair, since a missing file stops several tools.
  const [subject = null, action = null] = agreedOn(sample, 0, (clue) => [clue.subject, clue.action]) ?? [];
  const isOfProgram =
    cause === "lost_connection" ||
    (cause === "bad_option" && agreedOn(sample, NEARLY_ALL, (clue) => clue.action) === null);
  return {
    id,
    kind,
    cause,
    status: "open",
    subject,
    action: isOfProgram && action !== null ? programOf({ name: "", action }) : action,
    error: typicalError(tally, action, commonest[0]?.name),
    agent: agreedOn(sample, 0, (_, run) => run.agent) ?? "",
    project: areOfOneProject(around) ? (sample[0]?.project ?? null) : null,
    calls,
    runs,
    sessions,
    // A session that began before the window is not among those that began in it.
    total_sessions: Math.max(
      sessions,
      sum(around, (day) => day.sessions),
    ),
    first_seen: toTimestamp(tally.first),
    last_seen: toTimestamp(tally.last),
    cost_usd: costUsd,
    time_ms: timeMs,
    share: share && part !== null && whole > 0 ? Math.min(1, part / whole) : null,
    trend: trendOf(tally, around),
    segment: null,
    examples: sample.slice(0, SHOWN.examples).map((run) => run.id),
    commonest,
    worked_next: workedNextIn(tally, commonest),
    quotes: quotesIn(tally),
    answered_anyway: sample.filter(({ clues }) => clues.some(({ answered }) => answered)).length,
    ...(cause === "model_claim" && { citations: citationsIn(tally) }),
    names: [],
    tokens: null,
    fix: null,
    daily,
    proof: null,
  };
}
