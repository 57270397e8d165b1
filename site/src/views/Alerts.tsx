import type { JSX } from "preact";
import type { Alert, AlertLink } from "../../../schema/wire/alerts.ts";
import { describeAlert, describeCost, titleOfAlert } from "../../../schema/wording/alerts.ts";
import { formatFigure } from "../../../schema/wording/figures.ts";
import { Badge } from "../components/Badge.tsx";
import { Capped } from "../components/Capped.tsx";
import { Section } from "../components/Layout.tsx";
import { formatDuration, formatPercent } from "../lib/format.ts";
import { language, t } from "../lib/language.ts";
import { today } from "../lib/range.ts";
import { type RunFilter, RunsLink, SubjectLink } from "./links.tsx";

const FORMATS: Record<Alert["kind"], (value: number, alert: Alert) => string> = {
  failures: (rate) => formatPercent(rate),
  run_failures: (rate) => formatPercent(rate),
  latency: (ms) => formatDuration(ms),
  run_latency: (ms) => formatDuration(ms),
  cost: (cost, { unit }) => describeCost(cost, unit, language()),
  reward: formatFigure,
  silence: (calls) => t.alertsPage.callsADay({ calls: formatFigure(calls) }),
};

export function runsOfAlert({ kind, subject, subject_kind, reward, segment, since, until }: Alert): RunFilter {
  const where = { ...segment, from: since, to: until ?? today() };
  if (subject_kind !== "agent") return { ...where, [kind === "failures" ? "failed_tool" : "tool"]: subject };
  const sort = kind === "cost" ? "cost" : kind === "run_latency" ? "duration" : null;
  return { ...where, agent: subject, reward, sort, success: kind === "run_failures" ? "false" : null };
}

function Status({ outcome }: Alert): JSX.Element {
  if (outcome === null)
    return (
      <Badge tone="bad" icon="bell">
        {t.alertsPage.openTag}
      </Badge>
    );
  if (outcome === "recovered") return <Badge tone="good">{t.alertsPage.recovered}</Badge>;
  return <Badge tone="neutral">{outcome === "new_normal" ? t.alertsPage.theNewNormal : t.alertsPage.noMoreData}</Badge>;
}

function Linked({ label, links }: { label: string; links: AlertLink[] }): JSX.Element | null {
  if (links.length === 0) return null;
  return (
    <p class="row small">
      <span class="muted">{label}</span>
      {links.map((link) => (
        <SubjectLink key={link.id} name={link.subject} kind={link.subject_kind} text={titleOfAlert(link, language())} />
      ))}
    </p>
  );
}

function AlertRow({ alert }: { alert: Alert }): JSX.Element {
  const { title, evidence } = describeAlert({ ...alert, explains: [], explained_by: [] }, language());
  const format = FORMATS[alert.kind];
  return (
    <li class="entry">
      <div class="entry-text">
        <div class="row">
          <h3>
            <SubjectLink name={alert.subject} kind={alert.subject_kind} text={title} />
          </h3>
          <Status {...alert} />
        </div>
        <p>{evidence}</p>
        <Linked label={t.alertsPage.explainedBy} links={alert.explained_by} />
        <Linked label={t.alertsPage.explains} links={alert.explains} />
      </div>
      <div class="entry-side">
        <span class="nowrap">
          <span class="muted">{format(alert.before, alert)} →</span> <b>{format(alert.after, alert)}</b>
        </span>
        <RunsLink filter={runsOfAlert(alert)} />
      </div>
    </li>
  );
}

export function AlertRows({ alerts }: { alerts: Alert[] }): JSX.Element {
  return (
    <ul class="card rows">
      {alerts.map((alert) => (
        <AlertRow key={alert.id} alert={alert} />
      ))}
    </ul>
  );
}

export function Alerts({ alerts }: { alerts: Alert[] }): JSX.Element | null {
  if (alerts.length === 0) return null;
  return (
    <Section title={t.common.alerts}>
      <Capped items={alerts} limit={4}>
        {(some) => <AlertRows alerts={some} />}
      </Capped>
    </Section>
  );
}
