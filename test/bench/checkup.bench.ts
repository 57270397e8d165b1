// `checkup` on real sessions. AGENTVITALS_TEST_SESSIONS names a folder with one folder of transcripts for each project.
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { median, sum } from "d3-array";
import { TranscriptHistory } from "../../clients/agents/transcripts/history.ts";
import { WorkReader } from "../../clients/cli/checkup/work-reader.ts";
import { projectsOf, readFiles } from "../../clients/cli/import/read-files.ts";
import { surveyFiles } from "../../clients/cli/import/survey.ts";
import { packageFile } from "../../clients/cli/package-files.ts";
import { findCallTrouble } from "../../schema/issues/find/calls.ts";
import { issueId } from "../../schema/issues/sightings.ts";
import type { Work } from "../../schema/issues/work.ts";

/** Of the errors in the later half of the runs, the share whose issue had shown in this many earlier sessions. */
function shareKnown(works: Work[], sessions: number): { errors: number; share: string } {
  const seenIn = new Map<string, Set<string | null>>();
  let [errors, known] = [0, 0];
  for (const [place, work] of works.sort((first, second) => first.time - second.time).entries()) {
    const ids = findCallTrouble(work)
      .filter(({ calls }) => calls !== 0)
      .map((trouble) => issueId(trouble, work));
    if (place >= works.length / 2) {
      errors += work.calls.filter(
        ({ outcome, error, inferred }) => error && !inferred && /failed$/.test(outcome ?? ""),
      ).length;
      known += ids.filter(
        (id) => [...(seenIn.get(id) ?? [])].filter((session) => session !== work.session).length >= sessions,
      ).length;
    }
    for (const id of ids) seenIn.set(id, (seenIn.get(id) ?? new Set<string | null>()).add(work.session));
  }
  return { errors, share: (known / errors).toFixed(2) };
}

function secondsOf(folder: string): number {
  const start = performance.now();
  execFileSync(process.execPath, [packageFile("bin/agentvitals.js"), "checkup", folder], { stdio: "ignore" });
  return (performance.now() - start) / 1_000;
}

export async function run(): Promise<void> {
  const sessions = process.env.AGENTVITALS_TEST_SESSIONS;
  if (!sessions) throw new Error("Set AGENTVITALS_TEST_SESSIONS to a folder of projects' transcripts.");

  const rows: object[] = [];
  for (const project of readdirSync(sessions)) {
    const folder = join(sessions, project);
    const seconds = median([1, 2, 3, 4, 5], () => secondsOf(folder)) ?? 0;
    const options = { timezone: "UTC", content: true, forRules: true, transcriptsOnly: true };
    const { files, summary } = await surveyFiles([folder], options);
    const works: Work[] = [];
    const destination = new WorkReader((_, work) => works.push(work));
    await readFiles(files, { destination, options, summary, history: new TranscriptHistory(await projectsOf(files)) });
    const megabytes = Math.round(sum(files, ({ stats }) => stats.size) / 1e6);
    const [once, twice] = [shareKnown(works, 1), shareKnown(works, 2)];
    rows.push({
      project,
      megabytes,
      seconds: seconds.toFixed(2),
      "later errors": once.errors,
      "seen before": once.share,
      "seen twice": twice.share,
    });
  }
  console.table(rows);
}
