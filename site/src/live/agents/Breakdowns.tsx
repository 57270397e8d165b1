import type { JSX } from "preact";
import { groupBy } from "../../../../schema/plain/group-by.ts";
import type { Analysis, Group, MetricMean, TaskTotals } from "../../../../schema/wire/analysis.ts";
import type { RewardSeries } from "../../../../schema/wire/rewards.ts";
import { describeSample } from "../../../../schema/wording/analysis.ts";
import { formatFigure } from "../../../../schema/wording/figures.ts";
import { figureColumn, secondary } from "../../components/columns.tsx";
import { Section } from "../../components/Layout.tsx";
import { type Column, Table } from "../../components/Table.tsx";
import { formatCount, formatDuration, formatPercent, intervalText, MISSING } from "../../lib/format.ts";
import { language, t } from "../../lib/language.ts";
import { performanceColumns, rewardColumns } from "../../views/agents/columns.tsx";
import type { RunFilter } from "../../views/links.tsx";
import { runHref, runsHref } from "../links.ts";

const MOST_TASKS = 15;

interface BreakdownProps<Row> {
  name: string;
  title: string;
  hint?: string;
  rows: Row[];
  columns: Column<Row>[];
}

function Breakdown<Row>({ title, hint, ...table }: BreakdownProps<Row>): JSX.Element | null {
  if (table.rows.length === 0) return null;
  return (
    <Section title={title} hint={hint}>
      <Table caption={title} {...table} />
    </Section>
  );
}

function rangeText({ range, range_inferred, clamped, flagged, count }: RewardSeries): string {
  return [
    range && intervalText([range.min, range.max]),
    range?.direction === "lower" && t.agentsPage.lowerIsBetter,
    range_inferred && t.agentsPage.inferred,
    clamped > 0 && t.agentsPage.pastRange({ share: formatPercent(clamped / count) }),
    flagged > 0 && t.agentsPage.outsideRange({ count: flagged }),
  ]
    .filter(Boolean)
    .join(" · ");
}

function Groups(props: {
  analysis: Analysis;
  field: string;
  prompt?: string | null;
  /** Set where no filter tells its runs from others. */
  isUnlinked?: boolean;
  title: string;
  groups: [string | null, Group][];
}): JSX.Element {
  const { agent_id: agent, reward } = props.analysis;
  const rows = props.groups.map(([label, group]) => ({ ...group, label }));
  type Row = (typeof rows)[number];
  const runsOf = ({ label }: Row): RunFilter | undefined =>
    label === null || props.isUnlinked ? undefined : { agent, prompt: props.prompt, [props.field]: label };
  const link = (row: Row): JSX.Element | string =>
    runsOf(row) ? (
      <a class="name" href={runsHref({ ...runsOf(row) })}>
        {row.label}
      </a>
    ) : (
      (row.label ?? MISSING)
    );
  const rewardOf = ({ rewards }: Row): RewardSeries | undefined =>
    Object.values(rewards).find(({ name }) => name === reward);
  const columns: Column<Row>[] = [
    { id: "name", label: t.common.name, value: ({ label }) => label, render: link },
    ...(reward === null ? [] : rewardColumns(reward, rewardOf)),
    ...performanceColumns(rows, runsOf),
  ];
  const named = rows.some(({ label }) => label !== null) ? rows : [];
  return (
    <Breakdown
      name={[props.prompt, props.field].filter(Boolean).join("-")}
      title={props.title}
      rows={named}
      columns={columns}
    />
  );
}

export function Breakdowns({ analysis }: { analysis: Analysis }): JSX.Element {
  const tasks = Object.values(analysis.task_breakdown);
  const prompts = groupBy(analysis.versions, ({ prompt }) => prompt);
  return (
    <>
      <Breakdown<RewardSeries>
        name="rewards"
        title={t.common.rewards}
        rows={analysis.rewards}
        columns={[
          { id: "name", label: t.common.reward, value: ({ name }) => name },
          ...rewardColumns<RewardSeries>(t.common.mean, (series) => series),
          secondary(figureColumn("count", t.agentsPage.count, ({ count }) => count, formatCount)),
          secondary(figureColumn("sum", t.agentsPage.sum, ({ sum }) => sum, formatFigure)),
          { id: "range", label: t.common.range, value: (series) => rangeText(series) || null, secondary: true },
        ]}
      />
      {[...prompts].map(([prompt, versions]) => (
        <Groups
          key={prompt}
          analysis={analysis}
          field="prompt_version"
          prompt={prompt}
          isUnlinked={prompt === null && prompts.size > 1}
          title={t.agentsPage.byPromptVersion + (prompt === null ? "" : ` · ${prompt}`)}
          groups={versions.map((group) => [group.prompt_version, group])}
        />
      ))}
      <Groups
        analysis={analysis}
        field="model"
        title={t.agentsPage.byModel}
        groups={analysis.models.map((group) => [group.model, group])}
      />
      <Breakdown<TaskTotals>
        name="tasks"
        title={t.agentsPage.commonestTasks}
        hint={describeSample(analysis.samples.tasks, language())}
        rows={tasks
          .filter(({ count }) => count > 1)
          .sort((a, b) => b.count - a.count)
          .slice(0, MOST_TASKS)}
        columns={[
          {
            id: "task",
            label: t.common.task,
            value: ({ task }) => task,
            render: ({ task, example }) => (
              <a class="name clamped" href={runHref(example)}>
                {task}
              </a>
            ),
          },
          figureColumn("runs", t.common.runs, ({ count }) => count, formatCount),
          figureColumn("reward", t.common.reward, (task) => task.average_reward, formatFigure),
          secondary(figureColumn("success", t.common.success, (task) => task.success_rate, formatPercent)),
          secondary(figureColumn("time", t.agentsPage.meanTime, (task) => task.duration_ms, formatDuration)),
        ]}
      />
      <Breakdown<MetricMean>
        name="metrics"
        title={t.common.metrics}
        rows={analysis.metrics}
        columns={[
          { id: "name", label: t.agentsPage.metric, value: ({ name }) => name },
          figureColumn("mean", t.common.mean, ({ mean }) => mean, formatFigure),
          figureColumn("count", t.common.runs, ({ count }) => count, formatCount),
        ]}
      />
    </>
  );
}
