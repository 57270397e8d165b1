// A session's project is its repository, so that worktrees and sub-folders are one project.

import { readFileSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { greatest } from "d3-array";
import { groupBy } from "../../../schema/plain/group-by.ts";
import { HOME_FOLDER } from "../../../schema/plain/home-folder.ts";
import { remembered } from "../../../schema/plain/remembered.ts";
import { readIfPresent } from "../../cli/files.ts";
import { readUtf8 } from "../../cli/import/text.ts";
import { asText, parseJson } from "../../cli/import/values.ts";

export interface Project {
  name: string;
  /** The top of the checkout or worktree, with forward slashes. */
  root: string;
}

/** Where tools put worktrees. Each pattern holds the repository's name, and matches up to the worktree's top. */
const WORKTREES = [
  /^.*\/\.codex\/worktrees\/[^/]+\/([^/]+)/,
  /^.*\/(?:conductor\/workspaces|\.cursor\/worktrees|\.windsurf\/worktrees|\.superset\/worktrees)\/([^/]+)\/[^/]+/,
  new RegExp(String.raw`^${HOME_FOLDER}\/(?:[^/]+\/)*?(?:worktrees)\/([^/]+)\/[^/]+$`),
  // A branch's name may hold slashes, and a home folder is no repository.
  new RegExp(String.raw`^${HOME_FOLDER}\/\.?worktrees\/([^/]+)\/.+`),
  /^.*?\/([^/]+)\/(?:\.(?:claude|git)\/worktrees|\.?worktrees|\.trees|\.conductor)\/.+/,
  /^.*?\/([^/]+?)[._-]+worktrees\/.+/,
];
const PACKAGE = /^((?:\w:)?\/(?:[^/]+\/){2,}[^/]+)\/(?:apps|crates|packages)\/[^/]+/;
/** Folders that hold projects, and are none. */
const CONTAINER =
  /^(?:\w:)?(?:\/(?:home|Users)(?:\/[^/]+)?|\/[^/]*)$|\/(?:code|desktop|dev|developer|documents|downloads|git|github|projects?|repos(?:itories)?|src|work|workspaces?)$/i;
/** As a rollout's header, a link to a pull request the output of `git push` and any link name the repository. */
const REPOSITORY =
  /"(repository_url|prRepository)": ?"[^"]*?([\w.-]+?)(?:\.git)?"|(?:\\n|")(?:To|From) (?:https:\/\/|git@|ssh:\/\/)?[\w.-]+\.[a-z]+[:/][\w./-]*?([\w.-]+?)(?:\.git)?\\n|github\.com\/[\w-]+\/([\w-]+)\//g;
const FILES_TO_SEARCH = 8;

/** A transcript may come from another system than this one. */
const portablePath = remembered((path) =>
  path
    .replace(/^file:\/\//, "")
    .replaceAll("\\", "/")
    .replace(/(?<=.)\/+$/, ""),
);

/** The repository that holds a folder of this machine. It is named as its remote, or else as its main checkout. */
export function projectOnDisk(folder: string): Project | undefined {
  try {
    if (!statSync(folder, { throwIfNoEntry: false })) return undefined;
    for (let root = resolve(folder); root !== dirname(root); root = dirname(root)) {
      const link = statSync(join(root, ".git"), { throwIfNoEntry: false });
      if (!link) continue;
      const own = link.isFile()
        ? resolve(root, readFileSync(join(root, ".git"), "utf8").slice(7).trim())
        : join(root, ".git");
      const shared = resolve(own, readIfPresent(join(own, "commondir"))?.trim() ?? "");
      const origin = /\[remote "origin"\][^[]*?\burl *= *(.+)/.exec(readIfPresent(join(shared, "config")) ?? "")?.[1];
      const named = origin?.trim() ?? (basename(shared).startsWith(".") ? dirname(shared) : shared);
      return { name: portablePath(named).replace(/^.*[/:]|\.git$/g, ""), root: portablePath(root) };
    }
  } catch {
    // A folder that cannot be read is named by its path.
  }
  return undefined;
}

function projectByPath(folder: string): Project {
  for (const pattern of WORKTREES) {
    const [root, name] = pattern.exec(folder) ?? [];
    if (root && name) return { name, root };
  }
  const above = PACKAGE.exec(folder)?.[1];
  const root = above && !CONTAINER.test(above) ? above : folder;
  return { name: root.replace(/^.*\/(?=.)/, ""), root };
}

/** The folder in which a session began, from the first lines of its file. */
export function startFolderIn(head: string): string | undefined {
  return asText(parseJson(/"cwd": ?("(?:[^"\\]|\\.){1,1000}")/.exec(head)?.[1] ?? ""));
}

export class Projects {
  /** `known` is by folder. */
  constructor(readonly known = new Map<string, Project>()) {}

  of(folder: string): Project {
    const path = portablePath(folder);
    const project = this.known.get(path) ?? projectOnDisk(folder) ?? projectByPath(path);
    this.known.set(path, project);
    return project;
  }

  /** Folders that are gone, or on another machine, are told apart by what all their sessions show. */
  async learn(sessions: { path: string; folder: string }[]): Promise<void> {
    const byFolder = groupBy(sessions, ({ folder }) => portablePath(folder));
    const gone = [...byFolder.keys()].filter((folder) => !statSync(folder, { throwIfNoEntry: false })).sort();
    const roots = [...byFolder.keys()].map((folder) => this.of(folder)).filter(({ root }) => !CONTAINER.test(root));
    roots.sort((a, b) => a.root.length - b.root.length);
    for (const folder of gone) {
      const own = this.of(folder);
      const above = roots.find(({ root }) => own.root.startsWith(`${root}/`));
      const isWorktree = WORKTREES.some((pattern) => pattern.test(folder));
      const inSameWorktree = above && WORKTREES.some((pattern) => pattern.test(above.root));
      if (above && (!isWorktree || inSameWorktree)) this.known.set(folder, above);
    }

    const groups = groupBy(sessions, ({ folder }) => this.of(folder).name);
    const size = (name: string): number => groups.get(name)?.length ?? 0;
    const renamed = new Map<string, string>();
    for (const [name, group] of groups) {
      if (group.some(({ folder }) => !gone.includes(portablePath(folder)))) continue;
      const files = group.slice(-FILES_TO_SEARCH).map(({ path }) => path);
      const other = await repositoryNamedIn(files, name, new Set(groups.keys()));
      // A repository that was renamed has folders under both names. The commoner one stays.
      if (groups.has(other) && size(other) < size(name)) renamed.set(other, name);
      else if (!renamed.has(name)) renamed.set(name, other);
    }
    for (const [folder, { name, root }] of this.known) {
      if (gone.includes(folder)) this.known.set(folder, { root, name: renamed.get(name) ?? name });
    }
  }
}

/** A session may push to any repository, so only the names of `known` projects count. */
async function repositoryNamedIn(files: string[], own: string, known: Set<string>): Promise<string> {
  const sessions: Set<string>[] = [];
  const ownBytes = Buffer.from(own).toString("latin1");
  for (const file of files) {
    const names = new Set<string>();
    sessions.push(names);
    try {
      for await (const bytes of readUtf8(file)) {
        // The names are ASCII, and this is many times quicker than decoding.
        const text = bytes.toString("latin1");
        // A mere link needs a second sign: a folder that is named as its branch, or one such as `shop-fix-login`.
        const isBranch = /"gitBranch": ?"(?:[^"]*\/)?([^"]+)"/.exec(text)?.[1] === ownBytes;
        for (const [, field, stated, pushed, linked] of text.matchAll(REPOSITORY)) {
          const name = stated ?? pushed ?? linked ?? "";
          if (field === "repository_url" && /\w/.test(name)) return name;
          if (known.has(name) && (!linked || isBranch || `-${own}-`.includes(`-${name}-`))) names.add(name);
        }
        if (known.size === 1) break;
      }
    } catch {
      // Reading the file in full reports its fault.
    }
  }
  const count = (name: string): number => sessions.filter((names) => names.has(name)).length;
  const other =
    greatest(
      [...known].filter((name) => name !== own),
      count,
    ) ?? own;
  return count(other) > (count(own) > 0 ? 1 : 0) ? other : own;
}

/** Relative to the project's top, if it lies inside. `folder` is where a relative path starts. */
export function pathInProject(file: string, folder: string | undefined, project: Project | undefined): string {
  const given = portablePath(file);
  const path =
    /^(?:[/~$]|\w:)/.test(given) || !folder ? given : `${portablePath(folder)}/${given.replace(/^\.\//, "")}`;
  if (!project || !`${path}/`.startsWith(`${project.root}/`)) return path;
  return path.slice(project.root.length + 1).replace(/^\.(?:claude\/)?worktrees\/[^/]+\//, "") || ".";
}
