import { startFolderIn } from "../../agents/transcripts/projects.ts";
import { SQLITE_SIGNATURE } from "../../agents/transcripts/session-store.ts";
import { SOURCES, TRANSCRIPT_FORMATS } from "../../sources/all.ts";
import { errorMessage } from "../errors.ts";
import { findTable, isTableName, type Table } from "./csv/table.ts";
import { eventsFormat } from "./events.ts";
import { type FoundFile, isSkillFile } from "./files.ts";
import { type JsonLayout, jsonLayout, readJsonRecords } from "./json-records.ts";
import { otlpFormat } from "./otlp.ts";
import { optimizerConfigFormat } from "./predecessors/optimizer-folders.ts";
import { rewardsFormat, trajectoriesFormat } from "./predecessors/optimizer-runs.ts";
import { isDerived, skillTrackerFormat } from "./predecessors/skill-tracker.ts";
import type { ImportOptions, JsonFormat } from "./reader.ts";
import { readHead, signatureOf, UNDECODABLE, WRONG_ENCODING } from "./text.ts";
import { asTime } from "./values.ts";

export type FileKind =
  | { kind: "json"; format: JsonFormat; layout: JsonLayout; started: number; folder?: string }
  | { kind: "table"; table: Table }
  | { kind: "store" }
  | { kind: "foreign"; cause: string };

export const KNOWN_FORMATS =
  `agentvitals events (JSON or NDJSON), the sessions of ${SOURCES.map(({ title }) => title).join(", ")}, ` +
  "OTLP JSON, Skill Tracker and Agent Optimizer folders, and CSV with the columns skill, or run_id and value";

const JSON_FORMATS: JsonFormat[] = [
  eventsFormat,
  ...TRANSCRIPT_FORMATS,
  otlpFormat,
  skillTrackerFormat,
  rewardsFormat,
  trajectoriesFormat,
  optimizerConfigFormat,
];

/** A transcript may begin with many lines of a type that a newer release added. */
const RECORDS_TO_TRY = 200;
export const EMPTY: FileKind = { kind: "foreign", cause: "it is empty" };
const UNKNOWN: FileKind = { kind: "foreign", cause: "it is of no known format" };

/** Tells a file's format from its content. */
export async function recognise({ path, named }: Omit<FoundFile, "stats">, options: ImportOptions): Promise<FileKind> {
  if (isSkillFile(path)) return { kind: "foreign", cause: 'it is a skill, which "agentvitals scan" registers' };
  try {
    if (signatureOf(path, SQLITE_SIGNATURE)) return { kind: "store" };
    const head = await readHead(path, options);
    if (/^\s*(?:\[\s*\]\s*)?$/.test(head)) return EMPTY;
    if (head.startsWith("PK\u0003\u0004"))
      return { kind: "foreign", cause: "it is a workbook or archive; save it as CSV or unpack it" };
    const layout = jsonLayout(head);
    // A Markdown page or a script may quote an event.
    if (layout && !/\.md$/i.test(path) && !isScript(path, head)) {
      const kind = await recogniseJson(path, layout, options);
      if (kind.kind !== "json") return kind;
      // A transcript often starts with records that have no time.
      const started = kind.started || (asTime(/"timestamp": ?"([^"]+)"/.exec(head)?.[1]) ?? 0);
      return { ...kind, started, folder: startFolderIn(head) };
    }
    // Notes and logs have lines that look like a header.
    const table = named || isTableName(path) ? findTable(head, path) : undefined;
    if (table) return { kind: "table", table };
    return isTableName(path) && head.includes(UNDECODABLE) ? { kind: "foreign", cause: WRONG_ENCODING } : UNKNOWN;
  } catch (error) {
    return { kind: "foreign", cause: `it cannot be read (${errorMessage(error)})` };
  }
}

function isScript(path: string, head: string): boolean {
  return (
    head.startsWith("#!") ||
    /\.(?:bash|[cm]?[jt]sx?|go|html?|mdx|php|pl|ps1|py|r[bs]|rst|sh|toml|ya?ml|zsh)$/i.test(path)
  );
}

async function recogniseJson(path: string, layout: JsonLayout, options: ImportOptions): Promise<FileKind> {
  let tried = 0;
  let firstFault: string | undefined;
  for await (const records of readJsonRecords(path, layout, options)) {
    for (const record of records) {
      if (++tried > RECORDS_TO_TRY) return UNKNOWN;
      if ("fault" in record) {
        if (tried === 1) firstFault = record.fault;
        continue;
      }
      if (isDerived(record.value)) return { kind: "foreign", cause: "it holds results, which are worked out anew" };
      const format = JSON_FORMATS.find(({ recognises }) => recognises(record.value));
      if (!format) continue;
      const stated = TRANSCRIPT_FORMATS.find((known) => known === format)?.startOf?.(record.value);
      return { kind: "json", format, layout, started: stated ?? asTime(record.value.timestamp) ?? 0 };
    }
  }
  return firstFault && tried === 1 ? { kind: "foreign", cause: firstFault } : UNKNOWN;
}
