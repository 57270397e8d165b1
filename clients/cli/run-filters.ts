import { type Command, Option } from "commander";
import type { RunFilter } from "../../schema/wire/runs.ts";
import type { Query } from "./api.ts";

/** The filters of the runs list, but for `--days` and `--to`, which most commands have already. */
const FILTERS = {
  agent: "of this agent",
  session: "of this session",
  user: "of this user",
  project: "of this project",
  environment: "in this environment",
  release: "of this release",
  prompt: "that used this prompt",
  prompt_version: "that used this version of it",
  model: "that used this model",
  success: "whose success is true, false or unknown",
  reward: "that have this reward",
  min_reward: "with a reward of at least this",
  max_reward: "with a reward of at most this",
  tool: "that called this tool or skill",
  failed_tool: "in which it failed",
  issue: "that show the issue with this id",
  signal: "that have this signal",
  experiment: "that the experiment with this id assigned",
  judged: "that verdicts count, if this is true",
  q: "with these words in the task, output or error",
  from: "from this day on, as YYYY-MM-DD",
} satisfies Record<Exclude<keyof RunFilter, "days" | "to">, string>;

const optionOf = ([name, which]: [string, string]): Option =>
  new Option(`--${name.replaceAll("_", "-")} <value>`, `only runs ${which}`);

export function runFilterOptions(): Option[] {
  return Object.entries(FILTERS).map(optionOf);
}

/** What was given, under the API's names. */
export function runFilterOf(command: Command): Query {
  const given = command.opts();
  const named = Object.entries(FILTERS).map((filter) => [filter[0], given[optionOf(filter).attributeName()]]);
  return { ...Object.fromEntries(named), days: given.days, to: given.to };
}
