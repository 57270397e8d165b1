// An entry of the one list, as text.
import type { Entry } from "../issues/attention.ts";
import { needsAction } from "../issues/status.ts";
import type { Language } from "../plain/language.ts";
import type { Alert } from "../wire/alerts.ts";
import type { Finding } from "../wire/findings.ts";
import type { Skill } from "../wire/skills.ts";
import { describeAlert } from "./alerts.ts";
import { wording } from "./catalogue.ts";
import { describeFinding } from "./findings.ts";
import { describeFix } from "./fixes.ts";
import { formatScore } from "./format.ts";
import { describeAdvice, describeLevel } from "./health.ts";
import { describeFixPlace, presentIssue } from "./issues.ts";
import { joinSentences } from "./sentences.ts";

function standingOf({ name, kind, health }: Skill, language: Language): string {
  const score = health.score === null ? "" : `${formatScore(health.score)} `;
  return `${name} · ${wording(language).kinds[kind]} · ${score}${describeLevel(health, language)}`;
}

/** Why its score is low, apart from what the entry's alerts say themselves. */
export function reasonsOf({ skill, alerts, helped }: Entry, language: Language): string[] {
  const hasFailureAlert = alerts.some(({ kind }) => kind === "failures");
  const isSaid = ({ kind }: Finding): boolean =>
    kind === "alert" ? alerts.length > 0 : kind === "failing" && hasFailureAlert;
  const findings = skill?.health.findings.filter((finding) => !isSaid(finding)) ?? [];
  const reasons = findings.map((finding) => describeFinding(finding, language));
  return helped?.fix ? [...reasons, describeFix(helped.fix, language)] : reasons;
}

/** For a settled cause, whose score and alerts have yet to follow the fix. */
export function describeAftermath({ skill, alerts }: Entry, language: Language): string[] {
  const words = wording(language).report;
  return [
    ...(skill ? [words.scoreLags({ name: skill.name, score: formatScore(skill.health.score) })] : []),
    ...alerts.map((alert) => words.alertLags({ title: describeAlone(alert, language).title })),
  ];
}

/** Without its links, since the alerts that it explains stand beside it. */
export function describeAlone(alert: Alert, language: Language): Pick<Alert, "title" | "evidence"> {
  return describeAlert({ ...alert, explains: [], explained_by: [] }, language);
}

/** An issue names the cause, which takes the place of general advice. */
export function adviceOf({ issue, skill }: Entry, language: Language): string | undefined {
  return skill && !issue ? describeAdvice(skill, language) : undefined;
}

/** The last detail leads in to the text of the fix, if there is one. */
export function describeEntry(entry: Entry, language: Language): { title: string; details: string[] } {
  const words = wording(language);
  const issue = entry.issue && presentIssue(entry.issue, language);
  const standing = entry.skill && standingOf(entry.skill, language);
  const alerts = entry.alerts.map((alert) => describeAlone(alert, language));
  const title = issue?.title ?? standing ?? alerts[0]?.title ?? "";
  const advice = adviceOf(entry, language);
  const details = [
    issue?.evidence,
    issue && standing,
    ...reasonsOf(entry, language),
    ...alerts.map((alert) =>
      joinSentences(alert.title === title ? [alert.evidence] : [alert.title, alert.evidence], language),
    ),
    advice && words.report.toDo({ action: advice }),
    issue?.fix &&
      needsAction(issue) &&
      words.issues.fix({ place: describeFixPlace(issue.fix, language), text: "" }).trim(),
  ];
  return { title, details: details.flatMap((detail) => detail || []) };
}
