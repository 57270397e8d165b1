import { sum } from "d3-array";
import { TranscriptHistory } from "../../agents/transcripts/history.ts";
import type { Api } from "../api.ts";
import { CliError } from "../errors.ts";
import { withProgress } from "../progress.ts";
import { optimizeLess } from "./optimize-less.ts";
import { type Destination, projectsOf, readFiles } from "./read-files.ts";
import type { ImportOptions } from "./reader.ts";
import { KNOWN_FORMATS } from "./recognise.ts";
import { Sender } from "./sender.ts";
import type { ImportSummary } from "./summary.ts";
import { type Survey, surveyFiles } from "./survey.ts";

/** Sends everything that can be read in these files and folders. Sending it again changes nothing. */
export async function importPaths(api: Api, paths: string[], options: ImportOptions): Promise<ImportSummary> {
  return importFiles(api, await surveyFiles(paths, options), options);
}

/** Stands between the files and the server. */
export type Relay = (server: Destination) => Destination;

/** A server that is still starting is waited for only once there is enough to send. */
export async function importFiles(
  api: Api | Promise<Api>,
  { files, readable, summary }: Survey,
  options: ImportOptions,
  relay: Relay = (server) => server,
): Promise<ImportSummary> {
  optimizeLess();
  const history = new TranscriptHistory(await projectsOf(readable));
  const job = { destination: relay(new Sender(api, summary, options)), options, summary, history };
  const optimizerFolders = await withProgress(
    "Importing",
    (progress) => readFiles(readable, job, progress),
    sum(readable, ({ stats }) => stats.size),
  );
  for (const { path, source } of files) {
    if (source.kind !== "foreign" || /\.sqlite-(?:wal|shm)$/.test(path)) continue;
    if (optimizerFolders.claimPrompt(path)) summary.countFile("Agent Optimizer");
    else summary.note("skipped", path, {}, source.cause);
  }
  await optimizerFolders.send(await api, summary, options);
  return summary;
}

/** Throws unless something reached the server, or the files are sound and hold nothing to send. */
export function requireImported({ formats, accepted, duplicates, rejected, problems }: ImportSummary): void {
  if (Object.keys(formats).length === 0) {
    throw new CliError(`No file is of a known format. The known formats are ${KNOWN_FORMATS}.`);
  }
  if (accepted + duplicates === 0 && (rejected > 0 || problems.some(({ line, item }) => line ?? item))) {
    throw new CliError("Nothing could be imported.");
  }
}
