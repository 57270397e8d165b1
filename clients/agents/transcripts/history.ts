import { HashTable } from "../../../schema/plain/hash-table.ts";
import { quickHash } from "../../../schema/plain/quick-hash.ts";
import { Projects } from "./projects.ts";

/**
 * What one import has seen so far. Resumed, forked and sub-agent files replay earlier lines, sometimes under new turn
 * and request ids, so the file that came first keeps them.
 */
export class TranscriptHistory {
  /** By session and model: what its agent says that a plain input token cost, in dollars. */
  readonly statedPrices = new Map<string, number>();
  /** When each run was last seen at work. */
  private readonly runEnds = new HashTable();
  /** From a model response's id to the usage event that counts it. */
  private readonly responses = new HashTable();
  private readonly sessions = new Map<string, { start: number; key: string }[]>();

  constructor(readonly projects = new Projects()) {}

  /** False if another file has told as much of this run. A copy may go on where the original stopped. */
  claimRun(runId: string, end = 0): boolean {
    const run = this.keyOf(runId);
    if (end <= (this.runEnds.get(run) ?? -1)) return false;
    this.runEnds.set(run, end);
    return true;
  }

  /** False if another usage event has counted this response. The same one may come again, with more tokens. */
  claimResponse(responseId: string, runId: string, usageId: string): boolean {
    const response = this.keyOf(responseId);
    const usage = quickHash(`${runId} ${usageId}`);
    const first = this.responses.get(response) ?? usage;
    this.responses.set(response, first);
    return first === usage;
  }

  /** Whether a run or a response with this key has been claimed. */
  has(key: number): boolean {
    return (this.runEnds.get(key) ?? this.responses.get(key)) !== undefined;
  }

  addTurn(session: string, start: number, key: string): void {
    const turns = this.sessions.get(session) ?? [];
    turns.push({ start, key });
    this.sessions.set(session, turns);
  }

  /** The key of the session's turn that was under way at `time`. */
  turnAt(session: string, time: number): string | undefined {
    return this.sessions.get(session)?.findLast(({ start }) => start <= time)?.key;
  }

  protected keyOf(id: string): number {
    return quickHash(id);
  }
}
