// The line for files and folders that do not exist.
import type { IssueFacts } from "../../wire/issues.ts";
import { votesFor } from "../agreement.ts";
import { checked } from "../checked.ts";
import type { SampledRun } from "../evidence.ts";
import { folderOf, stemOf } from "../find/worked-next.ts";
import { line, listOf, MOST_NAMED } from "./line.ts";

const INSTRUCTION_FILE = /^(?:CLAUDE|AGENTS|GEMINI)\.md$/;
/** A folder at the top holds too much of a project to say anything. */
const FOLDER_DEPTHS = [4, 3, 2];

/** The deepest folder that holds the files of a third of the sessions. */
export function commonFolder({ sessions }: IssueFacts, sample: readonly SampledRun[]): string | undefined {
  const commonestAt = (depth: number): string | undefined => {
    const [best] = votesFor(sample, ({ name = "" }) => {
      const folders = folderOf(name).split("/");
      return folders.length >= depth ? checked("file", folders.slice(0, depth).join("/")) : undefined;
    });
    return best && best.sessions >= Math.max(3, sessions / 3) ? best.value : undefined;
  };
  return FOLDER_DEPTHS.map(commonestAt).find(Boolean);
}

export function missingPaths(issue: IssueFacts, sample: readonly SampledRun[]): string | undefined {
  const pairs = votesFor(sample, ({ next }) => next).filter(({ sessions }) => sessions >= 2);
  const standInFor = ({ name, sessions }: IssueFacts["commonest"][number]): string | undefined => {
    const { value, sessions: agreeing = 0 } = pairs.find(({ value }) => value.tried === name) ?? {};
    const file = checked("file", value?.worked);
    if (stemOf(value?.worked ?? "") === stemOf(name)) return line`it is ${file}`;
    // Another file of the folder may be only the next one that the agent needed.
    return agreeing >= sessions / 2 ? line`see ${file}` : undefined;
  };
  // Beside a common one, a rare one is as likely to have moved since.
  const common = issue.commonest.filter(({ sessions }) => sessions >= (issue.commonest[0]?.sessions ?? 0) / 5);
  const renamed = common.flatMap((path) => line`There is no ${checked("file", path.name)}; ${standInFor(path)}.` ?? []);
  // A file may be missing only on some branches, and one that two sessions missed may be one that they were to write.
  const others = common.filter((path) => path.sessions >= 3 && !standInFor(path) && !INSTRUCTION_FILE.test(path.name));
  const doubt = line`Do not take ${listOf(others, "file", "or")} to exist; look first.`;
  const named = [...renamed.slice(0, MOST_NAMED), ...(doubt ? [doubt] : [])].join(" ");
  return named || line`Names under ${commonFolder(issue, sample)} are often guessed wrong. List the folder first.`;
}
