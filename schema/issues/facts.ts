// One issue's facts, from its sightings and from all the work around it.
import { sum } from "d3-array";
import { toTimestamp } from "../plain/days.ts";
import type { IssueFacts, WorkedNext } from "../wire/issues.ts";
import { agreedOn, sessionsIn, votesFor } from "./agreement.ts";
import { CAUSES } from "./causes.ts";
import { commonestIn, quotesIn } from "./commonest.ts";
import { type Activity, type IssueTally, LISTINGS } from "./evidence.ts";
import { programOf } from "./find/actions.ts";
import { templateOf } from "./find/calls.ts";
import type { Clue } from "./find/trouble.ts";
import { dailyOf, trendOf } from "./trend.ts";

const EXAMPLES = 5;
/** "Nearly all", for naming one skill or one prompt as the place of an issue. */
export const NEARLY_ALL = 0.8;
/** One session's way out may be chance. Two that agree, and a quarter of those with the same trouble, are not. */
const AGREEING = { sessions: 2, share: 0.25 };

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

function citationsIn({ sample }: IssueTally): IssueFacts["citations"] {
  return sample.slice(0, EXAMPLES).map(({ id, clues }) => ({ run_id: id, step_id: clues[0]?.step ?? "" }));
}

export function factsOf(tally: IssueTally, around: readonly Activity[]): IssueFacts {
  const { id, cause, calls, runs, costUsd, timeMs, sample } = tally;
  const { kind, share } = CAUSES[cause];
  const sessions = sum(tally.sessionsByDay.values());
  const daily = dailyOf(tally, around);
  // Among several projects, a name stops when its project does.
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
    examples: sample.slice(0, EXAMPLES).map((run) => run.id),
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
