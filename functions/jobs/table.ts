import type { JobName } from "../../schema/wire/schedule.ts";
import type { JobStep } from "../base/job-step.ts";
import { expireHours } from "../ledger/expire-hours.ts";
import { inOrder, together } from "../ledger/job-steps.ts";
import { refitRanges } from "../ledger/refit-ranges.ts";
import { expireLinks } from "../ledger/runs/span-links.ts";
import { retrySetAside } from "../ledger/set-aside.ts";
import { improvePrompts } from "../prompts/candidates/improve.ts";
import { proposeCandidates } from "../prompts/candidates/proposals.ts";
import { experimentSteps } from "../prompts/experiments/job.ts";
import { gradeRuns } from "../prompts/judging/grade.ts";
import { readRuns } from "../prompts/judging/read-runs.ts";
import { usingModel } from "../prompts/models.ts";
import { archiveDueReports } from "../reports/archive.ts";
import { refreshAgedReport, refreshLatestReport } from "../reports/latest.ts";
import { announce, experimentNews } from "../reports/webhook/announce.ts";
import { endIdleBackup } from "../upkeep/backup/backup.ts";
import { compactSteps } from "../upkeep/retention/compact.ts";
import { advanceHorizon } from "../upkeep/retention/expiry.ts";
import { watchSize } from "../upkeep/retention/size.ts";
import { continueSweeps } from "../upkeep/sweep.ts";
import { refreshAlerts } from "../verdicts/alerts/refresh.ts";
import { refreshProposals } from "../verdicts/proposals/refresh.ts";
import { proposeSuggestions, proposeTransfers, refreshSuggestions } from "./propose.ts";

/** Each job's steps. Only those in order add up their round trips, so put a new one together with others if it can be. */
export const JOB_STEPS: Record<JobName, JobStep> = {
  experiments: inOrder(experimentSteps(experimentNews), announce),
  refresh: inOrder(
    together(endIdleBackup, watchSize, refitRanges, refreshSuggestions),
    together(refreshAlerts, refreshProposals),
    refreshAgedReport,
    together(announce, continueSweeps),
  ),
  compact: compactSteps,
  health: inOrder(refitRanges, refreshAlerts, proposeTransfers, announce),
  proposals: inOrder(refreshProposals, proposeCandidates, proposeSuggestions, proposeTransfers),
  report: inOrder(refreshSuggestions, refreshLatestReport, archiveDueReports, announce),
  retention: inOrder(together(advanceHorizon, expireHours, expireLinks, retrySetAside), continueSweeps),
  diagnose: usingModel(readRuns),
  optimize: inOrder(usingModel(gradeRuns), usingModel(improvePrompts), proposeCandidates),
};
