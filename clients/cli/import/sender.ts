import { setTimeout as sleep } from "node:timers/promises";
import { LIMITS } from "../../../schema/wire/limits.ts";
import { type Api, ApiError, type RequestOptions } from "../api.ts";
import { CliError } from "../errors.ts";
import { postEventsJson } from "../post-events.ts";
import type { Place } from "./reader.ts";
import type { ImportSummary } from "./summary.ts";
import { asObject, asText } from "./values.ts";

export type Route = "events" | "traces" | "logs";

export interface Origin extends Place {
  file: string;
}

interface Batch {
  route: Route;
  items: string[];
  origins: Origin[];
  bytes: number;
}

// Well inside the server's limits, so that no request keeps its one database busy for long.
const BATCH_ITEMS = 2_000;
const BATCH_BYTES = 1024 * 1024;
/** Lets reading run ahead, so that the server is never left waiting. */
const QUEUED_BATCHES = 4;
const MAX_ITEM_BYTES = LIMITS.eventsBodyBytes - 64;
const RETRY_WAITS_MS = [250, 1_000, 4_000];
const PASSING_STATUSES = [502, 504];

function isUndated({ type, time }: { type?: unknown; time?: unknown }): boolean {
  return (type === "call" || type === "run") && (time ?? null) === null;
}

/** Packs items into requests and sends those in order, while the next ones are being read. */
export class Sender {
  private readonly full: Batch[] = [];
  private open: Batch | undefined;
  /** Oldest first. Each request starts when the one before it has been answered. */
  private readonly queued: Promise<void>[] = [];
  private reachedServer = false;

  constructor(
    private readonly api: Api | Promise<Api>,
    private readonly summary: ImportSummary,
    private readonly options: { content?: boolean; timeoutMs?: number } = {},
  ) {}

  add(route: Route, item: object, origin: Origin): void {
    const json = JSON.stringify(item);
    const bytes = Buffer.byteLength(json) + 1;
    if (bytes > MAX_ITEM_BYTES) {
      this.summary.note("rejected", origin.file, origin, "it is larger than a request may be (8 MB)");
      return;
    }
    if (route === "events" && isUndated(item)) this.summary.undated++;
    const { open } = this;
    if (open && (open.route !== route || open.items.length === BATCH_ITEMS || open.bytes + bytes > BATCH_BYTES)) {
      this.closeBatch();
    }
    this.open ??= { route, items: [], origins: [], bytes: 0 };
    this.open.items.push(json);
    this.open.origins.push(origin);
    this.open.bytes += bytes;
  }

  /** Waits until only a few requests are unanswered, which bounds the memory in use. */
  async drain(): Promise<void> {
    for (const batch of this.full.splice(0)) {
      const send = (): Promise<void> => this.send(batch);
      const request = this.queued.at(-1)?.then(send) ?? send();
      // A later drain or the flush throws it.
      request.catch(() => {});
      this.queued.push(request);
      if (this.queued.length > QUEUED_BATCHES) await this.queued.shift();
    }
  }

  async flush(): Promise<void> {
    this.closeBatch();
    await this.drain();
    await this.queued.at(-1);
  }

  private closeBatch(): void {
    if (this.open) this.full.push(this.open);
    this.open = undefined;
  }

  private async send(batch: Batch): Promise<void> {
    const { route, items, origins } = batch;
    try {
      await (route === "events" ? this.sendEvents(batch) : this.sendOtlp(batch));
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      const cause = asText(asObject(error.body).message) ?? error.message;
      const aboutItems = error.status === 413 || (error.status === 400 && route !== "events");
      if (!aboutItems) throw route === "events" ? error : new CliError(cause);
      const origin = origins[0] as Origin;
      if (items.length === 1) return this.summary.note("rejected", origin.file, origin, cause);
      // One bad item refuses the whole request. Halving finds it and saves the rest.
      const half = items.length >> 1;
      await this.send({ ...batch, items: items.slice(0, half), origins: origins.slice(0, half) });
      await this.send({ ...batch, items: items.slice(half), origins: origins.slice(half) });
    }
  }

  private async sendEvents({ items, origins }: Batch): Promise<void> {
    const { timeoutMs } = this.options;
    const api = await this.api;
    const result = await this.retrying(() =>
      postEventsJson(api, `[${items.join(",")}]`, timeoutMs ? AbortSignal.timeout(timeoutMs) : undefined),
    );
    this.summary.accepted += result.accepted;
    this.summary.duplicates += result.duplicates;
    for (const { index, message } of result.rejected) {
      const origin = origins[index] as Origin;
      this.summary.note("rejected", origin.file, origin, message);
    }
  }

  private async sendOtlp({ route, items, origins }: Batch): Promise<void> {
    const origin = origins[0] as Origin;
    const request: RequestOptions = {
      body: `{"${route === "traces" ? "resourceSpans" : "resourceLogs"}":[${items.join(",")}]}`,
      headers: { "content-type": "application/json", ...(this.options.content && { "agentvitals-content": "true" }) },
    };
    const api = await this.api;
    const response = await this.retrying(() => api.request("POST", `/v1/${route}`, request));
    for (const count of ["accepted", "duplicates", "ignored"] as const) {
      this.summary[count] += Number(response.headers.get(`agentvitals-${count}`));
    }
    const partial = asObject(asObject(await response.json()).partialSuccess);
    const rejected = Number(partial.rejectedSpans ?? partial.rejectedLogRecords ?? 0);
    if (rejected > 0) this.summary.note("rejected", origin.file, {}, String(partial.errorMessage), rejected);
  }

  /** `Api` waits out `Retry-After`. Everything sent here has an id, so a lost connection can be tried again too. */
  private async retrying<T>(send: () => Promise<T>): Promise<T> {
    for (let tries = 0; ; tries++) {
      try {
        const result = await send();
        this.reachedServer = true;
        return result;
      } catch (error) {
        const passing = error instanceof ApiError ? PASSING_STATUSES.includes(error.status) : this.reachedServer;
        const wait = RETRY_WAITS_MS[tries];
        if (!passing || wait === undefined) throw error;
        await sleep(wait);
      }
    }
  }
}
