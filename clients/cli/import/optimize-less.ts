import { availableParallelism } from "node:os";
import { setFlagsFromString } from "node:v8";

/**
 * On two cores, Node 20's optimizing compiler takes more time from a second thread or the server than it saves. This
 * leaves it only the hot functions, each by itself. Later versions have no such budget.
 */
export function optimizeLess(): void {
  if (availableParallelism() <= 2 && process.versions.node.startsWith("20.")) {
    setFlagsFromString("--interrupt-budget=400000 --no-turbo-inlining");
  }
}
