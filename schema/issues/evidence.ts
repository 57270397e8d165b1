// What the list of issues is made from. The Worker adds it up in SQL, and `checkup` in memory.
import type { IssueCause } from "../wire/issue-names.ts";
import type { Clue } from "./find/trouble.ts";
import { costIfCached, type Work } from "./work.ts";

/** A listing of skills is large, and only the newest says what is installed. */
export const LISTINGS: readonly IssueCause[] = ["unused_skills", "unused_servers"];

export interface SampledRun {
  id: string;
  time: number;
  /** The run's own id where it has no session. */
  session: string;
  agent: string;
  project: string | null;
  prompt: string | null;
  clues: Clue[];
}

/** All sightings of one issue in the window. */
export interface IssueTally {
  id: string;
  cause: IssueCause;
  calls: number;
  runs: number;
  costUsd: number | null;
  timeMs: number | null;
  first: number;
  last: number;
  /** For each session that it hit, the day on which it first did. */
  sessionsByDay: Map<number, number>;
  /** Newest first. */
  sample: SampledRun[];
}

export interface ActivityFigures {
  /** Those that began. */
  sessions: number;
  costUsd: number;
  timeMs: number;
  /** The sum of `carryCostOf`. */
  carryUsd: number;
}

/** All the work of one agent in one project on one day, troubled or not. */
export interface Activity extends ActivityFigures {
  agent: string;
  project: string | null;
  day: number;
}

export interface Evidence {
  tallies: IssueTally[];
  activity: Activity[];
  /** The calls of each skill and tool in the window, by name. */
  uses: ReadonlyMap<string, number>;
  /** Each skill that a scan found, with the tokens of its description. */
  installed: ReadonlyMap<string, number>;
}

/** What a million more tokens in each of its requests would have cost, from the cache. */
export function carryCostOf(work: Work): number {
  const [first] = work.requests;
  const price = first ? (costIfCached(work, { ...first, inputTokens: 1, outputTokens: 0 }) ?? 0) : 0;
  return Number((price * work.requests.length * 1e6).toPrecision(3));
}
