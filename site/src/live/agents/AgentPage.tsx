import type { JSX } from "preact";
import type { Alert, AlertList } from "../../../../schema/wire/alerts.ts";
import type { Analysis } from "../../../../schema/wire/analysis.ts";
import { analysisPath } from "../../../../schema/wire/paths.ts";
import { describeLack } from "../../../../schema/wording/analysis.ts";
import { describeConcentration } from "../../../../schema/wording/concentration.ts";
import { describeCost } from "../../../../schema/wording/costs.ts";
import { formatFigure, formatUsd } from "../../../../schema/wording/figures.ts";
import { Select } from "../../components/Controls.tsx";
import { PageHeader, type Stat, Stats } from "../../components/Layout.tsx";
import { RangePicker } from "../../components/RangePicker.tsx";
import { Loaded, Notice, PartFailure } from "../../components/States.tsx";
import { useIsAdmin } from "../../lib/api.ts";
import { formatCount, formatDuration, formatPercent, formatPeriod } from "../../lib/format.ts";
import { language, t } from "../../lib/language.ts";
import { useRange } from "../../lib/range.ts";
import { useParam, withQuery } from "../../lib/url-state.ts";
import { useResource } from "../../lib/use-resource.ts";
import { Alerts } from "../../views/Alerts.tsx";
import { TrendBadge } from "../../views/agents/columns.tsx";
import { type RunFilter, runsFigure } from "../../views/links.tsx";
import { pageHref, runsHref } from "../links.ts";
import { WaitingRewards } from "../runs/WaitingRewards.tsx";
import { livePage } from "../Shell.tsx";
import { AgentCharts } from "./AgentCharts.tsx";
import { Breakdowns } from "./Breakdowns.tsx";
import { Patterns, SkillRewards } from "./Patterns.tsx";
import { RewardSettings } from "./RewardSettings.tsx";

function headlines(analysis: Analysis): Stat[] {
  const { agent_id: agent, reward, duration_ms, cost_estimated, input_tokens, output_tokens } = analysis;
  const perSuccess = formatUsd(analysis.cost_per_success, cost_estimated);
  const figure = (text: string, filter: RunFilter = {}): Stat["value"] => runsFigure(text, { agent, ...filter });
  const optional: (Stat | false)[] = [
    (input_tokens ?? output_tokens) !== null && {
      label: t.agentsPage.tokensIn,
      value: formatFigure(input_tokens),
      note: t.agentsPage.outputTokens({ tokens: formatFigure(output_tokens) }),
    },
    (analysis.cost_usd !== null || analysis.unpriced_tokens > 0) && {
      label: cost_estimated ? t.agentsPage.costEstimated : t.common.cost,
      value: figure(describeCost(analysis.cost_usd, analysis, language()), { sort: "cost" }),
      note: analysis.cost_per_success !== null && t.agentsPage.perSuccess({ cost: perSuccess }),
    },
    analysis.roi !== null && {
      label: "ROI",
      value: formatFigure(analysis.roi),
      note: t.counts.runs({ count: analysis.roi_runs }),
    },
  ];
  return [
    {
      label: analysis.reward ?? t.common.reward,
      value: figure(formatFigure(analysis.average_reward), { reward }),
      note: analysis.average_reward !== null && <TrendBadge trend={analysis.trend} />,
    },
    { label: t.common.runs, value: figure(formatCount(analysis.runs)) },
    { label: t.common.success, value: figure(formatPercent(analysis.success_rate), { success: "false" }) },
    {
      label: t.common.medianTime,
      value: figure(formatDuration(duration_ms.p50), { sort: "duration" }),
      note: `p95 ${formatDuration(duration_ms.p95)}`,
    },
    ...optional.filter((stat) => stat !== false),
  ];
}

function AnalysisView({ analysis, alerts }: { analysis: Analysis; alerts: Alert[] }): JSX.Element {
  const { lacks, agent_id, to, low_rewards_in: low } = analysis;
  return (
    <>
      {analysis.test_only && <Notice>{t.segments.testOnlyHint}</Notice>}
      {low && (
        <Notice tone="warning">
          <a href={runsHref({ agent: agent_id, reward: analysis.reward, [low.dimension]: low.value })}>
            {describeConcentration("rewards", low, language())}
          </a>
        </Notice>
      )}
      {lacks !== "runs" && <Stats items={headlines(analysis)} />}
      <Alerts alerts={alerts.filter(({ subject_kind, since }) => subject_kind === "agent" && since <= to)} />
      {lacks ? <Notice>{describeLack(lacks, analysis, language())}</Notice> : <Patterns analysis={analysis} />}
      {lacks !== "runs" && <AgentCharts analysis={analysis} />}
      <Breakdowns analysis={analysis} />
      <SkillRewards analysis={analysis} />
      {analysis.waiting_rewards > 0 && <WaitingRewards agent={agent_id} />}
    </>
  );
}

function Agent(): JSX.Element {
  const [name] = useParam("name", "-");
  const [reward, setReward] = useParam("reward");
  const [range, isAdmin] = [useRange(), useIsAdmin()];
  const resource = useResource<Analysis>(withQuery(analysisPath(name), { ...range, reward }));
  const open = useResource<AlertList>(withQuery("/v1/alerts", { subject: name, status: "open" }));
  const { data } = resource;
  const back = { href: pageHref("/agents/"), label: t.common.agents };
  return (
    <>
      <PageHeader title={name} lead={data && formatPeriod(data)} back={back}>
        {data?.rewards.some((one) => one.name !== data.reward) && (
          <Select
            label={t.common.reward}
            value={data.reward ?? ""}
            options={data.rewards.map((one) => [one.name, one.name])}
            onChange={setReward}
          />
        )}
        <RangePicker />
      </PageHeader>
      <Loaded resource={resource}>
        {(analysis) => (
          <>
            <PartFailure part={t.common.alerts} resource={open} />
            <AnalysisView analysis={analysis} alerts={open.data?.alerts ?? []} />
            {isAdmin && <RewardSettings agent={name} onChange={resource.reload} />}
          </>
        )}
      </Loaded>
    </>
  );
}

export default livePage(Agent);
