import { isPartOf, type SortedCauses, sortCauses, toCauseRows } from "../../schema/issues/attention.ts";
import { needsAction } from "../../schema/issues/status.ts";
import { groupBy } from "../../schema/plain/group-by.ts";
import type { Language } from "../../schema/plain/language.ts";
import { neverUsed, usedSkills } from "../../schema/rules/skill-use.ts";
import type { Proposal } from "../../schema/wire/proposals.ts";
import type { Report, SkillChange } from "../../schema/wire/reports.ts";
import type { Skill } from "../../schema/wire/skills.ts";
import { describeAftermath, describeEntry } from "../../schema/wording/attention.ts";
import { type Messages, wording } from "../../schema/wording/catalogue.ts";
import { describeCost } from "../../schema/wording/costs.ts";
import {
  dateOf,
  formatCount,
  formatDuration,
  formatPercent,
  formatScore,
  MISSING,
  oneLine,
} from "../../schema/wording/format.ts";
import { describeLevel } from "../../schema/wording/health.ts";
import type { Section } from "../../schema/wording/markup.ts";
import { bullets, escapeText, heading, section, table, titledItem } from "../../schema/wording/markup.ts";
import {
  describeFailingTools,
  describeInferred,
  describePeriodBefore,
  describeTotals,
  isPast,
} from "../../schema/wording/report.ts";
import { describeFilter, labelled } from "../../schema/wording/segments.ts";
import { joinList } from "../../schema/wording/sentences.ts";
import type { Column } from "../../schema/wording/text-columns.ts";
import { translateReport } from "../../schema/wording/translate.ts";
import { experimentsSection } from "../prompts/experiments/markdown.ts";
import { agentsSection, isShownWithAgents } from "../verdicts/analysis/markdown.ts";

type SectionOfCauses = (...given: [...Parameters<Section>, causes: SortedCauses]) => string[];

const MAX_NAMES = 50;
const ENTRIES_IN_FULL = 20;
const PROPOSALS_A_KIND = 10;

function namesOf(names: readonly string[], language: Language): string {
  const more = Math.max(0, names.length - MAX_NAMES);
  return wording(language).report.listOf({ names: joinList(names.slice(0, MAX_NAMES), language), more });
}

function standing(score: number | null, level: string): string {
  return score === null ? level : `${formatScore(score)} ${level}`;
}

function standingOf({ health }: Skill, language: Language): string {
  return standing(health.score, describeLevel(health, language));
}

function skillColumns(skills: readonly Skill[], words: Messages["report"], language: Language): Column<Skill>[] {
  const { columns } = words;
  const rating: Column<Skill> = {
    title: columns.rating,
    cell: (skill) => skill.satisfaction?.toFixed(1) ?? MISSING,
    align: "right",
  };
  const inferred: Column<Skill> = {
    title: columns.inferred,
    cell: (skill) =>
      skill.inferred === 0 ? MISSING : formatPercent(skill.inferred / (skill.successes + skill.failures)),
    align: "right",
  };
  const outcomes = (["checks_failed", "refused", "cancelled"] as const)
    .filter((outcome) => skills.some((skill) => skill[outcome] > 0))
    .map(
      (outcome): Column<Skill> => ({
        title: columns[outcome],
        cell: (skill) => formatCount(skill[outcome]),
        align: "right",
      }),
    );
  const durations = (["p50", "p95"] as const).map(
    (title): Column<Skill> => ({ title, cell: (skill) => formatDuration(skill.duration_ms[title]), align: "right" }),
  );
  return [
    { title: columns.name, cell: (skill) => labelled(skill.name, skill, language) },
    { title: columns.kind, cell: ({ kind }) => wording(language).kinds[kind] },
    { title: columns.health, cell: (skill) => standingOf(skill, language) },
    { title: columns.calls, cell: ({ calls }) => formatCount(calls), align: "right" },
    { title: columns.failures, cell: ({ failures }) => formatCount(failures), align: "right" },
    ...outcomes,
    { title: columns.success, cell: ({ success_rate }) => formatPercent(success_rate), align: "right" },
    ...(skills.some((skill) => skill.inferred > 0) ? [inferred] : []),
    ...(skills.some(({ duration_ms }) => duration_ms.mean !== null) ? durations : []),
    ...(skills.some(({ ratings }) => ratings > 0) ? [rating] : []),
  ];
}

const opening: Section = (report, words, language) => [
  heading(1, words.title(report.period)),
  ...(report.simulated ? [`> ${escapeText(words.simulated)}`] : []),
  ...(report.historical ? [`> ${escapeText(words.historical)}`] : []),
  ...describeFilter(report, language).map((note) => `> ${escapeText(note)}`),
  `**${escapeText(report.verdict)}**`,
  ...(report.totals.calls > 0 ? [escapeText(describeTotals(report, language))] : []),
  ...(report.totals.calls > 0 && isPast(report) ? [escapeText(words.pastPeriod({ day: report.period.to }))] : []),
  ...(report.totals.inferred > 0 ? [escapeText(describeInferred(report.totals, language))] : []),
];

const needsAttention: SectionOfCauses = (_report, words, language, { attention: entries }) => {
  const rest = entries.slice(ENTRIES_IN_FULL).map((entry) => describeEntry(entry, language).title);
  return section(words.headings.needsAttention, entries, () => [
    ...entries.slice(0, ENTRIES_IN_FULL).flatMap((entry) => {
      const { title, details } = describeEntry(entry, language);
      const fix = entry.issue && needsAction(entry.issue) && entry.issue.fix;
      // Indented, it is a block of code, which can be copied as it stands.
      return [heading(3, title), bullets(details), ...(fix ? [`      ${oneLine(fix.text)}`] : [])];
    }),
    ...(rest.length > 0 ? [heading(3, words.lessPressing), bullets(rest)] : []),
  ]);
};

function itemsOfOneKind(proposals: readonly Proposal[], language: Language): string[] {
  const words = wording(language).report;
  const shown = proposals
    .slice(0, PROPOSALS_A_KIND)
    .map(({ id, title, priority, evidence, action }) =>
      titledItem(`${title} · ${words.priorities[priority]} · ${words.proposalNumber({ id })}`, [evidence, action]),
    );
  const others = [...new Set(proposals.slice(PROPOSALS_A_KIND).map(({ subject }) => subject))];
  return others.length > 0 ? [...shown, bullets([words.moreProposals({ names: namesOf(others, language) })])] : shown;
}

function proposalItems(proposals: readonly Proposal[], language: Language): string[] {
  const words = wording(language).report;
  const kinds = groupBy(proposals, ({ kind }) => kind);
  const seldomUsed = kinds.get("low_usage");
  kinds.delete("low_usage");
  return [
    ...[...kinds.values()].flatMap((ofKind) => itemsOfOneKind(ofKind, language)),
    ...(seldomUsed ? [bullets([words.lowUseProposals({ count: seldomUsed.length })])] : []),
  ];
}

/** Those whose evidence stands in another section are only listed. */
const proposals: SectionOfCauses = (report, words, language, causes) => {
  const troubled = groupBy(causes.troubled, ({ name }) => name);
  const isExplained = (proposal: Proposal): boolean =>
    isShownWithAgents(proposal, report) ||
    (troubled.get(proposal.subject) ?? []).some((skill) => isPartOf({ skill }, proposal));
  const listed = causes.proposals.filter(isExplained);
  const items = proposalItems(
    causes.proposals.filter((proposal) => !isExplained(proposal)),
    language,
  );
  const columns: Column<Proposal>[] = [
    { title: words.columns.id, cell: ({ id }) => id, align: "right" },
    { title: words.columns.priority, cell: ({ priority }) => words.priorities[priority] },
    { title: words.columns.proposal, cell: ({ title }) => title },
  ];
  return section(words.headings.proposals, causes.proposals, () => [
    ...(isPast(report) ? [escapeText(words.pendingOn({ day: dateOf(report.generated_at) }))] : []),
    ...(listed.length > 0 ? [table(listed, columns)] : []),
    ...(items.length > 0 ? [items.join("\n")] : []),
  ]);
};

/** Open ones stand under "Needs attention". */
const alerts: Section = (report, words) => {
  const closed = report.alerts.filter(({ status }) => status === "closed");
  return section(words.headings.alerts, closed, () =>
    closed.map(({ title, evidence }) => titledItem(title, [evidence])),
  );
};

const fixes: SectionOfCauses = (_report, words, language, { settled, fixes: applied }) => {
  const items = toCauseRows(settled, applied).map(({ issue, proposals, entry }) =>
    titledItem(issue?.title ?? proposals[0]?.title ?? "", [
      ...(issue ? [issue.evidence] : []),
      ...proposals.flatMap(({ fix }) => fix?.summary ?? []),
      ...(entry ? describeAftermath(entry, language) : []),
    ]),
  );
  return section(words.headings.fixes, items, () => items);
};

const changes: Section = (report, words, language) => {
  const shift = (show: (side: SkillChange["before"]) => string) => (change: SkillChange) =>
    `${show(change.before)} → ${show(change.after)}`;
  const columns: Column<SkillChange>[] = [
    { title: words.columns.name, cell: ({ name }) => name },
    { title: words.columns.change, cell: ({ change }) => words.changes[change] },
    { title: words.columns.health, cell: shift(({ score, level }) => standing(score, words.levels[level])) },
    { title: words.columns.calls, cell: shift(({ calls }) => formatCount(calls)), align: "right" },
    { title: words.columns.success, cell: shift(({ success_rate }) => formatPercent(success_rate)), align: "right" },
  ];
  const shifted = report.changes.filter(({ change }) => change === "worse" || change === "better");
  const listed = (["quiet", "new"] as const).flatMap((kind) => {
    const names = report.changes.filter(({ change }) => change === kind).map(({ name }) => name);
    return names.length > 0 ? [escapeText(words.changed[kind]({ names: namesOf(names, language) }))] : [];
  });
  return section(
    words.headings.changes,
    report.skills.filter(({ last_used }) => last_used !== null),
    () => [
      escapeText(describePeriodBefore(report, language)),
      ...(shifted.length > 0 ? [table(shifted, columns)] : []),
      ...listed,
    ],
  );
};

const levels: Section = (report, words) => {
  const harmless = report.skills.filter(
    ({ health }) => ["warning", "critical"].includes(health.level) && !health.needs_attention,
  );
  return section(words.headings.levels, report.skills, () => [
    table(report.levels, [
      { title: words.columns.level, cell: ({ level }) => words.levels[level] },
      { title: words.columns.count, cell: ({ count }) => formatCount(count), align: "right" },
      { title: words.columns.share, cell: ({ share }) => formatPercent(share), align: "right" },
    ]),
    ...(harmless.length > 0 ? [escapeText(words.harmlessLows({ count: harmless.length }))] : []),
  ]);
};

const top: Section = (report, words, language) =>
  section(words.headings.top, report.top, () => [table(report.top, skillColumns(report.top, words, language))]);

const skillUse: Section = (report, words, language) => {
  const used = usedSkills(report);
  const callsOf = new Map(report.skills.filter(({ kind }) => kind === "skill").map(({ name, calls }) => [name, calls]));
  return section(words.headings.skillUse, used, () => [
    escapeText(words.skillUse(report.skill_use)),
    table(used, [
      { title: words.columns.name, cell: ({ name }) => name },
      { title: words.columns.calls, cell: ({ name }) => formatCount(callsOf.get(name) ?? 0), align: "right" },
      {
        title: words.columns.tokens,
        cell: ({ tokens }) => (tokens === null ? MISSING : formatCount(tokens)),
        align: "right",
      },
      { title: words.columns.cost, cell: (skill) => describeCost(skill.cost_usd, skill, language), align: "right" },
      {
        title: words.columns.failingTools,
        cell: ({ failing_tools }) => describeFailingTools(failing_tools, language) || MISSING,
      },
    ]),
  ]);
};

const lowUse: Section = ({ low_use }, words, language) => {
  const names = low_use.filter(({ last_used }) => last_used !== null).map(({ name }) => name);
  return section(words.headings.lowUse, names, () => [escapeText(words.lowUse({ names: namesOf(names, language) }))]);
};

const idle: Section = (report, words, language) => {
  const { skills, tokens } = neverUsed(report);
  const names = skills.map(({ name, description_tokens: size }) =>
    size === null ? name : `${name} (${words.tokens({ count: size })})`,
  );
  return section(words.headings.neverUsed, skills, () =>
    [words.neverUsed({ skills: skills.length, tokens }), namesOf(names, language)].map(escapeText),
  );
};

const everything: Section = ({ skills }, words, language) =>
  section(words.headings.all, skills, () => [
    table(
      [...skills].sort((first, second) => second.calls - first.calls),
      skillColumns(skills, words, language),
    ),
  ]);

/** What asks for action comes first. */
const SECTIONS: readonly SectionOfCauses[] = [
  opening,
  needsAttention,
  alerts,
  proposals,
  fixes,
  experimentsSection,
  changes,
  levels,
  top,
  skillUse,
  lowUse,
  idle,
  agentsSection,
  everything,
];

export function renderMarkdown(report: Report, language: Language = "en"): string {
  const translated = translateReport(report, language);
  const causes = sortCauses(translated);
  return `${SECTIONS.flatMap((render) => render(translated, wording(language).report, language, causes)).join("\n\n")}\n`;
}
