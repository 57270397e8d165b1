const LIFETIME_MS = 5_000;

const everyCache: { clear(): void }[] = [];

/** Saves a busy isolate a round trip to D1 on each request. Other isolates see a change within 5 s. */
export class BriefCache<Value> {
  #entries = new Map<string, { value: Value; loadedAt: number }>();

  constructor() {
    everyCache.push(this);
  }

  static clearAll(): void {
    for (const cache of everyCache) cache.clear();
  }

  /** An undefined value is not kept, so that wrong keys cannot fill the cache. */
  async get(key: string, now: number, load: () => Promise<Value>): Promise<Value> {
    const entries = this.#entries;
    const kept = entries.get(key);
    // A clock that is set back must not keep a revoked key alive.
    if (kept && Math.abs(now - kept.loadedAt) < LIFETIME_MS) return kept.value;
    const value = await load();
    if (value !== undefined) entries.set(key, { value, loadedAt: now });
    return value;
  }

  /** A load that is under way writes to the old map, so it cannot bring back what was cleared. */
  clear(): void {
    this.#entries = new Map();
  }
}
