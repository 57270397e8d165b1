// What the clues of many sessions agree on. A session has one vote, however often it repeats itself.
import type { SampledRun } from "./evidence.ts";
import type { Clue } from "./find/trouble.ts";

export interface Vote<Value> {
  value: Value;
  sessions: number;
}

/** Most sessions first. Of equals, the one that was seen last. */
export function votesFor<Value>(
  sample: readonly SampledRun[],
  pick: (clue: Clue, run: SampledRun) => Value | undefined,
): Vote<Value>[] {
  const voters = new Map<string, { value: Value; sessions: Set<string> }>();
  for (const run of sample) {
    for (const clue of run.clues) {
      const value = pick(clue, run);
      if (value === undefined) continue;
      const key = JSON.stringify(value);
      const vote = voters.get(key) ?? { value, sessions: new Set() };
      voters.set(key, vote);
      vote.sessions.add(run.session);
    }
  }
  return [...voters.values()]
    .map(({ value, sessions }) => ({ value, sessions: sessions.size }))
    .sort((first, second) => second.sessions - first.sessions);
}

/** The value that at least `share` of the sessions give. */
export function agreedOn<Value>(
  sample: readonly SampledRun[],
  share: number,
  pick: (clue: Clue, run: SampledRun) => Value | undefined,
): Value | null {
  const [best] = votesFor(sample, pick);
  return best && best.sessions >= share * sessionsIn(sample) ? best.value : null;
}

export function sessionsIn(sample: readonly SampledRun[]): number {
  return new Set(sample.map(({ session }) => session)).size;
}

export function sessionsWhere(sample: readonly SampledRun[], holds: (clue: Clue) => boolean): number {
  return sessionsIn(sample.filter(({ clues }) => clues.some(holds)));
}
