import type { ComponentChildren, JSX } from "preact";
import { useMemo } from "preact/hooks";
import { isPartOf, type SortedCauses, sortCauses } from "../../../schema/issues/attention.ts";
import type { Proposal } from "../../../schema/wire/proposals.ts";
import type { Report } from "../../../schema/wire/reports.ts";
import { describeInferred, isPast } from "../../../schema/wording/report.ts";
import { describeFilter } from "../../../schema/wording/segments.ts";
import { describeVerdict } from "../../../schema/wording/verdict.ts";
import { useTitle } from "../components/Layout.tsx";
import { formatPeriod, formatTime } from "../lib/format.ts";
import { language, t } from "../lib/language.ts";
import { Attention, type ListedEntry } from "./Attention.tsx";
import { ReportedAgents } from "./agents/ReportedAgents.tsx";
import { Changes, Improved } from "./Changes.tsx";
import { ReportExperiments } from "./Experiments.tsx";
import { Fleet } from "./Fleet.tsx";
import { Fixes, WorthDoing } from "./Proposals.tsx";
import { NeverUsed, SkillCosts } from "./SkillUse.tsx";
import { Trends } from "./Trends.tsx";

interface OverviewProps {
  report: Report;
  controls?: ComponentChildren;
}

/** Each pending proposal goes to the entry that says the same, or else among the others. */
function sortOut(report: Report): SortedCauses & { entries: ListedEntry[]; others: Proposal[] } {
  const causes = sortCauses(report);
  const entries = causes.attention.map((entry): ListedEntry => ({ ...entry, proposals: [] }));
  const others: Proposal[] = [];
  for (const proposal of causes.proposals) {
    const alike = entries.filter((entry) => isPartOf(entry, proposal));
    ((alike.find(({ skill }) => skill) ?? alike[0])?.proposals ?? others).push(proposal);
  }
  return { ...causes, entries, others };
}

/** A report from the top down: the verdict, what to do, whether fixes helped, then trends. */
export function Overview({ report, controls }: OverviewProps): JSX.Element {
  useTitle(t.common.overview);
  const words = t.report;
  const { entries, others, settled, fixes } = useMemo(() => sortOut(report), [report]);
  const remarks = [
    ...describeFilter(report, language()),
    report.historical && words.historical,
    report.totals.calls > 0 && isPast(report) && words.pastPeriod({ day: report.period.to }),
    report.totals.inferred > 0 && describeInferred(report.totals, language()),
  ].filter(Boolean);
  const made = formatTime(report.generated_at);
  return (
    <>
      <header class="verdict">
        <p class="muted">
          {formatPeriod(report.period)} · <span class="nowrap">{t.overviewPage.madeAt({ time: made })}</span>
        </p>
        <h1>{describeVerdict(report, language())}</h1>
        <Improved report={report} />
        {remarks.length > 0 && <p class="muted small">{remarks.join(" ")}</p>}
        {controls && <div class="row controls">{controls}</div>}
      </header>
      <Attention entries={entries} />
      <WorthDoing proposals={others} />
      <Fixes settled={settled} proposals={fixes} />
      <Trends report={report} />
      <Changes report={report} />
      <ReportExperiments experiments={report.experiments} />
      {report.levels.some(({ count }) => count > 0) && <Fleet report={report} />}
      <SkillCosts report={report} />
      <NeverUsed report={report} />
      <ReportedAgents agents={report.agents} proposals={report.proposals} />
    </>
  );
}
