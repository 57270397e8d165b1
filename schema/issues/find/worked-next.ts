// After a call went wrong, what did the agent do that worked?

import { changesNothing } from "../looks.ts";
import { type WorkCall, wentThrough } from "../work.ts";
import { programOf } from "./actions.ts";
import { NO_SUCH_TASK } from "./known-errors.ts";
import type { Clue } from "./trouble.ts";

/** By then the agent has mended the call or moved on. */
const CALLS_AHEAD = 8;
/** It takes an agent longer to find that the project was not set up. */
const CALLS_TO_REPAIR = 30;

/** Programs that do the same job. */
const RIVALS = [
  "bun just make mise npm pnpm task yarn",
  "bunx npx pnpx",
  "conda pdm pip pip3 pipenv poetry uv",
  "py python python3 uv",
  "docker podman",
  "gradle gradlew",
  "mvn mvnw",
  "terraform tofu",
].map((names) => names.split(" "));
const INSTALLS = new Set(["add", "ci", "i", "sync"]);
const RETIRED = /deprecated|no longer|not supported|has been removed/i;
const VERSION = /[\d.]+$/;

function formOf({ form, action }: WorkCall): string {
  return form ?? action ?? "";
}

/** The action, with its program as it is typed. */
function commandOf(call: WorkCall): string {
  return formOf(call).split(" ", call.action?.split(" ").length).join(" ");
}

function following(calls: readonly WorkCall[], index: number): WorkCall[] {
  const later = calls.slice(index + 1, index + 1 + CALLS_TO_REPAIR);
  // A failure may cancel many calls that were made beside it.
  return later.filter(({ outcome }) => outcome !== "cancelled").slice(0, CALLS_AHEAD);
}

/** The task is the same whichever of its rivals is asked, as in `npm run test` and `pnpm test`. */
function taskOf(words: readonly string[]): string {
  return words
    .slice(1)
    .filter((word) => word !== "run" && word !== "pip")
    .map((word) => (INSTALLS.has(word) ? "install" : word))
    .join(" ");
}

/** An agent that gives up goes on to other work, and what it runs then is no way out. */
function standsIn(other: WorkCall, failed: WorkCall): boolean {
  const [tried, words] = [failed.action?.split(" ") ?? [], other.action?.split(" ") ?? []];
  const [[program = ""], [otherProgram = ""]] = [tried, words];
  // After any other error, such as a merge conflict, the program's next subcommand is only the next step.
  if (program === otherProgram) return NO_SUCH_TASK.test(failed.error ?? "") || RETIRED.test(failed.error ?? "");
  // As in `uv run pytest` for `pytest`, and `docker compose up` for `docker-compose up`.
  if (` ${other.action} `.replaceAll("-", " ").includes(` ${failed.action?.replaceAll("-", " ")} `)) return true;
  const areRivals =
    program.replace(VERSION, "") === otherProgram.replace(VERSION, "") ||
    RIVALS.some((rivals) => rivals.includes(program) && rivals.includes(otherProgram));
  return areRivals && taskOf(tried) === taskOf(words);
}

export function commandThatWorked(calls: readonly WorkCall[], index: number): Clue["next"] {
  const failed = calls[index] as WorkCall;
  const tried = formOf(failed);
  const commands = following(calls, index).filter((call) => call.action !== null && wentThrough(call));
  const repeat = commands.findIndex((call) => formOf(call) === tried);
  if (repeat >= 0) {
    const repair = commands.slice(0, repeat).findLast((call) => !changesNothing(call));
    return repair && { how: "first", tried: commandOf(failed), worked: commandOf(repair) };
  }
  // As in `bun run test` after `wrapper bun`. Its tasks vary, so only the program is named.
  const [, wrapped] = failed.action?.split(" ") ?? [];
  if (NO_SUCH_TASK.test(failed.error ?? "") && commands.some((call) => programOf(call) === wrapped)) {
    return { how: "instead", tried: commandOf(failed), worked: wrapped as string };
  }
  const other =
    commands.find(({ action }) => action === failed.action) ??
    commands.find((call) => standsIn(call, failed) && !changesNothing(call));
  if (!other) return undefined;
  // Flags vary from one session to the next, so they are named only where nothing else differs.
  return commandOf(other) === commandOf(failed)
    ? { how: "instead", tried, worked: formOf(other) }
    : { how: "instead", tried: commandOf(failed), worked: commandOf(other) };
}

/** A command of this kind, such as a build, after which the failed one passed, or at least got past its error. */
export function repairThatWorked(calls: readonly WorkCall[], index: number, kind: RegExp): Clue["next"] {
  const failed = calls[index] as WorkCall;
  const later = calls.slice(index + 1, index + 1 + CALLS_TO_REPAIR);
  const past = later.findIndex(
    (call) => call.action === failed.action && wentThrough(call) && call.error !== failed.error,
  );
  const repair = later
    .slice(0, Math.max(0, past))
    .findLast((call) => call.outcome === "succeeded" && kind.test(call.action ?? ""));
  return repair && { how: "first", tried: commandOf(failed), worked: commandOf(repair) };
}

/** The name without its folder and its last ending, so that `ci.yml` and `.github/ci.yaml` are alike. */
export function stemOf(file: string): string {
  return file
    .slice(file.lastIndexOf("/") + 1)
    .replace(/(?<=.)\.\w+$/, "")
    .toLowerCase();
}

export function folderOf(file: string): string {
  return file.slice(0, Math.max(0, file.lastIndexOf("/")));
}

/** Such as `src/test` for `test`, where the run has opened a file in it. */
function folderNamed(calls: readonly WorkCall[], name: string): string | undefined {
  const file = calls.find((call) => call.file?.includes(`/${name}/`) && wentThrough(call))?.file;
  return file?.slice(0, file.indexOf(`/${name}/`) + name.length + 1);
}

/** The same command was run next outside the sandbox, and got past its error. */
export function workedOutside(calls: readonly WorkCall[], index: number): boolean {
  const { action, error, unsandboxed } = calls[index] as WorkCall;
  const again = following(calls, index).find((call) => call.action === action);
  return action !== null && !unsandboxed && again?.unsandboxed === true && wentThrough(again) && again.error !== error;
}

/** A file or a folder of the same name, or else the file that the agent opened next in the same folder. */
export function fileThatWorked(calls: readonly WorkCall[], index: number, tried: string): string | undefined {
  const files = following(calls, index).flatMap((call) => (call.file && wentThrough(call) ? call.file : []));
  const worked =
    files.find((file) => stemOf(file) === stemOf(tried)) ??
    folderNamed(calls, tried) ??
    files.find((file) => folderOf(tried) !== "" && folderOf(file) === folderOf(tried));
  return worked === tried ? undefined : worked;
}
