import { DIMENSIONS } from "../../../../schema/wire/dimension-names.ts";

/** The filters of the list of runs, named in its URL as in the API. */
export const RUN_FILTERS = [
  ...["q", "agent", "prompt", "prompt_version", "model", "success", "tool", "failed_tool", "issue", "signal"],
  ...DIMENSIONS,
  ...["reward", "min_reward", "max_reward", "experiment", "judged"],
] as const;
