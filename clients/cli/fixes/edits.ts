// When a project's instruction files were edited: by git, or where git does not know, by the file's own date.

import { statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isInside } from "../files.ts";
import { git } from "../git.ts";
import { type InstructionFile, shownPath, toBytes } from "./instruction-files.ts";
import type { Line } from "./lines.ts";

export interface Edit {
  path: string;
  time: number;
  /** Those added and those removed, where they are known. */
  lines: string[];
}

const MOST_COMMITS = 100;
const PLAIN_LOG = [
  "--no-ext-diff",
  "--no-textconv",
  "--no-show-signature",
  "--no-color",
  "--no-renames",
  "--no-prefix",
];

function editsInLog(root: string, log: string): Edit[] {
  return log.split("\0").flatMap((commit) => {
    const [seconds = "", ...patches] = commit.split(/^diff --git .*$/m);
    return patches.flatMap((patch) => {
      const name = /^\+\+\+ (.+?)\t?$/m.exec(patch)?.[1];
      const lines = toBytes(patch.slice(patch.indexOf("\n@@"))).match(/(?<=\n[+-]).*/g) ?? [];
      return name ? { path: join(root, name), time: Number(seconds) * 1_000, lines } : [];
    });
  });
}

/** Newest first. */
export async function editsOf(root: string, files: readonly InstructionFile[], since: number): Promise<Edit[]> {
  const names = files.filter(({ path }) => isInside(root, path)).map(({ path }) => shownPath(root, path));
  const ask = async (...args: string[]): Promise<string | undefined> =>
    names.length === 0
      ? undefined
      : git(root, "--literal-pathspecs", "-c", "core.quotePath=false", ...args, "--", ...names);
  const [log, uncommitted] = await Promise.all([
    ask("log", ...PLAIN_LOG, "--relative", "-U0", `-${MOST_COMMITS}`, "--format=%x00%at"),
    ask("ls-files", "-z", "--modified", "--others"),
  ]);
  const isCommitted = (path: string): boolean =>
    isInside(root, path) && uncommitted?.split("\0").includes(shownPath(root, path)) === false;
  const others = files
    .filter(({ path }) => !isCommitted(path))
    .map(({ path }) => ({ path, time: statSync(path).mtimeMs, lines: [] }));
  return [...editsInLog(root, log ?? ""), ...others]
    .filter(({ time }) => time >= since)
    .sort((first, second) => second.time - first.time);
}

/** Undefined for a line that is not committed. */
export async function committedAt({ path, number }: Line): Promise<number | undefined> {
  const range = `-L${number},${number}`;
  const blame = await git(dirname(path), "blame", "--porcelain", "--no-textconv", "-w", range, "--", basename(path));
  const seconds = blame && !/^0{40}/.test(blame) && /^author-time (\d+)$/m.exec(blame)?.[1];
  return seconds ? Number(seconds) * 1_000 : undefined;
}
