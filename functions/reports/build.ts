import { DAY_MS, type DayRange, dayOf, daysEnding, dayToDate, lengthOf, toTimestamp } from "../../schema/plain/days.ts";
import type { Report } from "../../schema/wire/reports.ts";
import { Level, type Skill } from "../../schema/wire/skills.ts";
import { presentIssue } from "../../schema/wording/issues.ts";
import { describeVerdict } from "../../schema/wording/verdict.ts";
import { readSettings } from "../base/settings/settings.ts";
import { readRefreshed } from "../ledger/freshness.ts";
import type { SnapshotScope } from "../ledger/snapshot.ts";
import { readCoverage } from "../ledger/views/segment-coverage.ts";
import { listExperimentsDuring } from "../prompts/experiments/read.ts";
import { OpenAlerts } from "../verdicts/alerts/open-alerts.ts";
import { presentAlert } from "../verdicts/alerts/present.ts";
import { readAlerts } from "../verdicts/alerts/queries.ts";
import { ALERTS } from "../verdicts/alerts/refresh.ts";
import { reportAgents } from "../verdicts/analysis/standings.ts";
import { readIssues } from "../verdicts/issues/list.ts";
import { presentProposal } from "../verdicts/proposals/present.ts";
import { readProposals } from "../verdicts/proposals/queries.ts";
import { PROPOSALS } from "../verdicts/proposals/refresh.ts";
import type { Period } from "./period.ts";
import { concernsSegment } from "./segment-alerts.ts";
import { readSkillUse } from "./skill-use.ts";
import { type Basis, surveySkills } from "./survey.ts";

const TOP_COUNT = 5;

function periodOf(window: DayRange): Report["period"] {
  return { from: dayToDate(window.from), to: dayToDate(window.to), days: lengthOf(window) };
}

export function levelsOf(skills: readonly Skill[]): Report["levels"] {
  return Level.options.map((level) => {
    const count = skills.filter(({ health }) => health.level === level).length;
    return { level, count, share: count / Math.max(1, skills.length) };
  });
}

function neverUsedOf(skills: readonly Skill[]): Report["never_used"] {
  return skills
    .filter(({ kind, last_used, retired }) => kind === "skill" && last_used === null && !retired)
    .map(({ name, description_tokens }) => ({ name, description_tokens }))
    .sort((first, second) => (second.description_tokens ?? 0) - (first.description_tokens ?? 0));
}

/** Scored ones only. Of equal scores, the most used comes first. */
function ranked(skills: readonly Skill[], order: "best" | "worst"): Skill[] {
  const signed = ({ health }: Skill): number => (health.score ?? 0) * (order === "best" ? -1 : 1);
  return skills
    .filter(({ health }) => health.score !== null)
    .sort((first, second) => signed(first) - signed(second) || second.calls - first.calls);
}

export async function buildReport(
  scope: SnapshotScope,
  identity: Pick<Report, "id" | "kind">,
  period: Period,
  basis?: Basis,
): Promise<Report> {
  const { window, historical, segment } = period;
  const { db } = scope;
  const before = daysEnding(window.from - 1, lengthOf(window));
  const survey = surveySkills(scope, period, before, basis);
  // Proposals, experiments and what skills cost are worked out for all runs, so a segment has none.
  const unlessSegment = async <Part>(read: () => Promise<Part>, none: Part): Promise<Part> => (segment ? none : read());
  // The parts are read side by side, so the report takes the round trips of its deepest part. A new one goes here.
  const [surveyed, skill_use, [pending, applied], allAlerts, { issues }, agents, experiments, settings, coverage] =
    await Promise.all([
      survey,
      survey.then(({ skills }) => readSkillUse(db, window, segment ? [] : skills)),
      unlessSegment(
        () =>
          readRefreshed(scope, PROPOSALS, () =>
            Promise.all([
              readProposals(db, { status: "pending" }),
              readProposals(db, { status: "applied", openSince: window.from * DAY_MS }),
            ]),
          ),
        [[], []],
      ),
      readRefreshed(scope, ALERTS, () => readAlerts(db, { during: window })),
      readIssues(scope, { window, segment }),
      reportAgents(scope, window, segment),
      unlessSegment(() => listExperimentsDuring(scope, window), []),
      readSettings(scope),
      readCoverage(scope, segment, window, { from: before.from, to: window.to }),
    ]);
  const { totals, totalsBefore, daily, low_use, changes } = surveyed;
  const filter = segment?.values;
  const alerts = allAlerts.filter(
    (row) => !filter || concernsSegment(presentAlert(row), filter, { ...surveyed, agents }, settings),
  );
  const open = new OpenAlerts(window.to < dayOf(scope.now) ? [] : alerts);
  const skills = surveyed.skills.map((skill) => open.skill(skill));
  const tools = skills.filter(({ kind }) => kind === "tool").length;
  const lastUses = skills.flatMap(({ last_used }) => last_used ?? []);
  const findings = {
    issues: issues.map((issue) => presentIssue(issue)),
    totals: { skills: skills.length - tools, tools, ...totals },
    last_used: lastUses.sort().at(-1) ?? null,
    levels: levelsOf(skills),
    needs_attention: ranked(skills, "worst").filter(({ health }) => health.needs_attention),
    agents,
    alerts: alerts.map((row) => presentAlert(row)),
    proposals: pending.map((row) => presentProposal(open.proposal(row))),
    fixes: applied.filter(({ fix }) => fix).map((row) => presentProposal(row)),
  };
  return {
    ...identity,
    generated_at: toTimestamp(scope.now),
    simulated: settings.simulated,
    period: periodOf(window),
    historical,
    ...(filter && { filter }),
    ...coverage,
    verdict: describeVerdict(findings),
    ...findings,
    top: ranked(skills, "best")
      .filter(({ health }) => !health.needs_attention)
      .slice(0, TOP_COUNT),
    low_use,
    never_used: neverUsedOf(skills),
    skill_use,
    previous: { period: periodOf(before), totals: totalsBefore },
    changes,
    experiments,
    daily,
    skills,
  };
}
