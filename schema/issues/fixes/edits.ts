// The lines for reads and edits that go wrong. Each speaks of the way in which they do so in this project.
import type { IssueFacts } from "../../wire/issues.ts";
import { sessionsIn, votesFor } from "../agreement.ts";
import type { SampledRun } from "../evidence.ts";
import { typical } from "../recurring.ts";
import { line, listOf, tool } from "./line.ts";
import { commonFolder } from "./paths.ts";

function usualWay(sample: readonly SampledRun[]): string | undefined {
  const [first] = votesFor(sample, ({ why }) => why);
  return first && first.sessions >= Math.max(2, sessionsIn(sample) * 0.4) ? first.value : undefined;
}

/** Those of a tenth of the sessions. */
function usualFiles({ commonest, sessions: all }: IssueFacts): string | undefined {
  return listOf(
    commonest.filter(({ sessions }) => sessions >= all / 10),
    "file",
  );
}

export function readBeforeEdit(issue: IssueFacts, sample: readonly SampledRun[]): string | undefined {
  if (usualWay(sample) === "read_long_ago") {
    return line`${tool(issue)} forgets files that you read many calls or a message ago. In a change to many files, read each just before you edit it, not all at the start.`;
  }
  return line`Open a file with the read tool before the first ${tool(issue)} of it${line`, also ${usualFiles(issue)}` ?? ""}. Having seen it through a search, a shell command or a sub-agent does not count.`;
}

export function copyExactly(issue: IssueFacts, sample: readonly SampledRun[]): string | undefined {
  const way = usualWay(sample);
  if (way === "tabs") {
    return line`Files here are indented with tabs, which ${tool(issue)} must match exactly. Give it one or two lines to find, and start after the first one's indentation.`;
  }
  if (way === "own_edit")
    return line`Once you have changed a file, read that part again before the next ${tool(issue)} of it.`;
  if (/patch/.test(issue.subject ?? "")) {
    return line`One stale line fails a whole ${tool(issue)}. Print the lines just before you patch them${line`, above all in ${usualFiles(issue)}` ?? ""}, and send one small patch for each file.`;
  }
  return line`Read the lines that you are about to change in ${usualFiles(issue)} just before ${tool(issue)}, and copy them exactly.`;
}

export function readInParts(issue: IssueFacts, sample: readonly SampledRun[]): string | undefined {
  const files = listOf(typical(issue), "file") ?? line`those under ${commonFolder(issue, sample)}` ?? usualFiles(issue);
  return line`Some files are too large for one ${tool(issue)}, such as ${files}. Search for the part that you need, or give an offset and a limit.`;
}
