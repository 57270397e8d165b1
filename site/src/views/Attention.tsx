import type { JSX } from "preact";
import type { Entry } from "../../../schema/issues/attention.ts";
import type { Alert } from "../../../schema/wire/alerts.ts";
import type { Proposal } from "../../../schema/wire/proposals.ts";
import { titleOfAlert } from "../../../schema/wording/alerts.ts";
import { adviceOf, describeAlone, reasonsOf } from "../../../schema/wording/attention.ts";
import { findingOf } from "../../../schema/wording/findings.ts";
import { joinSentences } from "../../../schema/wording/sentences.ts";
import { Sparkline } from "../charts/Sparkline.tsx";
import { Badge } from "../components/Badge.tsx";
import { Capped } from "../components/Capped.tsx";
import { Icon } from "../components/Icon.tsx";
import { Section } from "../components/Layout.tsx";
import { language, t } from "../lib/language.ts";
import { runsOfAlert } from "./Alerts.tsx";
import { Decision } from "./Decision.tsx";
import { FixLine, IssueEvidence, IssueTitle } from "./Issues.tsx";
import { HealthBadges } from "./levels.tsx";
import { type RunFilter, RunsLink, SubjectLink, SubjectName, useLinks } from "./links.tsx";
import { Score } from "./Score.tsx";

export function NextStep({ children }: { children: string }): JSX.Element {
  return (
    <p class="next-step">
      <Icon name="right" />
      <span>{children}</span>
    </p>
  );
}

function AlertLine({ alert, titled }: { alert: Alert; titled: boolean }): JSX.Element {
  const { title, evidence } = describeAlone(alert, language());
  return (
    <p>
      {titled && (
        <>
          <SubjectLink name={alert.subject} kind={alert.subject_kind} text={title} />
          {t.punctuation.fullStop}{" "}
        </>
      )}
      {evidence}
    </p>
  );
}

function keyOf({ issue, skill, alerts }: Entry): string {
  return issue?.id ?? (skill ? `${skill.kind} ${skill.name}` : `alert ${alerts[0]?.id}`);
}

function runsOf({ issue, skill, alerts: [alert] }: Entry): RunFilter | undefined {
  if (issue) return issue.examples.length > 0 ? { issue: issue.id } : undefined;
  if (alert) return runsOfAlert(alert);
  const failing = skill && findingOf(skill.health.findings, "failing");
  return failing ? { failed_tool: skill.name, days: failing.span.days?.toString() } : { tool: skill?.name };
}

function EntryRow({ entry }: { entry: ListedEntry }): JSX.Element {
  const { issue, skill, alerts, proposals } = entry;
  const [runs, links] = [runsOf(entry), useLinks()];
  const leading = issue || skill ? undefined : alerts[0];
  const [reasons, advice] = [reasonsOf(entry, language()), adviceOf(entry, language())];
  return (
    <li class="attention">
      {skill ? (
        <Score large skill={skill} />
      ) : (
        <span class="score unscored">
          <Icon name={issue ? "triangle" : "bell"} />
        </span>
      )}
      <div class="row">
        {issue && <IssueTitle issue={issue} />}
        {skill && !issue && (
          <h3>
            <SubjectName name={skill.name} kind={skill.kind} />
          </h3>
        )}
        {leading && (
          <h3>
            <SubjectLink name={leading.subject} kind={leading.subject_kind} text={titleOfAlert(leading, language())} />
          </h3>
        )}
        {skill && <HealthBadges health={skill.health} />}
        {alerts.length > 0 && (
          <Badge tone="bad" icon="bell">
            {t.alertsPage.openTag}
          </Badge>
        )}
      </div>
      <div class="attention-text">
        {issue && <IssueEvidence issue={issue} />}
        {reasons.length > 0 && <p>{joinSentences(reasons, language())}</p>}
        {alerts.map((alert) => (
          <AlertLine key={alert.id} alert={alert} titled={alert !== leading} />
        ))}
        {advice && <NextStep>{advice}</NextStep>}
        {issue && <FixLine issue={issue} />}
        <div class="row controls entry-actions">
          <Decision issue={issue} proposals={proposals} />
          {runs && <RunsLink filter={runs} />}
          {skill && issue && (
            <a class="small" href={links.subject(skill)}>
              {skill.name}
            </a>
          )}
        </div>
      </div>
      {skill && <Sparkline {...skill.sparkline} />}
    </li>
  );
}

export interface ListedEntry extends Entry {
  proposals: Proposal[];
}

export function Attention({ entries }: { entries: ListedEntry[] }): JSX.Element | null {
  if (entries.length === 0) return null;
  return (
    <Section title={t.overviewPage.needsAttention}>
      <Capped items={entries} limit={8}>
        {(some) => (
          <ul class="card rows">
            {some.map((entry) => (
              <EntryRow key={keyOf(entry)} entry={entry} />
            ))}
          </ul>
        )}
      </Capped>
    </Section>
  );
}
