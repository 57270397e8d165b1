import type { JSX } from "preact";
import { dateToDay, dayToDate, eachDay } from "../../../../schema/plain/days.ts";
import type { Issue, IssueList } from "../../../../schema/wire/issues.ts";
import type { RunList } from "../../../../schema/wire/runs.ts";
import { formatUsd } from "../../../../schema/wording/figures.ts";
import { dateOf } from "../../../../schema/wording/format.ts";
import { describeFixPlace, presentIssue } from "../../../../schema/wording/issues.ts";
import { Chart } from "../../charts/Chart.tsx";
import { Copyable } from "../../components/Controls.tsx";
import { Card, Facts, PageHeader, Section, Stats } from "../../components/Layout.tsx";
import { RangePicker } from "../../components/RangePicker.tsx";
import { Empty, Loaded } from "../../components/States.tsx";
import { useIsAdmin } from "../../lib/api.ts";
import { formatCount, formatDuration, formatTime } from "../../lib/format.ts";
import { language, t } from "../../lib/language.ts";
import { DEFAULT_DAYS, useRange } from "../../lib/range.ts";
import { useParam, withQuery } from "../../lib/url-state.ts";
import { useResource } from "../../lib/use-resource.ts";
import { Decision } from "../../views/Decision.tsx";
import { IssueBadge, WithCode } from "../../views/Issues.tsx";
import { runsFigure, SubjectLink } from "../../views/links.tsx";
import { pageHref, runHref, runsHref } from "../links.ts";
import { OlderData } from "../OlderData.tsx";
import { livePage } from "../Shell.tsx";

const NEWEST_RUNS = 5;

function Trend({ issue: { daily, proof } }: { issue: Issue }): JSX.Element | null {
  const [first, last] = [daily[0], daily.at(-1)];
  if (!first || !last) return null;
  const steps = eachDay({ from: dateToDay(first.day), to: dateToDay(last.day) }).map(dayToDate);
  const days = steps.map((step) => daily.find(({ day }) => day === step));
  return (
    <Chart
      bars
      title={t.issuesPage.sessionsHit}
      hint={t.charts.eachUtcDay}
      steps={steps}
      marks={proof ? [{ step: dateOf(proof.time), label: proof.file ?? t.issuesPage.fixed }] : undefined}
      format={formatCount}
      series={[
        { label: t.issuesPage.hit, tone: "bad", values: days.map((day) => day?.sessions ?? null) },
        {
          label: t.issuesPage.notHit,
          tone: "neutral",
          values: days.map((day) => (day ? day.total - day.sessions : null)),
        },
      ]}
    />
  );
}

function NewestRuns({ issue }: { issue: string }): JSX.Element {
  const { days, to } = useRange();
  const list = useResource<RunList>(
    withQuery("/v1/runs", { issue, judged: "true", days: days || DEFAULT_DAYS, to, limit: NEWEST_RUNS }),
  );
  return (
    <Loaded resource={list}>
      {({ runs }) => (
        <Card>
          <ul class="list">
            {runs.map(({ id, task, time }) => (
              <li key={id}>
                <a class="name clamped" href={runHref(id)}>
                  {task?.trim() || id}
                </a>
                <span class="muted small">{formatTime(time)}</span>
              </li>
            ))}
          </ul>
        </Card>
      )}
    </Loaded>
  );
}

function IssueView({ issue }: { issue: Issue }): JSX.Element {
  const words = t.issuesPage;
  const statusIsByButtons = useIsAdmin() && issue.status !== "regressed";
  const { id, fix, examples, error, agent, names } = issue;
  return (
    <>
      <Stats
        items={[
          {
            label: words.sessionsHit,
            value: formatCount(issue.sessions),
            note: words.outOf({ total: issue.total_sessions }),
          },
          {
            label: t.common.runs,
            value: runsFigure(formatCount(issue.runs), examples.length > 0 ? { issue: id } : undefined),
          },
          { label: t.common.calls, value: formatCount(issue.calls) },
          { label: words.cost, value: formatUsd(issue.cost_usd) },
          { label: words.time, value: formatDuration(issue.time_ms) },
        ]}
      />
      {fix && (
        <Section title={words.fix} hint={describeFixPlace(fix, language())}>
          <Card>
            <div class="stack">
              <Copyable text={fix.text} />
              {(fix.file ?? fix.prompt) !== null && (
                <p class="muted">
                  {words.howToApply} <code>agentvitals fix {id}</code>
                </p>
              )}
            </div>
          </Card>
        </Section>
      )}
      <Trend issue={issue} />
      <Card>
        <Facts
          items={[
            [t.common.status, statusIsByButtons ? null : <IssueBadge key="status" status={issue.status} />],
            [words.agent, agent ? <SubjectLink name={agent} kind="agent" /> : null],
            [words.project, issue.project],
            [words.firstSeen, formatTime(issue.first_seen)],
            [words.lastSeen, formatTime(issue.last_seen)],
          ]}
        />
      </Card>
      {error && (
        <Card title={words.error}>
          <Copyable text={error} />
        </Card>
      )}
      {names.length > 0 && <Card title={words.names}>{names.join(t.punctuation.comma)}</Card>}
      {examples.length > 0 && (
        <Section title={words.examples} actions={<a href={runsHref({ issue: id })}>{words.allRuns}</a>}>
          <NewestRuns issue={id} />
        </Section>
      )}
    </>
  );
}

function IssuePage(): JSX.Element {
  const [id] = useParam("id");
  const range = useRange();
  const list = useResource<IssueList>(withQuery("/v1/issues", range));
  const back = { href: pageHref("/"), label: t.common.overview };
  return (
    <Loaded resource={list}>
      {({ issues }) => {
        const issue = issues.find((listed) => listed.id === id);
        const said = issue && presentIssue(issue, language());
        return (
          <>
            <PageHeader
              title={said?.title.replaceAll("`", "") ?? t.issuesPage.title}
              lead={said && <WithCode text={said.evidence} />}
              back={back}
            >
              {issue && <Decision key={issue.status} issue={issue} proposals={[]} />}
              <RangePicker />
            </PageHeader>
            {issue ? (
              <IssueView issue={issue} />
            ) : (
              <Empty icon="check" title={t.issuesPage.notListed}>
                <OlderData />
              </Empty>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

export default livePage(IssuePage);
