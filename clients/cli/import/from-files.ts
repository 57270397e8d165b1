import { countOf } from "../../../schema/wording/format.ts";
import { SOURCES } from "../../sources/all.ts";
import { Api } from "../api.ts";
import { CliError } from "../errors.ts";
import { printNote } from "../output.ts";
import { scanFolders } from "../scan/scan-folders.ts";
import { languageModelVars } from "../server/model-variables.ts";
import { startThrowAway } from "../server/throw-away.ts";
import { isSkillFile } from "./files.ts";
import { importFiles, type Relay, requireImported } from "./import-paths.ts";
import type { SurveyedPlaces } from "./places.ts";
import type { ImportOptions } from "./reader.ts";
import { describeFiles, describeProblems, describeUndated } from "./summary.ts";

function nothingFound(): CliError {
  const homes = SOURCES.map((source) => source.home());
  return new CliError(`There are no transcripts or skills in ${homes.join(", ")}. Name their folders.`);
}

async function load(api: Promise<Api>, places: SurveyedPlaces, options: ImportOptions, relay?: Relay): Promise<void> {
  const imported = await importFiles(api, places, options, relay);
  const { skills, skipped } = await scanFolders(await api, places.skills, options);

  for (const line of describeProblems(imported.problems.filter(({ file }) => !isSkillFile(file)))) printNote(line);
  for (const line of describeUndated(imported)) printNote(line);
  for (const { file, cause } of skipped.filter(({ file }) => isSkillFile(file))) printNote(`skipped ${file}: ${cause}`);
  if (skills.length === 0) {
    if (places.found && imported.accepted === 0) throw nothingFound();
    requireImported(imported);
  }
  printNote(`Read ${describeFiles(imported)}${skills.length > 0 ? ` and ${countOf(skills.length, "skill")}` : ""}.`);
}

/** Runs `use` on a server that holds only these files and ends with it. */
export async function withServerOf<T>(
  places: SurveyedPlaces,
  options: ImportOptions & { model?: boolean },
  use: (api: Api) => Promise<T>,
  relay?: Relay,
): Promise<T> {
  const server = startThrowAway({ vars: options.model ? languageModelVars() : {} });
  const api = server.then(({ runtime, key }) => Api.forBulk({ url: runtime.url, key }));
  // The files are read while it starts. A failure is thrown where it is first awaited.
  api.catch(() => {});
  try {
    await load(api, places, options, relay);
    return await use(await api);
  } finally {
    await (await server).runtime.stop();
  }
}
