// The lines for options and parameters that a program or a tool does not take.
import { groupBy } from "../../plain/group-by.ts";
import type { IssueFacts } from "../../wire/issues.ts";
import { votesFor } from "../agreement.ts";
import { advisable, checked } from "../checked.ts";
import type { SampledRun } from "../evidence.ts";
import { line, listOf, MOST_NAMED, tool } from "./line.ts";

const JSON_FIELD = /json field/i;

/** A program refuses the same option every time, so one session's word is enough. */
export function badOptions(_: IssueFacts, sample: readonly SampledRun[]): string | undefined {
  const votes = votesFor(sample, ({ action, name, error }) =>
    name ? { action, name, isField: JSON_FIELD.test(error ?? "") } : undefined,
  );
  const common = votes.filter(({ sessions }) => sessions >= (votes[0]?.sessions ?? 0) / 3).slice(0, MOST_NAMED);
  const options = common.map(({ value }) => value);
  const facts =
    [...groupBy(options, ({ action }) => action)]
      .flatMap(([action, own]) => {
        const lacks = own.every(({ isField }) => isField) ? "has no JSON field" : "does not take";
        return line`${checked("command", action)} ${lacks} ${listOf(own, "name", "or")}.` ?? [];
      })
      .join(" ") || undefined;
  if (options.every(({ isField }) => isField))
    return line`${facts} \`--json\` with no fields lists those of this version.`;
  if (options.length > 1) return line`${facts} Read \`--help\` before you try another option.`;
  const [example] = votesFor(sample, ({ next }) => (next?.how === "instead" ? advisable(next.worked) : undefined));
  return (example && example.sessions >= 2 ? line`${facts} This form works: ${example.value}.` : undefined) ?? facts;
}

export function badArgument(issue: IssueFacts): string | undefined {
  const [error, name] = [issue.error ?? "", checked("name", issue.commonest[0]?.name)];
  if (/unexpected parameter/.test(error)) return line`${tool(issue)} has no parameter ${name}.`;
  const type = /expected (?:as )?`?(array|boolean|number|object|string)\b/i.exec(error)?.[1]?.toLowerCase();
  if (type) return line`Give ${name} of ${tool(issue)} as a JSON ${type}.`;
  // An agent knows what its own tools need, and only slipped.
  const isNews = /required|missing/i.test(error) && issue.subject?.startsWith("mcp__");
  return isNews ? line`${tool(issue)} needs the parameter ${name}.` : undefined;
}

export function lostOptions({ action, commonest: [option] }: IssueFacts): string | undefined {
  const form = advisable(`${action?.replace(/^pnpm (?:run )?/, "pnpm run ")} ${option?.name ?? "--option"}`);
  return line`Write ${form}, with no \`--\` before the options. pnpm hands that on, and the test runner then ignores them.`;
}
