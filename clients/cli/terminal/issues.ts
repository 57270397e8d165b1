import { isMinor } from "../../../schema/issues/rank.ts";
import { hasUselessRule, needsAction } from "../../../schema/issues/status.ts";
import { wording } from "../../../schema/wording/catalogue.ts";
import { oneLine } from "../../../schema/wording/format.ts";
import { describeFixPlace, describeProof } from "../../../schema/wording/issues.ts";
import type { JudgedEdit, LocalIssue, LocalIssues } from "../fixes/in-project.ts";

const SHOWN = 10;
const MINOR = "These are rare or cheap:";
export const NO_SESSIONS = "There is no session to look at. Give more --days, or check the names that you filter by.";

function describeRemedy(issue: LocalIssue): string[] {
  const { fix, rule, caused_by = [] } = issue;
  const causes = caused_by.flatMap(({ file, line, text, correction }) =>
    correction === null
      ? [`${file}:${line} leads to it: ${text}`]
      : [`${file}:${line} leads to it. Correct it:`, `- ${text}`, `+ ${correction}`],
  );
  if (rule) {
    const lead = hasUselessRule(issue) ? "Remove" : "It happens in spite of";
    return [...causes, `${lead} ${rule.file}:${rule.line}: ${rule.text}`];
  }
  return [...causes, ...(fix ? [`${describeFixPlace(fix, "en")}:`, `+ ${fix.text}`] : [])];
}

function describeIssue(issue: LocalIssue, lead: string): string {
  const { id, status, title, proof } = issue;
  const evidence = status === "fixed" && proof ? `${describeProof(proof, "en")}.` : issue.evidence;
  const lines = [`${title}  [${status === "open" ? id : `${id}, ${status}`}]`, evidence];
  return (
    lead +
    [...lines, ...(needsAction(issue) ? describeRemedy(issue) : [])].map(oneLine).join(`\n${" ".repeat(lead.length)}`)
  );
}

function describeEdit({ project, files, day, verdict, returned, issue, before, after }: JudgedEdit): string {
  const { issues, fixes } = wording("en");
  const outcome = returned ? issues.proof.returned : fixes.verdicts[verdict];
  const edit = oneLine(`- ${day}, ${files.join(", ")} of ${project}. ${outcome}.`);
  if (verdict === "too_early") return edit;
  const figures = `${before.sessions} of ${before.total} sessions before, ${after.sessions} of ${after.total} after`;
  return `${edit}\n  ${oneLine(issue.title)} (${figures})`;
}

export function describeIssues({ issues, edits }: LocalIssues, all = false): string {
  const open = issues.filter(needsAction);
  const shown = all ? open : open.slice(0, SHOWN);
  const fixed = issues.filter(({ status }) => status === "fixed");
  const waiting = fixed.filter(({ proof }) => proof?.verdict === "too_early");
  const ignored = all ? issues.filter(({ status }) => status === "ignored") : [];
  const firstMinor = shown.findLastIndex((issue) => !isMinor(issue)) + 1;
  const more = open.length - shown.length;
  const part = (title: string, items: string[]): string[] => (items.length > 0 ? [[title, ...items].join("\n")] : []);
  const listed = (some: LocalIssue[]): string[] => some.map((issue) => describeIssue(issue, "- "));
  return [
    ...(open.length === 0
      ? [waiting.length > 0 ? "Every issue has a fix in place." : "Nothing keeps going wrong."]
      : shown.flatMap((issue, index) => [
          ...(index === firstMinor ? [MINOR] : []),
          describeIssue(issue, `${index + 1}. `),
        ])),
    ...(more > 0 ? [`${more} more ${more === 1 ? "matters" : "matter"} less; --all lists them.`] : []),
    ...part("Fixed:", listed(fixed.filter((issue) => !waiting.includes(issue)))),
    ...part("Waiting for a verdict:", listed(waiting)),
    ...part("Ignored:", listed(ignored)),
    ...part("Edits of instructions:", edits.map(describeEdit)),
  ].join("\n\n");
}
