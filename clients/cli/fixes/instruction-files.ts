// The files that tell an agent what to do in one project.

import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { SOURCES } from "../../sources/all.ts";
import { isInside } from "../files.ts";

export interface InstructionFile {
  /** With links followed, so that two names of one file are one. */
  path: string;
  /** One character for each byte, so that whatever is not changed is written back as it was. */
  bytes: string;
  /** Whose SKILL.md it is. */
  skill?: string;
}

const NAMES = ["CLAUDE.md", join(".claude", "CLAUDE.md"), "AGENTS.md", "GEMINI.md"];
const IMPORT = /(?<=^|\s)@([\w./-]+\.md)\b/g;
const LARGEST_BYTES = 1_000_000;

export function toBytes(text: string): string {
  return Buffer.from(text).toString("latin1");
}

export function toText(bytes: string): string {
  return Buffer.from(bytes, "latin1").toString();
}

export function shownPath(root: string, path: string): string {
  if (isInside(root, path)) return relative(root, path).replaceAll(sep, "/");
  return isInside(homedir(), path) ? join("~", relative(homedir(), path)) : path;
}

/** Undefined if it is absent, unreadable, very large, or not text of single bytes, as UTF-16 is not. */
export function readInstructions(path: string): InstructionFile | undefined {
  try {
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > LARGEST_BYTES) return undefined;
    const bytes = readFileSync(path, "latin1");
    return bytes.includes("\0") ? undefined : { path: realpathSync(path), bytes };
  } catch {
    return undefined;
  }
}

/** The file first, then those of the project that it brings in with `@`, at any depth. */
export function withImports(root: string, first: InstructionFile): InstructionFile[] {
  const files = [first];
  for (const { path, bytes } of files) {
    for (const [, name = ""] of bytes.matchAll(IMPORT)) {
      const file = readInstructions(resolve(dirname(path), name));
      if (file && isInside(root, file.path) && !files.some((known) => known.path === file.path)) files.push(file);
    }
  }
  return files;
}

export function holdsOnlyImports({ bytes }: InstructionFile): boolean {
  return bytes.trim() !== "" && toText(bytes).replace(IMPORT, "").trim() === "";
}

/** The project's own skills, and of the user's those that are `named`. A plugin's are replaced by its next update. */
function skillFiles(root: string, named: readonly string[]): InstructionFile[] {
  const folders = new Set([...SOURCES.flatMap((source) => source.skillFolders()), "skills"]);
  return [...folders]
    .sort((first, second) => Number(isAbsolute(first)) - Number(isAbsolute(second)))
    .flatMap((folder) => {
      const path = resolve(root, folder);
      if (!existsSync(path) || !statSync(path).isDirectory()) return [];
      return readdirSync(path).flatMap((skill) => {
        const file = (!isAbsolute(folder) || named.includes(skill)) && readInstructions(join(path, skill, "SKILL.md"));
        return file ? { ...file, skill } : [];
      });
    });
}

export function instructionFilesOf(root: string, skills: readonly string[]): InstructionFile[] {
  const own = NAMES.flatMap((name) => readInstructions(join(root, name)) ?? []);
  const all = [...own.flatMap((file) => withImports(root, file)), ...skillFiles(root, skills)];
  return all.filter(({ path }, index) => all.findIndex((file) => file.path === path) === index);
}
