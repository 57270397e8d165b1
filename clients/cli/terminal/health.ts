import type { Skill, SkillDetail, SkillList } from "../../../schema/wire/skills.ts";
import { countOf, formatCount, formatPercent, formatScore, oneLine } from "../../../schema/wording/format.ts";
import { describeLevel } from "../../../schema/wording/health.ts";
import { labelled } from "../../../schema/wording/segments.ts";
import { formatTable } from "../output.ts";
import { describeErrors, describeIdleWindow, NO_SKILLS } from "./usage.ts";

/** Skills with no score come last. */
function worstFirst(a: Skill, b: Skill): number {
  return (a.health.score ?? 11) - (b.health.score ?? 11);
}

/** What needs attention is printed last, where a long table cannot scroll it away. */
export function describeHealthList({ from, to, skills }: SkillList): string {
  if (skills.length === 0) return NO_SKILLS;
  const sorted = skills.toSorted(worstFirst);
  const troubled = sorted.filter(({ health }) => health.needs_attention);
  const table = formatTable(sorted, [
    { title: "NAME", cell: (skill) => labelled(skill.name, skill, "en") },
    { title: "KIND", cell: ({ kind }) => kind },
    { title: "SCORE", cell: ({ health }) => formatScore(health.score), align: "right" },
    { title: "LEVEL", cell: ({ health }) => describeLevel(health) },
    { title: "CALLS", cell: ({ calls }) => formatCount(calls), align: "right" },
    { title: "SUCCESS", cell: ({ success_rate }) => formatPercent(success_rate), align: "right" },
  ]);
  const verdict =
    describeIdleWindow(skills) ?? (troubled.length === 0 ? "Nothing needs attention." : "Needs attention:");
  return [`Health from ${from} to ${to} (UTC)`, table, verdict, ...troubled.map(describeVerdict)].join("\n\n");
}

export function describeHealth(skill: SkillDetail): string {
  const dimensions = formatTable(Object.entries(skill.health.dimensions), [
    { title: "DIMENSION", cell: ([name]) => name },
    { title: "SCORE", cell: ([, score]) => (score === null ? "left out" : formatScore(score)), align: "right" },
  ]);
  const basis = `From ${countOf(skill.calls, "call")}, ${skill.from} to ${skill.to} (UTC).`;
  return [describeVerdict(skill), dimensions, ...describeErrors(skill), describeIdleWindow([skill]) ?? basis].join(
    "\n\n",
  );
}

function describeVerdict({ name, health }: Skill): string {
  const score = health.score === null ? "" : `${formatScore(health.score)} of 10, `;
  const reasons = health.reasons.map((reason) => `  - ${oneLine(reason)}`);
  return [`${oneLine(name)}: ${score}${describeLevel(health)}`, ...reasons].join("\n");
}
