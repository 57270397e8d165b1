import { type Causes, sortCauses } from "../issues/attention.ts";
import { MOST_ISSUES } from "../issues/limits.ts";
import { needsAction } from "../issues/status.ts";
import type { Language } from "../plain/language.ts";
import type { Report } from "../wire/reports.ts";
import { wording } from "./catalogue.ts";
import { dateOf } from "./format.ts";

type VerdictFacts = Causes & Pick<Report, "totals" | "levels" | "last_used" | "agents">;

function scoredCount({ levels }: VerdictFacts): number {
  const scored = levels.filter(({ level }) => level !== "unused" && level !== "insufficient_data");
  return scored.reduce((total, { count }) => total + count, 0);
}

function healthVerdict(report: VerdictFacts, openAlerts: number, language: Language): string {
  const words = wording(language).verdict;
  const { totals, agents, last_used: last } = report;
  const { troubled } = sortCauses(report);
  const issues = report.issues.filter(needsAction);
  if (issues[0] && troubled.length === 0) {
    return words.issues({
      isCut: report.issues.length >= MOST_ISSUES,
      count: issues.length,
      sessions: issues[0].sessions,
      total: issues[0].total_sessions,
    });
  }
  if (totals.calls === 0 && agents.length > 0) {
    return words.onlyRuns({ runs: agents.reduce((total, { runs }) => total + runs, 0), agents: agents.length });
  }
  if (totals.calls === 0) return last === null ? words.noCallsYet : words.noCallsInPeriod({ day: dateOf(last) });

  const count = totals.skills + totals.tools;
  const all = words[totals.tools === 0 ? "skills" : totals.skills === 0 ? "tools" : "skillsAndTools"]({ count });
  const worst = troubled[0]?.name;
  if (worst !== undefined) return words.troubled({ count: troubled.length, total: count, all, worst });
  const scored = scoredCount(report);
  if (scored === 0) return words.noScore;
  if (openAlerts > 0) return words.noLowScore({ all });
  return scored === count ? words.allWell({ all }) : words.scoredAreWell({ scored, all });
}

/** A report's headline. */
export function describeVerdict(report: VerdictFacts, language: Language = "en"): string {
  const count = report.alerts.filter(({ status }) => status === "open").length;
  return healthVerdict(report, count, language) + (count === 0 ? "" : wording(language).verdict.openAlerts({ count }));
}
