import { sortCauses } from "../../../schema/issues/attention.ts";
import { withoutWords } from "../../../schema/issues/own-words.ts";
import type { Language } from "../../../schema/plain/language.ts";
import type { Alert } from "../../../schema/wire/alerts.ts";
import type { Experiment } from "../../../schema/wire/experiments.ts";
import type { Report } from "../../../schema/wire/reports.ts";
import { describeAlert } from "../../../schema/wording/alerts.ts";
import { describeEntry } from "../../../schema/wording/attention.ts";
import { wording } from "../../../schema/wording/catalogue.ts";
import { describeExperiment, describeWarning } from "../../../schema/wording/experiments.ts";
import { presentIssue } from "../../../schema/wording/issues.ts";
import { joinSentences } from "../../../schema/wording/sentences.ts";
import { describeVerdict } from "../../../schema/wording/verdict.ts";
import type { Scope } from "../../base/scope.ts";
import { readSettings } from "../../base/settings/settings.ts";
import { readSiteUrl } from "../../base/settings/site-url.ts";
import { chatFields } from "./chat-fields.ts";

/** Discord's 2,000 characters must hold the text too. */
const LONGEST_PAGE = 500;
const ENTRIES_A_MESSAGE = 3;

export interface Audience {
  language: Language;
  siteUrl: string | null;
}

export async function readAudience(scope: Scope): Promise<Audience> {
  const [{ language }, siteUrl] = await Promise.all([readSettings(scope), readSiteUrl(scope)]);
  return { language, siteUrl };
}

interface Message {
  type: string;
  lines: readonly string[];
  /** The site's page about it. */
  page: string;
  data: object;
}

/** Chat services ignore `type`, `url` and `data`, which are for programs. */
export function messageOf({ type, lines, page, data }: Message, { siteUrl }: Audience): string {
  const url = siteUrl === null ? null : new URL(page, siteUrl).href;
  const message = { type, ...chatFields(lines, url), url, data };
  // The same JSON, but a receiver that relays the raw body cannot be made to mention anyone either.
  return JSON.stringify(message).replaceAll("<", "\\u003c").replaceAll("@", "\\u0040");
}

/** The subject's page if they have one subject, and otherwise the list. */
function pageOfAlerts(alerts: readonly Alert[]): string {
  const [page, ...others] = new Set(
    alerts.map(({ subject: name, subject_kind: kind }) =>
      kind === "agent"
        ? `/agents/agent/?${new URLSearchParams({ name })}`
        : `/skills/skill/?${new URLSearchParams({ name, kind })}`,
    ),
  );
  if (page && others.length === 0 && page.length <= LONGEST_PAGE) return page;
  return alerts.some(({ status }) => status === "open") ? "/" : "/history/?view=alerts";
}

export function alertsMessage(alerts: readonly Alert[], audience: Audience): string {
  const { language } = audience;
  const lines = alerts.map((alert) => {
    const { title, evidence } = describeAlert(alert, language);
    const mark = alert.status === "open" ? "🔴" : alert.outcome === "recovered" ? "✅" : "⚪";
    return `${mark} ${joinSentences([title, evidence], language)}`;
  });
  return messageOf({ type: "alerts", lines, page: pageOfAlerts(alerts), data: { alerts } }, audience);
}

export function reportMessage(report: Report, audience: Audience): string {
  const { language } = audience;
  const { id, kind, period, totals, levels } = report;
  // A segment may name a person.
  const issues = report.issues.map((issue) => presentIssue({ ...withoutWords(issue), segment: null }, language));
  const entries = sortCauses({ ...report, issues }).attention.slice(0, ENTRIES_A_MESSAGE);
  const lines = [
    wording(language).report.title(period),
    describeVerdict(report, language),
    ...entries.map((entry, index) => {
      const { title, details } = describeEntry(entry, language);
      return `${index + 1}. ${joinSentences([title, ...details.slice(0, 1)], language)}`;
    }),
  ];
  // Erasure drops a waiting message that holds what is erased as a value of its own.
  const named = entries.map(({ issue, skill, alerts }) => ({
    issue: issue?.id ?? null,
    subject: issue?.subject ?? skill?.name ?? alerts[0]?.subject,
    agent: issue?.agent ?? null,
    examples: issue?.examples ?? [],
  }));
  const data = { report: { id, kind, period, totals, levels, attention: named } };
  return messageOf({ type: "report", lines, page: `/reports/report/?id=${id}`, data }, audience);
}

export function experimentMessage(experiment: Experiment, audience: Audience): string {
  const { language } = audience;
  const warnings = experiment.warnings.map((warning) => describeWarning(warning, language));
  const lines = [`${experiment.prompt} · ${describeExperiment(experiment, language)}`, ...warnings];
  const page = `/experiments/experiment/?id=${experiment.id}`;
  return messageOf({ type: "experiment", lines, page, data: { experiment } }, audience);
}

export function testMessage(audience: Audience): string {
  const lines = ["agentvitals will announce alerts and reports here."];
  return messageOf({ type: "test", lines, page: "/", data: {} }, audience);
}
