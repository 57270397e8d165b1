import { DAY_MS, dayOf, toTimestamp } from "../../../schema/plain/days.ts";
import type { Finding } from "../../../schema/wire/findings.ts";
import { findingOf } from "../../../schema/wording/findings.ts";
import { type Diagnosis, diagnose, POOR_PERFORMANCE } from "../health/diagnosis.ts";
import { scoreSpeed } from "../health/dimensions.ts";
import type { ExaminedSkill } from "../health/examine.ts";
import { RECENT_DAYS, tallyOver } from "../health/inputs.ts";
import { MIN_EVIDENCE, roundScore, weightedMean } from "../health/score.ts";
import { isMoreThanRoutine } from "../health/shell.ts";
import { isFailing, outcomesAfter, outcomesBefore } from "../health/stretches.ts";
import type { ProposalDraft } from "./lifecycle.ts";
import { REST_DAYS } from "./rest.ts";

/** Use is counted over a week, so a newer skill cannot be judged on it. */
const GRACE_MS = RECENT_DAYS * DAY_MS;
/** The last step of the maintenance scale. */
const OUTDATED_DAYS = 90;
/** Where the level falls to `warning`. */
const CRITICAL_BELOW = 6;
/** Half marks. */
const LOW_SCORE = 5;

/** What counts as clearly worse, for a dismissed proposal to return. Durations must double. */
const FAILURE_RATE_STEP = 0.1;
const SCORE_STEP = 1.5;

export type Examined = Omit<ExaminedSkill, "row" | "days">;

type Cause = Omit<ProposalDraft, "subject" | "subjectKind">;
type Rule = (skill: Examined, now: number, restStart: number) => Cause | null;

function isSettledSkill({ kind, knownSince }: Examined, now: number): boolean {
  return kind === "skill" && now - knownSince >= GRACE_MS;
}

const lowSuccess: Rule = ({ name, inputs, diagnosis: { isBroken, cap, failing, score, findings } }) => {
  if (!isBroken || !cap || !failing || score === null) return null;
  return {
    kind: "low_success",
    priority: score < CRITICAL_BELOW ? "critical" : "warning",
    findings: findings.filter(({ kind }) => kind === "failing" || kind === "recovering"),
    severity: failing.failedWeight / failing.weight / FAILURE_RATE_STEP,
    leastSeverity: (1 - cap.best_success_rate) / FAILURE_RATE_STEP,
    holdsAfter: (time) => {
      const after = outcomesAfter(inputs, time);
      return isFailing(after) && isMoreThanRoutine(name, after, outcomesBefore(inputs, failing));
    },
  };
};

const poorPerformance: Rule = ({ inputs, diagnosis: { dimensions, findings } }) => {
  const slow = findingOf(findings, "slow");
  if (!slow || (dimensions.performance ?? 10) >= POOR_PERFORMANCE) return null;
  return {
    kind: "poor_performance",
    priority: "warning",
    findings: [slow],
    severity: Math.log2(slow.mean_ms),
    holdsAfter: (time) => {
      const { timed, ms } = tallyOver(inputs.days, { from: dayOf(time) + 1, to: inputs.window.to });
      return timed >= MIN_EVIDENCE && (scoreSpeed(ms / timed, slow.target_ms) ?? 10) < POOR_PERFORMANCE;
    },
  };
};

const outdated: Rule = (skill, now) => {
  const days = skill.inputs.daysSinceUpdate;
  if (days === null || days <= OUTDATED_DAYS || !isSettledSkill(skill, now)) return null;
  return {
    kind: "outdated",
    priority: "warning",
    findings: [{ kind: "stale", days }],
    severity: 0,
    holdsAfter: (time) => now - time > OUTDATED_DAYS * DAY_MS,
  };
};

const idleSince = ({ knownSince, lastUsedAt }: Examined): number => Math.max(knownSince, lastUsedAt ?? 0);

/** By the calendar alone. */
export function isIdle(skill: Examined, now: number): boolean {
  return skill.kind === "skill" && now - idleSince(skill) >= REST_DAYS * DAY_MS;
}

const lowUsage: Rule = (skill, now, restStart) => {
  const { lastUsedAt, inputs } = skill;
  // One that never worked may not exist, and then there is nothing to archive.
  const neverWorked = inputs.newest.length > 0 && inputs.newest.every(({ success }) => !success);
  if (!isIdle(skill, now) || idleSince(skill) >= restStart || neverWorked) return null;
  return {
    kind: "low_usage",
    priority: "warning",
    findings: [{ kind: "unused", days: REST_DAYS, last_used: toTimestamp(lastUsedAt) }],
    severity: 0,
    // An archived skill is silent for good; only one that was used again can fall out of use again.
    holdsAfter: (time) => (lastUsedAt ?? 0) > time,
  };
};

/** Low use alone must not fire it, so the score has to be low without frequency too. */
function isLowOverall({ score, dimensions, cap, needsAttention }: Diagnosis): boolean {
  const withoutFrequency = Math.min(weightedMean({ ...dimensions, frequency: null }) ?? 10, cap?.score ?? 10);
  return needsAttention && score !== null && score < LOW_SCORE && roundScore(withoutFrequency) < LOW_SCORE;
}

const overallLow: Rule = (skill) => {
  const { diagnosis, inputs } = skill;
  if (diagnosis.score === null || !isLowOverall(diagnosis)) return null;
  const headline: Finding = { kind: "low_score", score: diagnosis.score };
  return {
    kind: "overall_low",
    priority: "critical",
    findings: [headline, ...diagnosis.findings],
    severity: (10 - diagnosis.score) / SCORE_STEP,
    holdsAfter: (time) => {
      const days = inputs.days.filter(({ day }) => day > dayOf(time));
      return isLowOverall(diagnose({ ...skill, inputs: { ...inputs, days, newest: [] } }));
    },
  };
};

/** The gravest first. */
const RULES = {
  low_success: lowSuccess,
  poor_performance: poorPerformance,
  overall_low: overallLow,
  outdated,
  low_usage: lowUsage,
};

export const HEALTH_KINDS = Object.keys(RULES) as (keyof typeof RULES)[];

/** A skill that has been idle since before `restStart` is out of use. */
export function proposeFor(skill: Examined, now: number, restStart: number): ProposalDraft[] {
  if (skill.isRetired) return [];
  const causes = Object.values(RULES).flatMap((rule) => rule(skill, now, restStart) ?? []);
  // One broken tool is one proposal, and what is broken is not also outdated or unused.
  const repair = causes.find(({ kind }) => kind !== "outdated" && kind !== "low_usage");
  return (repair ? [repair] : causes).map((cause) => ({ ...cause, subject: skill.name, subjectKind: skill.kind }));
}
