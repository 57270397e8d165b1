// Turns the filters of the runs list into a query of the index.
import { and, type SQL, sql } from "drizzle-orm";
import { DAY_MS, type DayRange, dateToDay, dayOf } from "../../../schema/plain/days.ts";
import { countedRuns } from "../../../schema/tables/runs.ts";
import { agents, skills } from "../../../schema/tables/subjects.ts";
import { PERSONAL_DIMENSIONS } from "../../../schema/wire/dimensions.ts";
import type { RunFilter } from "../../../schema/wire/runs.ts";
import { storedForms } from "../../base/pseudonyms.ts";
import type { Scope } from "../../base/scope.ts";
import { readRows } from "../../base/storage/database.ts";
import { cleanName } from "../../base/text.ts";
import { hasOtherRuns } from "../environments.ts";
import { isNamed, namesOf } from "../skill-names.ts";
import { keyOf, RUN_SEARCH, seqIn, slotOf } from "./entries.ts";
import { EVERY_RUN, type Facet, NO_RUN, scoreBands, termOf, wordsOf } from "./terms.ts";

const TOOL_FACETS = ["tool", "failed_tool"] as const;
const FACETS = [
  ...["agent", "prompt", "prompt_version", "model", "success", "reward", "issue", "signal", "experiment"],
  ...["project", "environment", "release", ...PERSONAL_DIMENSIONS, ...TOOL_FACETS],
] as const satisfies (Facet & keyof RunFilter)[];

export interface Matches {
  /** In the index's query language. */
  terms: string;
  /** The first and the last slot. */
  from: number;
  to: number;
  /** What terms cannot say. */
  bounds: SQL | undefined;
}

/** What a value may be stored as: a user as a hash, and a skill under any of its names. */
export async function formsOf(scope: Scope, facet: Facet, given: string): Promise<string[]> {
  const name = cleanName(given);
  if (PERSONAL_DIMENSIONS.some((personal) => personal === facet)) return storedForms(scope, given);
  if (!TOOL_FACETS.some((ofTool) => ofTool === facet)) return [name];
  const named = namesOf(sql`(SELECT ${skills.id} FROM ${skills} WHERE ${isNamed(name)})`);
  const query = sql`SELECT ${skills.name} AS name FROM ${skills} WHERE ${skills.id} IN (SELECT id FROM ${named}) LIMIT 100`;
  return [name, ...(await readRows<{ name: string }>(scope.db, query)).map((row) => row.name)];
}

function wordTerms(q: string | undefined): string[] {
  if (!q?.trim()) return [];
  const words = [...new Set(wordsOf(q, "sought"))];
  return words.length === 0 ? [NO_RUN] : words.map((word) => termOf("word", word));
}

/** They leave `rewardBounds` few runs to open. */
function scoreTerms({ reward, min_reward, max_reward }: RunFilter): string[] {
  if (min_reward === undefined && max_reward === undefined) return [];
  const bands = scoreBands(reward && cleanName(reward), min_reward ?? -Infinity, max_reward ?? Infinity);
  return [`(${bands.map((band) => termOf("score", band)).join(" OR ") || NO_RUN})`];
}

export const KEY: SQL = sql`${RUN_SEARCH}.rowid`;

function rewardBounds({ reward, min_reward, max_reward }: RunFilter): SQL | undefined {
  if (min_reward === undefined && max_reward === undefined) return undefined;
  const isWithin = and(
    reward === undefined ? undefined : sql`score.key = ${cleanName(reward)}`,
    min_reward === undefined ? undefined : sql`score.value >= ${min_reward}`,
    max_reward === undefined ? undefined : sql`score.value <= ${max_reward}`,
  );
  return sql`EXISTS (SELECT 1 FROM ${countedRuns}, json_each(${countedRuns.scores}) AS score
    WHERE ${countedRuns.runSeq} = ${seqIn(KEY)} AND ${isWithin})`;
}

/** Earlier than any run. SQL has no word for infinity. */
const EARLIEST_DAY = -1e8;

/** The terms of the test runs that verdicts leave out: those of agents that also did other work in these days. */
async function unjudgedTerms({ db }: Scope, { from, to }: DayRange): Promise<string[]> {
  const range = { from: Math.max(from, EARLIEST_DAY), to };
  const hasBoth = and(hasOtherRuns(sql`-${agents.id}`, range), hasOtherRuns(agents.id, range));
  const found = await readRows<{ name: string }>(
    db,
    sql`SELECT ${agents.name} AS name FROM ${agents} WHERE ${hasBoth}`,
  );
  return found.map(({ name }) => termOf("test_of", name));
}

/** Start it beside the snapshot, whose round trip it then shares. */
export async function readMatches(scope: Scope, filter: RunFilter): Promise<Matches> {
  const lastDay = filter.to === undefined ? dayOf(scope.now) : dateToDay(filter.to);
  const from = Math.max(
    filter.from === undefined ? -Infinity : dateToDay(filter.from),
    filter.days === undefined ? -Infinity : lastDay + 1 - filter.days,
  );
  const [unjudged, ...facets] = await Promise.all([
    filter.judged && filter.environment === undefined ? unjudgedTerms(scope, { from, to: lastDay }) : [],
    ...FACETS.filter((facet) => filter[facet] !== undefined).map(async (facet) => {
      const forms = new Set(await formsOf(scope, facet, filter[facet] as string));
      return `(${[...forms].map((form) => termOf(facet, form)).join(" OR ")})`;
    }),
  ]);
  const wanted = [...facets, ...wordTerms(filter.q), ...scoreTerms(filter)].join(" AND ") || EVERY_RUN;
  return {
    terms: unjudged.length === 0 ? wanted : `((${wanted}) NOT (${unjudged.join(" OR ")}))`,
    from: slotOf(from * DAY_MS),
    to: slotOf(filter.to === undefined ? Infinity : (lastDay + 1) * DAY_MS - 1),
    bounds: rewardBounds(filter),
  };
}

interface Narrowing {
  andTerm?: SQL;
  /** Keys. The index seeks by one bound on each side, and would test a second on every entry. */
  atLeast?: SQL;
  below?: SQL;
}

/** A condition on `run_search`. */
export function isMatch({ terms, from, to, bounds }: Matches, { andTerm, atLeast, below }: Narrowing = {}): SQL {
  const query =
    andTerm === undefined ? sql`${terms}` : sql`${terms === EVERY_RUN ? "" : `${terms} AND `} || ${andTerm}`;
  // Whole numbers that we made. They stay out of the parameters, of which a statement has only 100.
  const [first, end] = [keyOf(sql.raw(String(from))), keyOf(sql.raw(String(to + 1)))];
  return sql`${RUN_SEARCH} MATCH (${query}) AND ${KEY} >= ${atLeast ? sql`max(${first}, ${atLeast})` : first}
    AND ${KEY} < ${below ? sql`min(${end}, ${below})` : end} AND ${bounds ?? sql`true`}`;
}

/** The keys of the newest matches, as `entry`. */
export function newestMatches(matches: Matches, limit: number): SQL {
  return sql`SELECT ${KEY} AS entry FROM ${RUN_SEARCH} WHERE ${isMatch(matches)} ORDER BY ${KEY} DESC LIMIT ${limit}`;
}
