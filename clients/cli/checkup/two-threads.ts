// Reads transcripts on two threads, with the result that one would give.
import { on } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { sum } from "d3-array";
import { TranscriptHistory } from "../../agents/transcripts/history.ts";
import type { Project } from "../../agents/transcripts/projects.ts";
import type { FoundFile } from "../import/files.ts";
import { optimizeLess } from "../import/optimize-less.ts";
import { projectsOf } from "../import/read-files.ts";
import type { ImportOptions } from "../import/reader.ts";
import type { Problem } from "../import/summary.ts";
import type { SourceFile, Survey } from "../import/survey.ts";
import { packageFile } from "../package-files.ts";
import { withProgress } from "../progress.ts";
import type { RunDigest } from "./evidence-in-memory.ts";
import { familiesOf } from "./families.ts";
import { openRunReader } from "./run-reader.ts";
import { misread } from "./shares.ts";

/** Less is read before a thread has warmed up. */
const LEAST_BYTES = 32 * 1024 * 1024;

export interface Order {
  options: ImportOptions;
  /** By folder. */
  projects: Map<string, Project>;
  families: SourceFile[][];
  /** Shared by both threads: 1 for each family that one of them has taken. */
  taken: Uint8Array;
}

export interface FamilyRead {
  family: number;
  keys: Float64Array;
  runs: RunDigest[];
  formats: Record<string, number>;
  problems: Problem[];
}

/** A format holds functions, which cannot go to another thread. Its name can. */
function withoutReader({ source, ...file }: SourceFile): object {
  return { ...file, source: source.kind === "json" ? { ...source, format: { name: source.format.name } } : source };
}

/** It takes a while to load, so it is started early. One that is never given work ends with the process. */
export function secondThreadFor(files: readonly FoundFile[]): Worker | undefined {
  if (sum(files, ({ stats }) => stats.size) < LEAST_BYTES || availableParallelism() < 2) return undefined;
  const thread = new Worker(packageFile("dist/cli/checkup/thread.js"));
  thread.unref();
  return thread;
}

async function readOnThread(thread: Worker, order: Order): Promise<FamilyRead[]> {
  thread.ref();
  thread.postMessage({ ...order, families: order.families.map((files) => files.map(withoutReader)) });
  const read: FamilyRead[] = [];
  for await (const [family] of on(thread, "message")) {
    if (family === null) break;
    read.push(family);
  }
  return read;
}

export async function readRuns(
  { readable: files, summary }: Pick<Survey, "readable" | "summary">,
  options: ImportOptions,
  take: (run: RunDigest) => void,
  thread?: Worker,
): Promise<void> {
  optimizeLess();
  const projects = await projectsOf(files);
  const families = familiesOf(files);
  const taken = new Uint8Array(new SharedArrayBuffer(families.length));
  const elsewhere = thread
    ? readOnThread(thread, { options, projects: projects.known, families, taken })
    : Promise.resolve([]);
  // It is awaited below, once this thread's share is read.
  elsewhere.catch(() => {});

  const history = new TranscriptHistory(projects);
  const read = openRunReader(options, history, take);
  const readFamily = (family: number): Promise<unknown> => read(families[family] ?? [], summary);
  await withProgress(
    "Reading",
    async (progress) => {
      for (let family = 0; family < families.length && Atomics.exchange(taken, family, 1) === 0; family++) {
        await readFamily(family);
        progress.update(sum(taken));
      }
    },
    families.length,
  );

  const others = await elsewhere;
  const again = misread(others, (key) => history.has(key));
  for (const other of others.sort((first, second) => first.family - second.family)) {
    if (again.has(other.family)) {
      await readFamily(other.family);
      continue;
    }
    other.runs.forEach(take);
    for (const [format, count] of Object.entries(other.formats)) summary.countFile(format, count);
    for (const problem of other.problems)
      summary.note(problem.kind, problem.file, problem, problem.cause, problem.count);
  }
}
