// Adds up sightings as the Worker's tables do, but with no server, and keeps only a sample of each issue's runs.
import {
  type Activity,
  type ActivityFigures,
  carryCostOf,
  type Evidence,
  type IssueTally,
  LISTINGS,
  type SampledRun,
} from "../../../schema/issues/evidence.ts";
import { LOOKED_INTO } from "../../../schema/issues/limits.ts";
import { findSightings, type Sighting } from "../../../schema/issues/sightings.ts";
import type { Work } from "../../../schema/issues/work.ts";
import { addKnown } from "../../../schema/plain/add-known.ts";
import { dayOf } from "../../../schema/plain/days.ts";

/** All that the list of issues needs of a run. */
export interface RunDigest {
  run: Omit<SampledRun, "clues">;
  figures: Omit<ActivityFigures, "sessions">;
  /** The skills and MCP tools, once a call. */
  called: string[];
  sightings: Sighting[];
}

export function digestRun(id: string, work: Work): RunDigest {
  const { time, session, agent, project, prompt, costUsd, durationMs, calls } = work;
  return {
    run: { id, time, session: session ?? id, agent, project, prompt },
    figures: { costUsd: costUsd ?? 0, timeMs: durationMs ?? 0, carryUsd: carryCostOf(work) },
    called: calls.filter(({ kind, name }) => kind === "skill" || name.startsWith("mcp__")).map(({ name }) => name),
    sightings: findSightings(work),
  };
}

interface OpenTally extends Omit<IssueTally, "sessionsByDay"> {
  /** Each session that it hit, and the first day on which it did. */
  firstDays: Map<string, number>;
}

function emptyTally(id: string, cause: IssueTally["cause"], time: number): OpenTally {
  return {
    id,
    cause,
    calls: 0,
    runs: 0,
    costUsd: null,
    timeMs: null,
    first: time,
    last: time,
    sample: [],
    firstDays: new Map(),
  };
}

function newestRuns({ cause, sample }: OpenTally): SampledRun[] {
  const kept = LISTINGS.includes(cause) ? LOOKED_INTO.listings : LOOKED_INTO.runs;
  return sample.slice(0, kept);
}

export class EvidenceInMemory {
  private readonly tallies = new Map<string, OpenTally>();
  private readonly activity = new Map<string, Activity>();
  private readonly sessions = new Set<string>();
  private readonly uses = new Map<string, number>();

  /** A sub-agent's work comes apart from its run, under the same id. */
  add({ run, figures, called, sightings }: RunDigest): void {
    this.countActivity(run, figures);
    for (const name of called) this.uses.set(name, (this.uses.get(name) ?? 0) + 1);
    for (const sighting of sightings) this.count(run, sighting);
  }

  toEvidence(): Omit<Evidence, "installed"> {
    const tallies = [...this.tallies.values()]
      .sort((first, second) => second.firstDays.size - first.firstDays.size || (first.id < second.id ? -1 : 1))
      .slice(0, LOOKED_INTO.issues)
      .map((tally): IssueTally => {
        const sessionsByDay = new Map<number, number>();
        for (const day of tally.firstDays.values()) sessionsByDay.set(day, (sessionsByDay.get(day) ?? 0) + 1);
        return { ...tally, sessionsByDay, sample: newestRuns(tally) };
      });
    return { tallies, activity: [...this.activity.values()], uses: this.uses };
  }

  private countActivity({ agent, project, session, time }: RunDigest["run"], figures: RunDigest["figures"]): void {
    const added = { ...figures, sessions: Number(!this.sessions.has(session)) };
    this.sessions.add(session);
    const day = dayOf(time);
    const key = JSON.stringify([agent, project, day]);
    const total = this.activity.get(key);
    if (!total) this.activity.set(key, { agent, project, day, ...added });
    else for (const figure of ["sessions", "costUsd", "timeMs", "carryUsd"] as const) total[figure] += added[figure];
  }

  private count(run: RunDigest["run"], sighting: Sighting): void {
    const [{ id, time, session }, { issue, cause, clues }] = [run, sighting];
    const tally = this.tallies.get(issue) ?? emptyTally(issue, cause, time);
    this.tallies.set(issue, tally);
    tally.calls += sighting.calls;
    tally.costUsd = addKnown(tally.costUsd, sighting.costUsd);
    tally.timeMs = addKnown(tally.timeMs, sighting.timeMs);
    tally.first = Math.min(tally.first, time);
    tally.last = Math.max(tally.last, time);
    tally.firstDays.set(session, Math.min(tally.firstDays.get(session) ?? Number.POSITIVE_INFINITY, dayOf(time)));

    const known = tally.sample.find((sampled) => sampled.id === id);
    if (known) known.clues.push(...clues);
    else {
      tally.runs++;
      // Newest first. Runs come mostly in the order of time, so the place is soon found.
      const place = tally.sample.findIndex((sampled) => sampled.time < time);
      tally.sample.splice(place < 0 ? tally.sample.length : place, 0, { clues, ...run });
    }
    if (tally.sample.length > LOOKED_INTO.runs) tally.sample = newestRuns(tally);
  }
}
