// The one list that leads a report. A cause shows once, with its issue, its score and its alerts together.
import type { Alert } from "../wire/alerts.ts";
import type { Issue } from "../wire/issues.ts";
import type { Proposal, ProposalKind } from "../wire/proposals.ts";
import type { Report } from "../wire/reports.ts";
import type { Skill } from "../wire/skills.ts";
import { rateOf } from "./proof.ts";
import { needsAction } from "./status.ts";

/** It has an issue, a skill or an alert. */
export interface Entry {
  issue?: Issue;
  skill?: Skill;
  alerts: Alert[];
  /** An applied proposal about the skill. */
  helped?: Proposal;
}

/** An issue in fewer of the sessions, or with less of the bill, ranks below a skill whose score calls for attention. */
const SERIOUS_SHARE = 0.05;

/** A skill counts as failing from one failure in ten. */
const TOLERATED_SHARE = 0.1;

const SHOWS_AS: Partial<Record<Alert["kind"], (issue: Issue) => boolean>> = {
  failures: ({ kind }) => kind === "failing_action" || kind === "missing_skill",
  latency: ({ cause }) => cause === "slow_action",
  run_failures: ({ kind }) => kind === "failing_run",
};

const FROM_SCORE: readonly ProposalKind[] = ["low_success", "overall_low", "poor_performance"];

/** Whether the proposal only says again what the entry says. */
export function isPartOf({ issue, skill }: Pick<Entry, "issue" | "skill">, proposal: Proposal): boolean {
  const { kind, subject, subject_kind, findings } = proposal;
  if (FROM_SCORE.includes(kind) && subject === skill?.name && subject_kind === skill.kind) return true;
  const failing = issue && SHOWS_AS.failures?.(issue) ? issue.subject : undefined;
  if (kind === "low_success") return !skill && subject === failing;
  // That its failures lower an agent's reward is the same cause again.
  return findings.some((one) => one.kind === "pattern" && one.trait.kind === "failed" && one.trait.name === failing);
}

function isSerious({ kind, share, sessions, total_sessions }: Issue): boolean {
  return kind !== "unused" && (share ?? sessions / total_sessions) >= SERIOUS_SHARE;
}

/** A tool may fail in several ways. The one that grew is the one behind an alert. */
function entryShowing(entries: readonly Entry[], subject: string, kind: Alert["kind"]): Entry | undefined {
  const alike = showing(entries, subject, kind);
  return alike.find(({ issue }) => issue?.trend === "rising") ?? alike[0];
}

function showing(entries: readonly Entry[], subject: string, kind: Alert["kind"]): Entry[] {
  return entries.filter(({ issue }) => issue?.subject === subject && SHOWS_AS[kind]?.(issue));
}

/** The largest of its fixed issues, if without their calls the skill would not be failing. */
function fixedCauseOf({ name, successes, failures }: Skill, fixed: readonly Entry[]): Entry | undefined {
  const own = showing(fixed, name, "failures");
  const explained = own.reduce((calls, { issue }) => calls + (issue?.calls ?? 0), 0);
  return failures - explained <= TOLERATED_SHARE * (successes + failures - explained) ? own[0] : undefined;
}

/** Whether this is all that is wrong with it. */
function isOnly(trouble: "failing" | "slow", { health }: Skill): boolean {
  return health.findings.every(({ kind }) => kind === trouble || !["failing", "slow", "low_rating"].includes(kind));
}

const beganBeforeFix = ({ since }: Alert, issue?: Issue): boolean => since <= (issue?.proof?.time ?? "");

/** A mark alone proves nothing, and a fix may help only in part. */
function hasEnded({ proof }: Issue): boolean {
  if (proof?.verdict !== "helped") return false;
  return proof.after.sessions <= 1 || rateOf(proof.after) <= TOLERATED_SHARE * rateOf(proof.before);
}

/** A score looks back 30 days, and an alert waits for calm ones, so both outlast a fix that has ended their cause. */
function isSettled({ issue, skill, alerts, helped }: Entry, pending: readonly Proposal[]): boolean {
  if (!issue) {
    if (!skill || !helped || alerts.length > 0 || pending.some((one) => isPartOf({ skill }, one))) return false;
    return helped.kind !== "overall_low" && isOnly(helped.kind === "low_success" ? "failing" : "slow", skill);
  }
  if (needsAction(issue)) return false;
  if (!skill && alerts.length === 0) return true;
  return (
    hasEnded(issue) && (!skill || isOnly("failing", skill)) && alerts.every((alert) => beganBeforeFix(alert, issue))
  );
}

export type Causes = Pick<Report, "issues" | "alerts" | "needs_attention" | "proposals" | "fixes">;

function gather(report: Causes): Entry[] {
  const entriesOf = (issues: Issue[]): Entry[] => issues.map((issue) => ({ issue, alerts: [] }));
  const open = entriesOf(report.issues.filter(needsAction));
  const fixed = entriesOf(report.issues.filter(({ status }) => status === "fixed"));
  const all = [...open, ...fixed];
  const added = (): Entry => all[all.push({ alerts: [] }) - 1] as Entry;

  for (const skill of report.needs_attention) {
    const isFailing = skill.health.findings.some(
      (finding) => finding.kind === "failing" || (finding.kind === "alert" && finding.alert === "failures"),
    );
    const shared = isFailing ? (entryShowing(open, skill.name, "failures") ?? fixedCauseOf(skill, fixed)) : undefined;
    const entry = shared && !shared.skill ? shared : added();
    entry.skill = skill;
    entry.helped = report.fixes.find((one) => one.fix?.verdict === "helped" && isPartOf({ skill }, one));
  }

  const entryOf = (alert: Alert): Entry | undefined => {
    const { subject, subject_kind, kind, explained_by } = alert;
    return (
      all.find(({ alerts }) => alerts.some(({ id }) => explained_by.some((cause) => cause.id === id))) ??
      all.find(({ skill }) => skill?.name === subject && skill.kind === subject_kind) ??
      entryShowing(open, subject, kind) ??
      showing(fixed, subject, kind).find(({ issue }) => beganBeforeFix(alert, issue))
    );
  };
  const alerts = report.alerts.filter(({ status }) => status === "open");
  for (const alert of alerts.toSorted((first, second) => first.explained_by.length - second.explained_by.length)) {
    (entryOf(alert) ?? added()).alerts.push(alert);
  }
  return all;
}

function tellsOf(entry: Entry, applied: Proposal): boolean {
  return entry.helped === applied || (entry.issue?.status === "fixed" && isPartOf(entry, applied));
}

export interface SortedCauses {
  /** What has just broken comes first. Then the issues keep their order. */
  attention: Entry[];
  /** Those that a fix has dealt with. */
  settled: Entry[];
  /** The skills and tools of `attention`, worst first. */
  troubled: Skill[];
  /** Pending proposals, without those about what is settled. */
  proposals: Proposal[];
  /** Applied proposals, without those that `attention` tells of. */
  fixes: Proposal[];
}

export function sortCauses(report: Causes): SortedCauses {
  const entries = gather(report);
  const settled = entries.filter((entry) => isSettled(entry, report.proposals));
  const issues = report.issues.filter(needsAction);
  const serious = issues.slice(0, issues.findLastIndex(isSerious) + 1);
  const rank = ({ alerts, skill, issue }: Entry): number =>
    alerts.length > 0 ? 0 : skill || (issue && serious.includes(issue)) ? 1 : 2;
  const attention = entries
    .filter((entry) => !settled.includes(entry))
    .sort((first, second) => rank(first) - rank(second));
  return {
    attention,
    settled,
    troubled: report.needs_attention.filter((one) => !settled.some(({ skill }) => skill === one)),
    proposals: report.proposals.filter((one) => !settled.some((entry) => entry.skill && isPartOf(entry, one))),
    fixes: report.fixes.filter((one) => !attention.some((entry) => tellsOf(entry, one))),
  };
}

export interface CauseRow {
  issue?: Issue;
  proposals: Proposal[];
  entry?: Entry;
}

/** One row for each cause: a proposal that an issue explains stands in that issue's row. */
export function toCauseRows(entries: readonly Entry[], proposals: readonly Proposal[]): CauseRow[] {
  const rows = entries.flatMap((entry): CauseRow[] =>
    entry.issue ? [{ issue: entry.issue, proposals: [], entry }] : [],
  );
  for (const proposal of proposals) {
    const row = rows.find(({ issue }) => issue && isPartOf({ issue }, proposal));
    if (row) row.proposals.push(proposal);
    else rows.push({ proposals: [proposal], entry: entries.find(({ helped }) => helped === proposal) });
  }
  return rows;
}
