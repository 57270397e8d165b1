// Reads transcripts into digests of runs. Each of the two threads has one.
import type { TranscriptHistory } from "../../agents/transcripts/history.ts";
import { readFiles } from "../import/read-files.ts";
import type { ImportOptions } from "../import/reader.ts";
import type { ImportSummary } from "../import/summary.ts";
import type { SourceFile } from "../import/survey.ts";
import { digestRun, type RunDigest } from "./evidence-in-memory.ts";
import { WorkReader } from "./work-reader.ts";

/** What earlier calls have read is not taken again. */
export type ReadRuns = (files: SourceFile[], summary: ImportSummary) => Promise<unknown>;

export function openRunReader(
  options: ImportOptions,
  history: TranscriptHistory,
  take: (run: RunDigest) => void,
): ReadRuns {
  const destination = new WorkReader((id, work) => take(digestRun(id, work)));
  return (files, summary) => readFiles(files, { destination, options, summary, history });
}
