// Reads surveyed files, each with the reader of its format.
import { basename, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";

import type { TranscriptHistory } from "../../agents/transcripts/history.ts";
import { Projects } from "../../agents/transcripts/projects.ts";
import { readTranscript } from "../../agents/transcripts/read-transcript.ts";
import { type RecordBatches, readStore } from "../../agents/transcripts/session-store.ts";
import { SOURCES, TRANSCRIPT_FORMATS } from "../../sources/all.ts";
import type { Progress } from "../progress.ts";
import { readTable } from "./csv/table.ts";
import { openEventReader } from "./events.ts";
import { readJsonRecords } from "./json-records.ts";
import { OptimizerFolders } from "./predecessors/optimizer-folders.ts";
import { type ImportContext, type ImportOptions, type Place, type RecordReader, Unreadable } from "./reader.ts";
import type { Origin, Sender } from "./sender.ts";
import type { ImportSummary } from "./summary.ts";
import { type SourceFile, transcriptFormat, unusable } from "./survey.ts";

/** Where what is read goes: to a server, or to `checkup`. */
export type Destination = Pick<Sender, "add" | "drain" | "flush">;

export interface ReadingJob {
  destination: Destination;
  options: ImportOptions;
  summary: ImportSummary;
  history: TranscriptHistory;
}

const STORES = SOURCES.flatMap(({ store }) => store ?? []);

/** Gives the Agent Optimizer folders that it met, whose settings and prompts are no events. */
export async function readFiles(files: SourceFile[], job: ReadingJob, progress?: Progress): Promise<OptimizerFolders> {
  await recallSessions(files, job);
  const reader = new FileReader(job.destination, job.options, job.summary, job.history);
  let done = 0;
  for (const file of files.toSorted(readingOrder)) {
    await reader.read(file, (bytes) => progress?.update(done + bytes, basename(file.path)));
    done += file.stats.size;
  }
  await job.destination.flush();
  return reader.optimizerFolders;
}

/** Sessions go before their forks and sub-agents, which replay them. Other files keep their order. */
export function readingOrder(a: SourceFile, b: SourceFile): number {
  const rank = ({ source, path }: SourceFile): number =>
    transcriptFormat(source) ? 1 + Number(transcriptFormat(source)?.isSubAgentFile?.(path) ?? false) : 0;
  const started = ({ source }: SourceFile): number => (source.kind === "json" ? source.started : 0);
  return (
    rank(a) - rank(b) || (rank(a) === 0 ? 0 : started(a) - started(b) || a.stats.birthtimeMs - b.stats.birthtimeMs)
  );
}

/** It takes all the files to tell their projects apart. */
export async function projectsOf(files: SourceFile[]): Promise<Projects> {
  const projects = new Projects();
  await projects.learn(
    files.flatMap(({ path, source }) =>
      source.kind === "json" && source.folder && transcriptFormat(source) ? { path, folder: source.folder } : [],
    ),
  );
  return projects;
}

/** A sub-agent that is imported without its session must still join that session's run, or its tokens count twice. */
async function recallSessions(files: SourceFile[], { options, history }: ReadingJob): Promise<void> {
  const sessions = new Set(files.flatMap(({ path, source }) => transcriptFormat(source)?.sessionFileOf?.(path) ?? []));
  for (const { path } of files) sessions.delete(resolve(path));
  for (const session of sessions) await readTranscript(TRANSCRIPT_FORMATS, session, options, history);
}

class FileReader {
  readonly optimizerFolders = new OptimizerFolders();
  private place: Place = {};

  constructor(
    private readonly destination: Destination,
    private readonly options: ImportOptions,
    private readonly summary: ImportSummary,
    private readonly history: TranscriptHistory,
  ) {}

  async read({ path, source, named }: SourceFile, onProgress: (bytes: number) => void): Promise<void> {
    const { options, history, optimizerFolders, destination } = this;
    const origin = (): Origin => ({ file: path, line: this.place.line, item: this.place.item });
    const context: ImportContext = {
      path,
      options,
      history,
      noteOptimizerAgent: (agent, settings) => optimizerFolders.noteAgent(path, agent, settings),
      emit: (event) => destination.add("events", event, origin()),
      forward: (signal, resource) => destination.add(signal, resource, origin()),
    };
    if (source.kind === "json") {
      const reader = await source.format.open(context);
      const records = readJsonRecords(path, source.layout, { ...options, onProgress, abridge: reader.abridge });
      await this.readRecords(path, records, reader);
      this.summary.countFile(source.format.name);
    } else if (source.kind === "table") {
      await this.readRecords(path, readTable(path, source.table, options, onProgress), openEventReader(context));
      this.summary.countFile("CSV");
    } else {
      try {
        let name: string | undefined;
        for await (const { store, records } of readStore(STORES, path)) {
          await this.readRecords(path, records, await store.open(context));
          name = store.name;
        }
        if (name) this.summary.countFile(name);
      } catch (error) {
        if (!(error instanceof Unreadable)) throw error;
        if (named) throw unusable(path, error.message);
        this.summary.note("skipped", path, {}, error.message);
      }
    }
  }

  private async readRecords(path: string, batches: RecordBatches, reader: RecordReader): Promise<void> {
    for await (const records of batches) {
      for (const record of records) {
        this.place = record;
        try {
          if ("fault" in record) this.summary.note("skipped", path, record, record.fault);
          else reader.read(record.value);
        } catch (error) {
          if (!(error instanceof Unreadable || error instanceof RangeError)) throw error;
          // Writing out a record that is nested thousands deep overflows the stack.
          const reason = error instanceof Unreadable ? error.message : "it is nested too deeply";
          this.summary.note("skipped", path, record, reason);
        }
      }
      await this.destination.drain();
      // Files are read on this thread, so requests and messages must be given their turn.
      await setImmediate();
    }
    await reader.end?.();
    await this.destination.drain();
  }
}
