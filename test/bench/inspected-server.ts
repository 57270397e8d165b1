// The built Worker with V8's inspector attached, which the local server does not offer.

import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { sum } from "d3-array";
import { fetch, Miniflare } from "miniflare";
import { packageFile } from "../../clients/cli/package-files.ts";
import { migrate } from "../../clients/cli/server/runtime.ts";
import { readWranglerConfig } from "../../clients/cli/wrangler-config.ts";
import type { Target } from "./load.ts";

const SAMPLE_MS = 25;
/** It finds 50 MB to within about 2. */
const SAMPLED_BYTES = 2 ** 16;
const KEY = "a-key-for-this-benchmark-only";

/** Memory peaks while a write is on its way to D1, which locally takes no time. */
const withDelay = (ms: number): string => `import worker from "./index.js";
  const wait = () => new Promise((resolve) => setTimeout(resolve, ${ms}));
  const slow = (d1) => ({ prepare: (sql) => d1.prepare(sql), batch: (all) => wait().then(() => d1.batch(all)) });
  export default { fetch: (request, env, context) => worker.fetch(request, ${ms} ? { ...env, DB: slow(env.DB) } : env, context) };`;

export interface InspectedServer extends Target {
  /** Sends a command of the Chrome DevTools Protocol. */
  inspect<Result>(method: string, params?: object): Promise<Result>;
  stop(): Promise<void>;
}

export async function startInspectedServer(databaseDelayMs: number): Promise<InspectedServer> {
  const path = packageFile("dist/worker/index.js");
  const { compatibility_date, compatibility_flags } = readWranglerConfig();
  const miniflare = new Miniflare({
    cf: false,
    host: "127.0.0.1",
    inspectorPort: 0,
    name: "agentvitals",
    modulesRoot: dirname(path),
    modules: [
      { type: "ESModule", path: `${dirname(path)}/delayed.js`, contents: withDelay(databaseDelayMs) },
      { type: "ESModule", path },
    ],
    compatibilityDate: compatibility_date,
    compatibilityFlags: compatibility_flags,
    d1Databases: ["DB"],
    bindings: { AGENTVITALS_ADMIN_KEY: KEY },
  });
  await migrate(await miniflare.getD1Database("DB"));
  const address = `http://${(await miniflare.getInspectorURL()).host}/core:user:agentvitals`;
  const socket = (await fetch(address, { headers: { Upgrade: "websocket" } })).webSocket;
  if (!socket) throw new Error("The inspector did not answer.");
  const waiting: ((result: never) => void)[] = [];
  socket.addEventListener("message", ({ data }) => {
    const { id, result } = JSON.parse(String(data));
    waiting[id]?.(result as never);
  });
  socket.accept();
  return {
    url: (await miniflare.ready).origin,
    headers: { Authorization: `Bearer ${KEY}` },
    inspect: (method, params) =>
      new Promise((resolve) => socket.send(JSON.stringify({ id: waiting.push(resolve) - 1, method, params }))),
    stop: () => {
      socket.close();
      return miniflare.dispose();
    },
  };
}

interface ProfileNode {
  selfSize: number;
  children: ProfileNode[];
}

const bytesUnder = ({ selfSize, children }: ProfileNode): number => selfSize + sum(children, bytesUnder);

/**
 * The most that is live while `work` runs: the heap before it, what it has added that outlives a full collection, and the
 * buffers outside the heap. The heap's size would not do, since the Worker may run between a collection and the question.
 */
export async function peakLiveBytes({ inspect }: InspectedServer, work: () => Promise<unknown>): Promise<number> {
  // workerd never answers `collectGarbage`, but asking for a sampling profile collects too.
  const measure = () =>
    Promise.all([
      inspect<{ profile: { head: ProfileNode } }>("HeapProfiler.getSamplingProfile"),
      inspect<{ usedSize: number; backingStorageSize: number }>("Runtime.getHeapUsage"),
    ]);
  await inspect("HeapProfiler.startSampling", { samplingInterval: SAMPLED_BYTES });
  const [before, { usedSize }] = await measure();
  const base = usedSize - bytesUnder(before.profile.head);
  let [peak, isDone] = [0, false];
  const done = work().finally(() => {
    isDone = true;
  });
  while (!isDone) {
    const [{ profile }, { backingStorageSize }] = await measure();
    peak = Math.max(peak, base + bytesUnder(profile.head) + backingStorageSize);
    await sleep(SAMPLE_MS);
  }
  await done;
  return peak;
}
