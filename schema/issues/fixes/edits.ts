// The lines for reads and edits that go wrong. Each speaks of the way in which they do so in this project.
import type { IssueFacts } from "../../wire/issues.ts";
import { sessionsIn, sessionsWhere } from "../agreement.ts";
import type { SampledRun } from "../evidence.ts";
import type { Clue } from "../find/trouble.ts";
import { typical } from "../recurring.ts";
import { line, listOf, tool } from "./line.ts";
import { commonFolder } from "./paths.ts";

function isUsual(way: Clue["why"], sample: readonly SampledRun[]): boolean {
  return sessionsWhere(sample, ({ why }) => why === way) >= Math.max(2, sessionsIn(sample) / 3);
}

/** Those of a tenth of the sessions. */
function usualFiles({ commonest, sessions: all }: IssueFacts): string | undefined {
  return listOf(
    commonest.filter(({ sessions }) => sessions >= all / 10),
    "file",
  );
}

export function readBeforeEdit(issue: IssueFacts, sample: readonly SampledRun[]): string | undefined {
  if (isUsual("read_long_ago", sample)) {
    return line`${tool(issue)} forgets files that you read many calls or a message ago. In a change to many files, read each just before you edit it, not all at the start.`;
  }
  // A run does not show what its session read before it, but an agent that forgets within one forgets across them too.
  const forgets = sessionsWhere(sample, ({ why }) => why === "read_long_ago") >= sessionsIn(sample) / 10;
  return line`Open a file with the read tool before the first ${tool(issue)} of it${line`, also ${usualFiles(issue)}` ?? ""}. A search, a shell command or a sub-agent does not count.${forgets ? " After a new message from the user, read it again." : ""}`;
}

export function copyExactly(issue: IssueFacts, sample: readonly SampledRun[]): string | undefined {
  const habits = [
    isUsual("own_edit", sample) &&
      line`Once you have changed a file, read that part again before the next ${tool(issue)} of it.`,
    isUsual("tabs", sample) &&
      line`In a file that is indented with tabs, give ${tool(issue)} a line or two to find, starting after the indentation.`,
  ].filter(Boolean);
  if (habits.length > 0) return habits.join(" ");
  if (/patch/.test(issue.subject ?? "")) {
    return line`One stale line fails a whole ${tool(issue)}. Print the lines just before you patch them${line`, above all in ${usualFiles(issue)}` ?? ""}, and send one small patch for each file.`;
  }
  return line`Read the lines that you are about to change in ${usualFiles(issue)} just before ${tool(issue)}, and copy them exactly.`;
}

export function readInParts(issue: IssueFacts, sample: readonly SampledRun[]): string | undefined {
  const files = listOf(typical(issue), "file") ?? line`those under ${commonFolder(issue, sample)}` ?? usualFiles(issue);
  return line`Some files are too large for one ${tool(issue)}, such as ${files}. Search for the part that you need, or give an offset and a limit.`;
}
