import { countOf, formatCount, oneLine } from "../../../schema/wording/format.ts";
import type { Place } from "./reader.ts";

/** Records of one file that were left out for one cause. The place is that of the first. */
export interface Problem extends Place {
  file: string;
  kind: "rejected" | "skipped";
  cause: string;
  count: number;
}

const MAX_PROBLEMS = 1_000;
const MAX_PROBLEMS_SHOWN = 20;

export class ImportSummary {
  accepted = 0;
  duplicates = 0;
  rejected = 0;
  /** Lines and files that never became events. */
  skipped = 0;
  /** OTLP spans and log records that are no call, run or reward. */
  ignored = 0;
  /** Calls and runs that had no `time`. Those that were new got the import's. */
  undated = 0;
  /** New ones, from Agent Optimizer's folders. */
  prompt_versions = 0;
  /** How many files of each format were read. */
  readonly formats: Record<string, number> = {};
  readonly #problems = new Map<string, Problem>();

  get problems(): Problem[] {
    return [...this.#problems.values()];
  }

  countFile(format: string, count = 1): void {
    this.formats[format] = (this.formats[format] ?? 0) + count;
  }

  note(kind: Problem["kind"], file: string, { line, item }: Place, cause: string, count = 1): void {
    this[kind] += count;
    const key = `${file}\0${cause}`;
    const known = this.#problems.get(key);
    if (known) known.count += count;
    else if (this.#problems.size < MAX_PROBLEMS) this.#problems.set(key, { kind, file, line, item, cause, count });
  }

  toJSON(): object {
    return { ...this, problems: this.problems };
  }
}

function describeProblem({ kind, file, line, item, cause, count }: Problem): string {
  const place = line ? `:${line}` : item ? `, item ${item}` : "";
  return oneLine(`${kind} ${file}${place}: ${cause}${count > 1 ? ` (and ${count - 1} more like it)` : ""}`);
}

/** Lost events come before foreign files, of which a folder may hold many. */
export function describeProblems(problems: readonly Problem[]): string[] {
  const rank = ({ kind, line, item }: Problem): number => (kind === "rejected" ? 0 : (line ?? item) ? 1 : 2);
  const lines = problems.toSorted((a, b) => rank(a) - rank(b)).map(describeProblem);
  const hidden = lines.length - MAX_PROBLEMS_SHOWN;
  return hidden > 0
    ? [...lines.slice(0, MAX_PROBLEMS_SHOWN), `… and ${hidden} more, which import --json lists`]
    : lines;
}

export function describeFiles({ formats }: ImportSummary): string {
  const files = Object.entries(formats).map(([name, count]) => countOf(count, `${name} file`));
  return files.join(", ") || "no files";
}

export function describeUndated({ undated, accepted }: ImportSummary): string[] {
  if (undated === 0 || accepted === 0) return [];
  const events = undated === 1 ? "1 call or run has" : `${formatCount(undated)} calls or runs have`;
  return [`${events} no time. New ones get the time of this import, and so count as today's.`];
}

export function describeSummary(summary: ImportSummary): string {
  const { accepted, duplicates, rejected, skipped, ignored } = summary;
  const counts = `accepted ${accepted}, duplicates ${duplicates}, rejected ${rejected}, skipped ${skipped}`;
  return [
    ...describeProblems(summary.problems),
    `Read ${describeFiles(summary)}.`,
    ...describeUndated(summary),
    ...(ignored > 0 ? [`${ignored} spans or log records were no call, run or reward.`] : []),
    ...(summary.prompt_versions > 0 ? [`Added ${countOf(summary.prompt_versions, "prompt version")}.`] : []),
    counts,
  ].join("\n");
}
