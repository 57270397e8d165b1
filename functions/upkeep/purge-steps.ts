import { deleteStaleObjects } from "../ledger/steps/frames.ts";
import { packRound } from "../ledger/steps/pack.ts";
import type { Stage } from "./stage.ts";

/** Writes each frame anew that holds a deleted run. Put it after the stages that delete runs. */
export const PURGE_STEPS: Stage = async (scope) => {
  if ((await packRound(scope, 0)) > 0) return { writes: [], cursor: "frames" };
  await deleteStaleObjects(scope);
  return { writes: [], cursor: null };
};
