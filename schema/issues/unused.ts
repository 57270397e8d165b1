// Skills and MCP servers that every request lists and nothing calls.
import { extent, greatest, rollup, sum } from "d3-array";
import { DAY_MS } from "../plain/days.ts";
import { groupBy } from "../plain/group-by.ts";
import type { IssueFacts } from "../wire/issues.ts";
import type { Activity, Evidence, IssueTally } from "./evidence.ts";
import { issueId } from "./sightings.ts";

/** Each name that the newest sessions were shown, with its tokens. */
export function listedIn({ sample }: IssueTally): Map<string, number> {
  const listings = sample.toReversed().flatMap(({ clues }) => clues.map(({ listed }) => listed ?? {}));
  return new Map(listings.flatMap(Object.entries<number>));
}

/** A plugin's skill is called with or without the plugin's name. */
function bareName(skill: string): string {
  return skill.slice(skill.lastIndexOf(":") + 1);
}

function serverOf(tool: string): string {
  return /^mcp__(.+?)__/.exec(tool)?.[1] ?? "";
}

/** The plugins with several skills of which none was called, nor any of their tools. Those with most come first. */
function idlePlugins(listed: Iterable<string>, isUsed: (skill: string) => boolean, uses: Evidence["uses"]): string[] {
  const hasUsedTool = (plugin: string): boolean =>
    [...uses.keys()].some((name) => name.startsWith(`mcp__plugin_${plugin}_`));
  return [...groupBy([...listed], (name) => /^[^:]+(?=:)/.exec(name)?.[0] ?? "")]
    .filter(([plugin, skills]) => plugin !== "" && skills.length > 1 && !skills.some(isUsed) && !hasUsedTool(plugin))
    .sort(([, first], [, second]) => second.length - first.length)
    .map(([plugin]) => plugin);
}

export function withUnused(
  facts: IssueFacts,
  listed: ReadonlyMap<string, number>,
  { uses }: Evidence,
  around: readonly Activity[],
): IssueFacts {
  const isSkills = facts.cause === "unused_skills";
  const used = new Set([...uses.keys()].map(isSkills ? bareName : serverOf));
  const isUsed = (name: string): boolean => used.has(isSkills ? bareName(name) : name);
  const unused = [...listed]
    .filter(([name]) => !isUsed(name))
    .sort(([name, tokens], [otherName, otherTokens]) => otherTokens - tokens || (name < otherName ? -1 : 1));
  const tokens = sum(unused, ([, size]) => size);
  const listedShare = facts.sessions / facts.total_sessions;
  const costUsd = (tokens / 1e6) * sum(around, ({ carryUsd }) => carryUsd) * listedShare;
  return {
    ...facts,
    names: unused.map(([name]) => name),
    commonest: idlePlugins(listed.keys(), isUsed, uses).map((name) => ({ name, sessions: facts.sessions })),
    tokens,
    cost_usd: costUsd || null,
    trend: "steady",
    examples: [],
  };
}

/** For agents whose transcripts do not say what they were shown: every session is taken to list what is installed. */
export function tallyOfInstalled({ activity, installed }: Evidence): IssueTally[] {
  const days = activity.filter(({ project }) => project !== null);
  const busiest = greatest(days, ({ sessions }) => sessions);
  if (!busiest || installed.size === 0) return [];
  const trouble = { cause: "unused_skills", clue: { listed: Object.fromEntries(installed) } } as const;
  const [first = 0, last = 0] = extent(days, ({ day }) => day * DAY_MS);
  const run = { ...busiest, id: "", time: last, session: "", prompt: null, clues: [trouble.clue] };
  const sessionsByDay = rollup(
    days,
    (ofDay) => sum(ofDay, ({ sessions }) => sessions),
    ({ day }) => day,
  );
  const counts = { calls: 0, runs: 0, costUsd: null, timeMs: null };
  return [
    { id: issueId(trouble, busiest), cause: trouble.cause, ...counts, first, last, sessionsByDay, sample: [run] },
  ];
}
