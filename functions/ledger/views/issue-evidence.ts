// Adds up a window's sightings, and the work around them, in one round trip.

import { and, eq, type SQL, sql } from "drizzle-orm";
import {
  type Activity,
  type Evidence,
  type IssueTally,
  LISTINGS,
  type SampledRun,
} from "../../../schema/issues/evidence.ts";
import { LOOKED_INTO } from "../../../schema/issues/limits.ts";
import { DAY_MS, type DayRange } from "../../../schema/plain/days.ts";
import { groupBy } from "../../../schema/plain/group-by.ts";
import { estimateDescriptionTokens } from "../../../schema/rules/skill-listing.ts";
import { callDays } from "../../../schema/tables/calls.ts";
import { state } from "../../../schema/tables/deployment.ts";
import { sightings } from "../../../schema/tables/issues.ts";
import { countedRuns, runDays, runs } from "../../../schema/tables/runs.ts";
import { agents, skills } from "../../../schema/tables/subjects.ts";
import { rowsOf, runBatch, type Statement } from "../../base/storage/database.ts";
import { type PackedId, selectId, unpackId } from "../../base/storage/ids.ts";
import { jsonList } from "../../base/storage/json-rows.ts";
import { CHANGE, changesUpTo, dayOfColumn } from "../calls/changes.ts";
import { ALL_AGENTS } from "../calls/days.ts";
import { judgedHolder } from "../environments.ts";
import { countedField } from "../runs/contribution.ts";
import { runsIn, type Segment } from "../search/segment.ts";
import type { SnapshotScope } from "../snapshot.ts";

export interface IssueFilter {
  window: DayRange;
  agent?: string | undefined;
  project?: string | undefined;
  /** It includes the agent and the project. */
  segment?: Segment | undefined;
}

/** The busiest projects' days, and the longest descriptions. */
const MOST = { activity: 20_000, installed: 1_000 };

/** Sightings expire with their runs, and a share must not set them against the work of a longer time. */
function firstDay({ from }: DayRange): SQL {
  return sql`max(${from}, coalesce((SELECT ${dayOfColumn(state.horizon)} FROM ${state}), ${from}))`;
}

function holders({ agent, window }: IssueFilter): SQL {
  return sql`(SELECT ${judgedHolder(agents.id, window)} FROM ${agents} WHERE ${agent === undefined ? sql`true` : eq(agents.name, agent)})`;
}

function isSeen(filter: IssueFilter): SQL | undefined {
  const { window, project, segment } = filter;
  if (segment) return sql`${sightings.runSeq} IN ${runsIn(segment, window)}`;
  return and(
    sql`${sightings.time} >= ${firstDay(window)} * ${DAY_MS} AND ${sightings.time} < ${(window.to + 1) * DAY_MS}`,
    sql`${sightings.agentId} IN ${holders(filter)}`,
    project === undefined ? undefined : eq(sightings.project, project),
  );
}

type TallyRow = Omit<IssueTally, "sessionsByDay" | "sample"> & { days: string };
type SampleRow = Omit<SampledRun, "id" | "session" | "clues"> & { id: PackedId; session: string | null; clues: string };

/** Gives an issue's tally and then its sampled runs. Each agent's commonest come first, so that none crowds out another. */
function selectIssues(filter: IssueFilter): Statement<{ issue: string; tally: string | null; run: string | null }> {
  const newest = (limit: number, isListing: SQL): SQL => sql`
    SELECT chosen.id, NULL, json_object('id', ${selectId(runs.id)}, 'time', ${sightings.time}, 'session', ${sightings.session},
      'agent', ${agents.name}, 'project', ${sightings.project}, 'prompt', ${runs.prompt}, 'clues', ${sightings.clues})
    FROM chosen CROSS JOIN ${sightings} CROSS JOIN ${runs} ON ${runs.seq} = ${sightings.runSeq}
      CROSS JOIN ${agents} ON ${agents.id} = ${runs.agentId}
    WHERE ${isListing} AND ${sightings.issue} = chosen.id AND ${sightings.runSeq} IN (
      SELECT ${sightings.runSeq} FROM ${sightings} WHERE ${sightings.issue} = chosen.id AND ${isSeen(filter)}
      ORDER BY ${sightings.time} DESC LIMIT ${limit})`;
  const sums = sql`sum(runs) AS runs, sum(calls) AS calls, sum(cost) AS cost, sum(ms) AS ms, min(first) AS first, max(last) AS last`;
  return rowsOf(sql`
    WITH by_session AS (
      SELECT ${sightings.issue} AS id, ${sightings.cause} AS cause, min(${sightings.agentId}) AS agent, count(*) AS runs,
        sum(${sightings.calls}) AS calls, sum(${sightings.costUsd}) AS cost, sum(${sightings.timeMs}) AS ms,
        min(${sightings.time}) AS first, max(${sightings.time}) AS last
      FROM ${sightings} WHERE ${isSeen(filter)} GROUP BY +${sightings.issue}, coalesce(${sightings.session}, ${sightings.runSeq})),
    by_day AS (
      SELECT id, cause, min(agent) AS agent, ${dayOfColumn(sql`first`)} AS day, count(*) AS sessions, ${sums}
      FROM by_session GROUP BY id, day),
    chosen AS MATERIALIZED (
      SELECT id, cause, json_group_array(json_array(day, sessions)) AS days, ${sums}, sum(sessions) AS reach,
        row_number() OVER (PARTITION BY min(agent) ORDER BY sum(sessions) DESC, id) AS place
      FROM by_day GROUP BY id ORDER BY place, reach DESC, id LIMIT ${LOOKED_INTO.issues})
    SELECT id AS issue, json_object('id', id, 'cause', cause, 'runs', runs, 'calls', calls, 'costUsd', cost, 'timeMs', ms,
      'first', first, 'last', last, 'days', days || '') AS tally, NULL AS run FROM chosen
    UNION ALL ${newest(LOOKED_INTO.runs, sql`chosen.cause NOT IN ${jsonList(LISTINGS)}`)}
    UNION ALL ${newest(LOOKED_INTO.listings, sql`chosen.cause IN ${jsonList(LISTINGS)}`)}`);
}

function selectActivity(filter: IssueFilter): Statement<Activity> {
  const { agentId, day, measure, count, sum } = runDays;
  const project = sql`substr(${measure}, instr(${measure}, ':') + 1)`;
  const totalOf = (family: string): SQL => sql`total(${sum}) FILTER (WHERE ${measure} GLOB ${`${family}:*`})`;
  return rowsOf(sql`
    SELECT ${agents.name} AS agent, nullif(${project}, '') AS project, ${day} AS day, ${totalOf("project")} AS carryUsd,
      ${totalOf("project_sessions")} AS sessions, ${totalOf("project_cost")} AS costUsd, ${totalOf("project_ms")} AS timeMs
    FROM ${agents} CROSS JOIN ${runDays} ON ${agentId} = ${judgedHolder(agents.id, filter.window)}
    WHERE ${filter.agent === undefined ? sql`true` : eq(agents.name, filter.agent)} AND ${day} BETWEEN ${firstDay(filter.window)} AND ${filter.window.to}
      AND ${measure} GLOB 'project*' AND ${count} > 0 AND ${filter.project === undefined ? sql`true` : sql`${project} = ${filter.project}`}
    GROUP BY 1, 2, 3 ORDER BY sessions DESC LIMIT ${MOST.activity}`);
}

/** The same from the runs themselves. What a run carries is the last of its named values. */
function selectSegmentActivity(segment: Segment, window: DayRange): Statement<Activity> {
  return rowsOf(sql`
    SELECT ${agents.name} AS agent, ${runs.project} AS project, ${countedField("day")} AS day,
      total(${countedRuns.contribution}->>'$[#-1][2]') AS carryUsd, total(${countedField("beginsSession")}) AS sessions,
      total(${countedField("costUsd")}) AS costUsd, total(${runs.durationMs}) AS timeMs
    FROM ${runs} CROSS JOIN ${countedRuns} ON ${countedRuns.runSeq} = ${runs.seq} CROSS JOIN ${agents} ON ${agents.id} = ${runs.agentId}
    WHERE ${runs.seq} IN ${runsIn(segment, window)} GROUP BY 1, 2, 3`);
}

/** Of skills and of MCP tools, by any agent. */
function selectUses({ from, to }: DayRange): Statement<{ name: string; calls: number }> {
  const { agentId, skillId, day, ok, fail, unknown } = callDays;
  const asked = sql`(SELECT ${skills.id} FROM ${skills} WHERE ${skills.kind} = 'skill' OR ${skills.name} GLOB 'mcp__*')`;
  return rowsOf(sql`
    SELECT ${skills.name} AS name, sum(made) AS calls FROM (
      SELECT ${skillId} AS skill, ${ok} + ${fail} + ${unknown} AS made FROM ${callDays}
      WHERE ${agentId} = ${ALL_AGENTS} AND ${skillId} IN ${asked} AND ${day} BETWEEN ${from} AND ${to}
      UNION ALL SELECT ${CHANGE.skillId}, sign FROM ${changesUpTo()}
      WHERE ${CHANGE.skillId} IN ${asked} AND ${dayOfColumn(CHANGE.time)} BETWEEN ${from} AND ${to})
    CROSS JOIN ${skills} ON ${skills.id} = skill GROUP BY 1 HAVING calls > 0`);
}

const INSTALLED = rowsOf<{ name: string; description: string }>(sql`
  SELECT ${skills.name} AS name, substr(${skills.description}, 1, 1024) AS description FROM ${skills}
  WHERE ${skills.kind} = 'skill' AND ${skills.description} IS NOT NULL AND ${skills.retiredAt} IS NULL
  LIMIT ${MOST.installed}`);

function sampledRun(json: string): SampledRun {
  const { id, session, clues, ...run } = JSON.parse(json) as SampleRow;
  return { ...run, id: unpackId(id), session: session ?? id, clues: JSON.parse(clues) };
}

export async function readIssueEvidence({ db }: SnapshotScope, filter: IssueFilter): Promise<Evidence> {
  const [rows, activity, uses, installed] = await runBatch(db, [
    selectIssues(filter),
    filter.segment ? selectSegmentActivity(filter.segment, filter.window) : selectActivity(filter),
    selectUses(filter.window),
    INSTALLED,
  ]);
  const tallies = [...groupBy(rows, ({ issue }) => issue).values()].map((ofIssue): IssueTally => {
    const { days, ...tally } = JSON.parse(ofIssue.find((row) => row.tally)?.tally ?? "") as TallyRow;
    const sample = ofIssue.flatMap(({ run }) => (run === null ? [] : sampledRun(run)));
    return { ...tally, sessionsByDay: new Map(JSON.parse(days)), sample: sample.sort((a, b) => b.time - a.time) };
  });
  return {
    tallies,
    activity,
    uses: new Map(uses.map(({ name, calls }) => [name, calls])),
    installed: new Map(
      installed.map(({ name, description }) => [name, estimateDescriptionTokens(name, description) ?? 0]),
    ),
  };
}
