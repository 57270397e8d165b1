// Where a hook that fails or is slow is set. Only Claude Code's transcripts tell of hooks.
import { join } from "node:path";
import { redactText } from "../../../schema/redaction/redactor.ts";
import type { Issue } from "../../../schema/wire/issues.ts";
import { claudeCode } from "../../sources/claude-code/source.ts";
import { readInstructions } from "./instruction-files.ts";
import { type Line, linesOf } from "./lines.ts";

const MISSING_PROGRAM = /([^\s:]+): (?:command not found|not found|No such file)/;
/** One program may be the hook of every event. */
const MOST_SHOWN = 3;

export function findHookLines(root: string, { cause, action, error }: Issue): Line[] {
  const command = action ?? MISSING_PROGRAM.exec(error ?? "")?.[1];
  if ((cause !== "failing_hook" && cause !== "slow_hook") || !command) return [];
  const settings = [
    join(root, ".claude", "settings.json"),
    join(root, ".claude", "settings.local.json"),
    join(claudeCode.home(), "settings.json"),
  ];
  return (
    [...new Set(settings)]
      .flatMap((path) => readInstructions(path) ?? [])
      .flatMap(linesOf)
      // A file that is all on one line would be shown whole, with its keys.
      .filter(({ bytes }) => /^\s*"command":/.test(bytes) && command.split(" ").every((word) => bytes.includes(word)))
      .slice(0, MOST_SHOWN)
      .map((line) => ({ ...line, bytes: redactText(line.bytes) }))
  );
}
