import { sum } from "d3-array";
import { LIMITS } from "../../../schema/wire/limits.ts";
import { Problem } from "../../base/http/problem.ts";
import type { CallerScope } from "../../base/scope.ts";
import { readRedactor } from "../../base/settings/redact.ts";
import { readSettings } from "../../base/settings/settings.ts";
import type { Upload } from "../bodies/budget.ts";
import { ByteStream, Malformed } from "../bodies/byte-stream.ts";
import { ingestEvents } from "../events/ingest.ts";
import type { StepRow } from "../events/rows.ts";
import { fieldMakerOf } from "../step-fields.ts";
import { mapAllLogs, mapAllSpans, withoutOwnReader } from "./agents/all.ts";
import type { Slice } from "./decoding.ts";
import type { Encoding, PartialSuccess, Signal } from "./encodings.ts";
import type { Envelope, Mapping } from "./mapping.ts";
import { countIgnored } from "./queries.ts";
import { spanSteps } from "./span-steps.ts";
import type { Span } from "./telemetry.ts";
import { writeLinks } from "./write-links.ts";

export interface Receipt {
  /** These two count events, as `POST /v1/events` does. */
  accepted: number;
  duplicates: number;
  /** These two count spans or log records. */
  ignored: number;
  partialSuccess?: PartialSuccess;
  coveredStandIns: number[];
}

export interface Delivery {
  signal: Signal;
  encoding: Encoding;
  contentOptIn: boolean;
  upload: Upload;
}

/** What a slice amounts to. */
interface Mapped {
  mapping: Mapping;
  steps?: StepRow[];
  unread: readonly string[];
}

/** One round trip to D1. It adds to the receipt. */
async function store(
  scope: CallerScope,
  signal: Signal,
  { mapping, steps, unread }: Mapped,
  receipt: Receipt,
): Promise<void> {
  const ignored = [...mapping.ignored].filter(([agent]) => (scope.caller.agent ?? agent) === agent);
  const alongside = [
    ...countIgnored(ignored, signal, scope.now, await readRedactor(scope)),
    ...writeLinks(scope, mapping.links),
  ];
  const result = await ingestEvents(scope, mapping.events, { alongside, steps });
  const rejected = new Map(mapping.invalid);
  for (const { index, message } of result.rejected) {
    const origin = mapping.origins[index];
    if (origin) rejected.set(origin, message);
  }
  receipt.coveredStandIns.push(...result.coveredStandIns);
  receipt.accepted += result.accepted;
  receipt.duplicates += result.duplicates;
  receipt.ignored += sum(mapping.ignored.values(), ({ count }) => count);
  for (const message of [...unread.map((cause) => `a span or record was left out: ${cause}`), ...rejected.values()]) {
    receipt.partialSuccess ??= { rejected: 0, message };
    receipt.partialSuccess.rejected++;
  }
}

/** Each slice is committed before the next is read. If a later one fails, the same request may be sent again. */
export async function receiveTelemetry(
  scope: CallerScope,
  { signal, encoding, contentOptIn, upload }: Delivery,
): Promise<Receipt> {
  const receipt: Receipt = { accepted: 0, duplicates: 0, ignored: 0, coveredStandIns: [] };
  const envelope: Envelope = { boundAgent: scope.caller.agent, contentOptIn };
  const chunks = upload.chunks(LIMITS.otlpBodyBytes);
  const body = new ByteStream(chunks);
  const keep = (mapped: Mapped): Promise<void> => store(scope, signal, mapped, receipt).then(() => upload.stored());
  const { store_steps, store_content } = await readSettings(scope);
  const rules = {
    ...envelope,
    now: scope.now,
    maker: fieldMakerOf(await readRedactor(scope)),
    storesContent: store_content,
  };
  const keepSpans = ({ batches, unread }: Slice<Span>): Promise<void> => {
    const mapping = mapAllSpans(batches, envelope);
    // An agent with a reader of its own sends hundreds of spans about its insides. Its steps are its calls and usage.
    const steps = store_steps ? spanSteps(withoutOwnReader(batches, envelope), mapping, rules) : [];
    return keep({ mapping, steps, unread });
  };
  try {
    await (signal === "traces"
      ? encoding.decodeSpans(body, keepSpans)
      : encoding.decodeLogs(body, ({ batches, unread }) => keep({ mapping: mapAllLogs(batches, envelope), unread })));
    return receipt;
  } catch (error) {
    throw error instanceof Malformed
      ? new Problem(400, `The body is not OTLP ${encoding.name}: ${error.message}.`)
      : error;
  } finally {
    await chunks.return();
  }
}
