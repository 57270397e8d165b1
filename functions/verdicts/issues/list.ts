import { sum } from "d3-array";
import { listIssues } from "../../../schema/issues/list.ts";
import type { IssueFacts, IssueList, IssuesQuery } from "../../../schema/wire/issues.ts";
import { presentIssue } from "../../../schema/wording/issues.ts";
import { windowOf } from "../../base/http/window.ts";
import type { Scope } from "../../base/scope.ts";
import { readLanguage } from "../../base/settings/language.ts";
import { cleanName } from "../../base/text.ts";
import { readSegment } from "../../ledger/search/segment.ts";
import { takeSnapshot } from "../../ledger/snapshot.ts";
import { type IssueFilter, readIssueEvidence } from "../../ledger/views/issue-evidence.ts";
import { readCoverage } from "../../ledger/views/segment-coverage.ts";
import { readIssuesOfRuns, withSegment } from "./concentration.ts";
import { readChanges, withChanges } from "./marks.ts";

export async function readIssues(
  given: Scope,
  filter: IssueFilter,
): Promise<{ issues: IssueFacts[]; sessions: number }> {
  const scope = await takeSnapshot(given);
  const [evidence, changes, marked] = await Promise.all([
    readIssueEvidence(scope, filter),
    readChanges(scope.db, filter.window),
    readIssuesOfRuns(scope.db, filter.window, filter.segment),
  ]);
  const issues = withChanges(
    listIssues(evidence).map((issue) => withSegment(issue, marked)),
    evidence.tallies,
    changes,
    filter.window,
  );
  return { issues, sessions: sum(evidence.activity, ({ sessions }) => sessions) };
}

/** A bound key's `own` agent sees only its own issues. */
export async function getIssues(scope: Scope, query: IssuesQuery, own: string | null = null): Promise<IssueList> {
  const [agent, project] = [query.agent && cleanName(query.agent), query.project && cleanName(query.project)];
  if (own !== null && (agent ?? own) !== own) return { issues: [], sessions: 0 };
  // Sightings and rollups are kept by project, so that alone needs no segment.
  const isNarrower = (query.session ?? query.user ?? query.environment ?? query.release) !== undefined;
  const segment = isNarrower ? await readSegment(scope, query, own ?? agent) : undefined;
  const filter = { window: windowOf(query, scope.now), agent: own ?? agent, project, segment };
  const [language, snapshot] = await Promise.all([readLanguage(scope, query), takeSnapshot(scope)]);
  const [{ issues, sessions }, coverage] = await Promise.all([
    readIssues(snapshot, filter),
    readCoverage(snapshot, segment, filter.window),
  ]);
  return { issues: issues.map((issue) => presentIssue(issue, language)), sessions, ...coverage };
}
