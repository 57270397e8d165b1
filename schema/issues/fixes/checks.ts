// The lines for linters, compilers and tests.
import type { IssueFacts } from "../../wire/issues.ts";
import { votesFor } from "../agreement.ts";
import { advisable, checked } from "../checked.ts";
import type { SampledRun } from "../evidence.ts";
import { formatterFor } from "../find/known-errors.ts";
import { typical } from "../recurring.ts";
import { command, line, listOf } from "./line.ts";
import { habitFor } from "./lint-habits.ts";

/** With the habit that keeps each rule, where one is known. */
export function lintRules(issue: IssueFacts): string | undefined {
  const rules = typical(issue);
  const habits = rules.flatMap(({ name }) => line`${habitFor(name)} (${checked("name", name)})` ?? []);
  if (habits.length > 0) return line`So that ${command(issue)} passes the first time: ${habits.join("; ")}.`;
  return line`Code here often fails ${command(issue)} on ${listOf(rules, "name")}. Check what you wrote for that before you run it.`;
}

/** The project's own task, where sessions agree on one, has its settings. */
export function formatFirst({ worked_next, error, commonest }: IssueFacts): string | undefined {
  const formatter = formatterFor(error);
  const [program = ""] = formatter?.split(" ") ?? [];
  const checks = commonest.filter(({ name }) => !name.includes(program));
  // As in `npx prettier`, where the formatter is not on the PATH.
  const launcher = commonest.find(({ name }) => name.includes(program))?.name.split(program)[0] ?? "";
  const run =
    line`${advisable(worked_next?.worked)}` ??
    line`${advisable(formatter && launcher + formatter)} on the files that you changed`;
  return line`Run ${run} before ${listOf(checks, "command", "or") ?? "you check them"}.`;
}

export function quickerCheck(issue: IssueFacts, sample: readonly SampledRun[]): string | undefined {
  const [quicker] = votesFor(sample, ({ quicker }) => advisable(quicker));
  const slow = issue.commonest.filter(({ name }) => checked("command", name) !== quicker?.value);
  if (!quicker || quicker.sessions < 2) return undefined;
  return line`While you work, run ${quicker.value} on the part that you changed. Keep ${listOf(slow, "command")} for the end.`;
}
