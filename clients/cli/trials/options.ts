import { type Command, Option } from "commander";
import { CliError } from "../errors.ts";
import { wholeNumber } from "../options.ts";
import type { OutputOptions } from "../output.ts";
import type { CodingAgentOptions } from "./coding-agents.ts";
import type { ScoringOptions } from "./scoring.ts";

/** The options that `eval` and `optimize` share. */
export interface TrialOptions extends OutputOptions, ScoringOptions, CodingAgentOptions {
  timeout: number;
  concurrency: number;
  seed: number;
  encoding?: string;
  fresh?: boolean;
  yes?: boolean;
}

export function addTrialOptions(command: Command): Command {
  const score = new Option("--score <method>", "how an answer is scored (default: exact; judge with --rubric)");
  return command
    .addOption(score.choices(["exact", "contains", "number", "judge"]))
    .option("--rubric <text>", "what a model, as judge, should look for: your own words, or grounded or task_done")
    .addOption(new Option("--command <command>", "score with your own command").conflicts(["score", "rubric"]))
    .addOption(
      new Option("--with <agent>", "run a coding agent, in a copy of this folder").choices(["claude-code", "codex"]),
    )
    .option("--model <name>", "the coding agent's model (default: its own)")
    .option("--agent-args <words>", "more arguments for the coding agent, as you would type them")
    .option("--timeout <seconds>", "after which a run of the agent has failed", wholeNumber(1, 86_400), 600)
    .option("--concurrency <count>", "how many run at once", wholeNumber(1, 64), 4)
    .option("--seed <number>", "for the random choices", wholeNumber(0, 2 ** 31), 1)
    .option("--encoding <name>", "of the file of examples (default: UTF-8)")
    .option("--fresh", "start again, and do not resume")
    .option("--yes", "do not ask before running a coding agent, or replaying recorded tasks")
    .hook("preAction", () => {
      const { with: agent, model, agentArgs } = command.opts();
      if (!agent && (model ?? agentArgs) !== undefined)
        throw new CliError("--model and --agent-args go with --with. AGENTVITALS_LLM_MODEL names any other model.");
    });
}
