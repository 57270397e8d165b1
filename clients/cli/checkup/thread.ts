// The second thread. It reads the families that it is sent, and posts what each held.
import { once } from "node:events";
import { type MessagePort, parentPort } from "node:worker_threads";
import { sum } from "d3-array";
import { TranscriptHistory } from "../../agents/transcripts/history.ts";
import { Projects } from "../../agents/transcripts/projects.ts";
import { TRANSCRIPT_FORMATS } from "../../sources/all.ts";
import { ImportSummary } from "../import/summary.ts";
import type { SourceFile } from "../import/survey.ts";
import type { RunDigest } from "./evidence-in-memory.ts";
import { openRunReader } from "./run-reader.ts";
import { stretchesFromEnd } from "./shares.ts";
import type { FamilyRead, Order } from "./two-threads.ts";

/** Notes the key of every run and response that is met, also of one that is a copy. */
class NotingHistory extends TranscriptHistory {
  readonly met: number[] = [];

  protected override keyOf(id: string): number {
    const key = super.keyOf(id);
    this.met.push(key);
    return key;
  }
}

function withReader(file: SourceFile): SourceFile {
  const { source } = file;
  if (source.kind !== "json") return file;
  const format = TRANSCRIPT_FORMATS.find(({ name }) => name === source.format.name) ?? source.format;
  return { ...file, source: { ...source, format } };
}

const port = parentPort as MessagePort;
const [{ families, taken, options, projects }] = (await once(port, "message")) as [Order];
const runs: RunDigest[] = [];
const history = new NotingHistory(new Projects(projects));
const read = openRunReader(options, history, (run) => runs.push(run));

const sizes = families.map((files) => sum(files, ({ stats }) => stats.size));
for (const family of stretchesFromEnd(sizes, taken)) {
  const summary = new ImportSummary();
  await read(families[family]?.map(withReader) ?? [], summary);
  const keys = Float64Array.from(history.met.splice(0));
  const { formats, problems } = summary;
  port.postMessage({ family, keys, runs: runs.splice(0), formats, problems } satisfies FamilyRead);
}
port.postMessage(null);
