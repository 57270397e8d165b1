// Reads and edits that went wrong, and what led to them.
import { HOME_FOLDER } from "../../plain/home-folder.ts";
import { isLook } from "../looks.ts";
import { type WorkCall, wentThrough } from "../work.ts";
import { isEdit, isFileRead } from "./actions.ts";
import type { Clue, Trouble } from "./trouble.ts";
import { fileThatWorked } from "./worked-next.ts";

const HOME = new RegExp(String.raw`^${HOME_FOLDER}(?=\/\.)`);
const IN_A_SKILL = /(?:^|\/)\.[a-z]+\/skills\/([\w.-]+)\/./;
/** An agent is meant to see whether it has notes. */
const NOTES = /(?:^|\/)MEMORY\.md$/;
const PATCHED_FILE = /expected lines in (\S+?):?(?: |$)/;

/** The same for everyone who works on the project. */
function fromHome(path: string): string {
  return path.replace(HOME, "~");
}

/** `said` is the path in the error. A command line may name several, and only the error says which is missing. */
export function missingPath(calls: readonly WorkCall[], index: number, said: string | undefined): Trouble | undefined {
  const call = calls[index] as WorkCall;
  // A script that runs and misses a file is not itself missing.
  const file = said || call.action === null || isLook(call) ? call.file : undefined;
  const path = said && !file?.endsWith(said) && !said.endsWith(file ?? "\0") ? said : file;
  if (!path) return { cause: "missing_path", clue: {} };
  if (NOTES.test(path)) return undefined;
  const [name, worked] = [fromHome(path), fileThatWorked(calls, index, path)];
  const clue: Clue = { name, next: worked ? { how: "instead", tried: name, worked: fromHome(worked) } : undefined };
  // A skill names its own files from its folder, and an agent looks for them from the project's.
  const skill = IN_A_SKILL.exec(worked?.endsWith(`/${path}`) ? worked : path)?.[1];
  return skill
    ? { cause: "missing_skill_file", key: skill, clue: { ...clue, subject: skill, action: undefined } }
    : { cause: "missing_path", clue };
}

function lastUseOf(calls: readonly WorkCall[], index: number): WorkCall | undefined {
  const { file } = calls[index] as WorkCall;
  return calls.findLast((earlier, place) => place < index && file && earlier.file === file && wentThrough(earlier));
}

export function unreadEdit(calls: readonly WorkCall[], index: number): Trouble {
  const last = lastUseOf(calls, index);
  const why = last?.action === null && (isFileRead(last) || isEdit(last)) ? "read_long_ago" : undefined;
  return { cause: "unread_edit", clue: { name: calls[index]?.file, why } };
}

export function missedEdit(calls: readonly WorkCall[], index: number): Trouble {
  const { file, error, tabs } = calls[index] as WorkCall;
  // A patch may change several files, and the call names only the first.
  const missed = PATCHED_FILE.exec(error ?? "")?.[1];
  if (missed && !missed.endsWith(file ?? "")) return { cause: "missed_edit", clue: {} };
  const last = lastUseOf(calls, index);
  return {
    cause: "missed_edit",
    clue: { name: file, why: last && isEdit(last) ? "own_edit" : tabs && "tabs" },
  };
}

export function staleEdit(calls: readonly WorkCall[], index: number): Trouble {
  const rewriter = calls.slice(0, index).findLast((earlier) => earlier.action !== null && !isLook(earlier));
  return { cause: "stale_edit", clue: { name: rewriter?.action ?? undefined } };
}
