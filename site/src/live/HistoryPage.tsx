import type { JSX } from "preact";
import type { AlertList } from "../../../schema/wire/alerts.ts";
import type { Issue, IssueList, IssueStatus } from "../../../schema/wire/issues.ts";
import type { ProposalList, ProposalStatus } from "../../../schema/wire/proposals.ts";
import { Segmented } from "../components/Controls.tsx";
import { Icon } from "../components/Icon.tsx";
import { PageHeader, Section } from "../components/Layout.tsx";
import { Pager } from "../components/Pager.tsx";
import { RangePicker } from "../components/RangePicker.tsx";
import { Empty, Loaded } from "../components/States.tsx";
import { t } from "../lib/language.ts";
import { useRange } from "../lib/range.ts";
import { setParam, useParam, withQuery } from "../lib/url-state.ts";
import { useResource } from "../lib/use-resource.ts";
import { AlertRows } from "../views/Alerts.tsx";
import { CauseRows } from "../views/Proposals.tsx";
import { pageHref } from "./links.ts";
import { livePage } from "./Shell.tsx";

const PAGE_SIZE = 100;

function Nothing(): JSX.Element {
  return <Empty icon="check" title={t.historyPage.none} />;
}

function PastAlerts(): JSX.Element {
  const query = { status: "closed", cursor: useParam("cursor")[0], limit: PAGE_SIZE };
  return (
    <Loaded resource={useResource<AlertList>(withQuery("/v1/alerts", query))}>
      {({ alerts, next_cursor }) => (
        <>
          {alerts.length > 0 ? <AlertRows alerts={alerts} /> : <Nothing />}
          <Pager next={next_cursor} />
        </>
      )}
    </Loaded>
  );
}

function Proposals({ status, issues = [] }: { status: ProposalStatus; issues?: Issue[] }): JSX.Element {
  const [cursor] = useParam("cursor");
  const entries = cursor ? [] : issues.map((issue) => ({ issue, alerts: [] }));
  return (
    <Loaded resource={useResource<ProposalList>(withQuery("/v1/proposals", { status, cursor, limit: PAGE_SIZE }))}>
      {({ proposals, next_cursor }) => (
        <>
          {entries.length + proposals.length > 0 ? <CauseRows entries={entries} proposals={proposals} /> : <Nothing />}
          <Pager next={next_cursor} />
        </>
      )}
    </Loaded>
  );
}

function Causes(wanted: { issues: IssueStatus; proposals: ProposalStatus }): JSX.Element {
  return (
    <Loaded resource={useResource<IssueList>(withQuery("/v1/issues", useRange()))}>
      {({ issues }) => (
        <Proposals status={wanted.proposals} issues={issues.filter(({ status }) => status === wanted.issues)} />
      )}
    </Loaded>
  );
}

const VIEWS = {
  fixed: <Causes key="fixed" issues="fixed" proposals="applied" />,
  alerts: <PastAlerts />,
  resolved: <Proposals status="resolved" />,
  aside: <Causes key="aside" issues="ignored" proposals="dismissed" />,
};

function HistoryPage(): JSX.Element {
  const words = t.historyPage;
  const [asked, setView] = useParam("view", "fixed");
  const view = Object.hasOwn(VIEWS, asked) ? (asked as keyof typeof VIEWS) : "fixed";
  const show = (next: string): void => {
    setParam("cursor", null);
    setView(next);
  };
  // Only issues belong to a period.
  const hasIssues = view === "fixed" || view === "aside";
  return (
    <>
      <PageHeader title={t.common.history} lead={words.lead}>
        <Segmented label={t.common.status} value={view} options={Object.entries(words.views)} onChange={show} />
        <a class="button" href={pageHref("/reports/")}>
          <Icon name="file" />
          {t.common.reports}
        </a>
      </PageHeader>
      <Section title={words.views[view]} hint={words.hints[view]} actions={hasIssues && <RangePicker />}>
        {VIEWS[view]}
      </Section>
    </>
  );
}

export default livePage(HistoryPage);
