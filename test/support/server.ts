import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type RuntimeOptions, startRuntime } from "../../clients/cli/server/runtime.ts";
import { BriefCache } from "../../functions/base/storage/brief-cache.ts";
import { openDatabase } from "../../functions/base/storage/database.ts";

export type TestServer = Awaited<ReturnType<typeof startServer>>;

export const ADMIN_KEY = "admin-key-of-the-tests";

/** The built Worker in workerd, on an empty on-disk database. No cron trigger fires by itself. */
export async function startServer(options: Partial<RuntimeOptions> = {}) {
  const dataDir = options.dataDir ?? mkdtempSync(join(tmpdir(), "agentvitals-test-"));
  const runtime = await startRuntime({ adminKey: ADMIN_KEY, ...options, dataDir });
  const d1 = await runtime.database();

  /** The raw response. Text and bytes are sent as they are, anything else as JSON. A null key sends none. */
  function request(method: string, path: string, body?: unknown, key: string | null = ADMIN_KEY, headers = {}) {
    const isRaw = body === undefined || typeof body === "string" || body instanceof Uint8Array;
    return fetch(runtime.url + path, {
      method,
      headers: { ...(key && { Authorization: `Bearer ${key}` }), ...headers },
      body: (isRaw ? body : JSON.stringify(body)) as RequestInit["body"],
      redirect: "manual",
    });
  }

  /** The JSON of an answer that must be a success. */
  async function json(method: string, path: string, body?: unknown, key?: string) {
    const response = await request(method, path, body, key);
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path} gave ${response.status}: ${text}`);
    return text === "" ? null : JSON.parse(text);
  }

  return {
    url: runtime.url,
    key: ADMIN_KEY,
    dataDir,
    request,
    json,
    get: (path: string, key?: string) => json("GET", path, undefined, key),
    post: (path: string, body: unknown = {}, key?: string) => json("POST", path, body, key),
    /** Posts events, none of which may be rejected. */
    async send(events: readonly unknown[], key?: string) {
      const total = { accepted: 0, duplicates: 0 };
      for (let start = 0; start < events.length; start += 5_000) {
        const result = await json("POST", "/v1/events", events.slice(start, start + 5_000), key);
        if (result.rejected.length > 0) throw new Error(`Rejected: ${JSON.stringify(result.rejected.slice(0, 3))}`);
        total.accepted += result.accepted;
        total.duplicates += result.duplicates;
      }
      return total;
    },
    makeKey: async (role: string, agent?: string): Promise<string> =>
      (await json("POST", "/v1/keys", { role, agent })).key,
    trigger: runtime.trigger,
    bucket: runtime.bucket,
    d1,
    /** For calling the Worker's functions from a test, with a clock of its choice: `{ db: server.db, now }`. */
    get db() {
      // The test's own process may have cached another server's settings, and hears of no change to this one's.
      BriefCache.clearAll();
      // New each time, as in an invocation, whose allowance runs from when it opens the database.
      return openDatabase(d1 as never);
    },
    async stop() {
      await runtime.stop();
      if (!options.dataDir) rmSync(dataDir, { recursive: true, force: true });
    },
  };
}
