import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { newAdminKey } from "./admin-key.ts";
import { type Runtime, type RuntimeOptions, startRuntime } from "./runtime.ts";

/** A server whose data is deleted when this process exits. It leaves server.json alone, so no client finds it. */
export async function startThrowAway(
  options: Pick<RuntimeOptions, "port" | "vars"> = {},
): Promise<{ runtime: Runtime; key: string }> {
  const dataDir = mkdtempSync(join(tmpdir(), "agentvitals-"));
  process.once("exit", () => rmSync(dataDir, { recursive: true, force: true, maxRetries: 5 }));
  const key = newAdminKey();
  return { runtime: await startRuntime({ ...options, dataDir, adminKey: key, throwAway: true }), key };
}
