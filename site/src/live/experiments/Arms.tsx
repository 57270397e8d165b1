import type { JSX } from "preact";
import type { Arm, Experiment } from "../../../../schema/wire/experiments.ts";
import { describeLift, describeSaving } from "../../../../schema/wording/experiments.ts";
import { formatFigure, formatUsd } from "../../../../schema/wording/figures.ts";
import { dateOf } from "../../../../schema/wording/format.ts";
import { IntervalBar } from "../../charts/Bars.tsx";
import { Badge } from "../../components/Badge.tsx";
import { figureColumn, secondary } from "../../components/columns.tsx";
import { type Column, Table } from "../../components/Table.tsx";
import { formatCount, formatPercent, intervalText, MISSING } from "../../lib/format.ts";
import { language, t } from "../../lib/language.ts";
import { today } from "../../lib/range.ts";
import { withQuery } from "../../lib/url-state.ts";

function armColumns({ id, arms, winner, goal, started_at, ended_at }: Experiment): Column<Arm>[] {
  const phrases = t.experiments;
  const ends = arms.flatMap(({ lift_interval }) => lift_interval ?? []);
  const domain = [Math.min(0, ...ends), Math.max(0, ...ends)] as const;
  const traffic = figureColumn("traffic", phrases.columns.traffic, ({ weight }: Arm) => weight, formatPercent);
  const runsOf = (version: string): string =>
    withQuery("/runs/", {
      experiment: id,
      prompt_version: version,
      judged: "true",
      from: dateOf(started_at),
      to: ended_at ? dateOf(ended_at) : today(),
    });
  const cost: Column<Arm> = {
    id: "cost",
    label: t.experimentsPage.costARun,
    numeric: true,
    value: ({ mean_cost_usd }) => mean_cost_usd,
    render: (arm) => (
      <>
        {formatUsd(arm.mean_cost_usd)}
        {arm.saving !== null && (
          <div class="muted small">{t.experimentsPage.saves({ saving: describeSaving(arm, language()) })}</div>
        )}
      </>
    ),
  };
  return [
    {
      id: "version",
      label: phrases.columns.version,
      value: ({ version }) => version,
      render: (arm) => (
        <>
          <span class="name">{arm.version}</span>{" "}
          {arm === arms[0] && <span class="tag">{t.experimentsPage.incumbent}</span>}{" "}
          {arm.version === winner && <Badge tone="good">{phrases.winner}</Badge>}
          {arm.dropped && <Badge tone="neutral">{phrases.drops[arm.dropped]}</Badge>}
        </>
      ),
    },
    {
      ...figureColumn("runs", phrases.columns.runs, ({ runs }: Arm) => runs, formatCount),
      render: ({ runs, version }) => (
        <a class="runs-figure" href={runsOf(version)}>
          {formatCount(runs)}
        </a>
      ),
    },
    secondary(figureColumn("rewarded", t.experimentsPage.rewarded, ({ rewarded }: Arm) => rewarded, formatCount)),
    {
      id: "mean",
      label: phrases.columns.mean,
      numeric: true,
      value: ({ mean }) => mean,
      render: ({ mean, interval }) => (
        <>
          {formatFigure(mean)}
          {interval && <div class="muted small">{intervalText(interval)}</div>}
        </>
      ),
    },
    {
      id: "lift",
      label: phrases.columns.lift,
      secondary: true,
      value: ({ lift }) => lift,
      render: (arm) =>
        arm.lift === null ? (
          MISSING
        ) : (
          <>
            <IntervalBar value={arm.lift} interval={arm.lift_interval} domain={domain} reference={0} />
            <div class="muted small">{describeLift(arm, language())}</div>
          </>
        ),
    },
    ...(goal === "cheaper" ? [cost] : []),
    ...(ended_at === null ? [traffic] : []),
  ];
}

export function Arms({ experiment }: { experiment: Experiment }): JSX.Element {
  return <Table name="arms" caption={t.common.versions} columns={armColumns(experiment)} rows={experiment.arms} />;
}
