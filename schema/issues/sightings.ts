// A sighting is one cause in one run. Issues are sums of sightings.
import { sha256 } from "@noble/hashes/sha2";
import { bytesToHex } from "@noble/hashes/utils";
import { addKnown } from "../plain/add-known.ts";
import { groupBy } from "../plain/group-by.ts";
import { remembered } from "../plain/remembered.ts";
import type { IssueCause } from "../wire/issue-names.ts";
import { CAUSES } from "./causes.ts";
import { findCallTrouble } from "./find/calls.ts";
import { findClaims } from "./find/claims.ts";
import { findFeedback } from "./find/feedback.ts";
import { findRunTrouble } from "./find/runs.ts";
import { findSetupTrouble } from "./find/setup.ts";
import type { Clue, Trouble } from "./find/trouble.ts";
import { findUnnoticed } from "./find/unnoticed.ts";
import { findWaste } from "./find/waste.ts";
import type { Work } from "./work.ts";

/** So that no run can make many rows, or large ones. */
const MOST = { sightings: 24, clues: 6 };

export interface Sighting {
  issue: string;
  cause: IssueCause;
  calls: number;
  costUsd: number | null;
  timeMs: number | null;
  clues: Clue[];
}

function identityOf({ cause, key = "" }: Trouble, { agent, project }: Pick<Work, "agent" | "project">): string {
  // Agents that work in one project share its instruction files, and so its issues.
  const scope = project === null ? ["agent", agent] : CAUSES[cause].anyProject ? [] : ["project", project];
  return JSON.stringify([cause, key, ...scope]);
}

const digestOf = remembered((identity) => bytesToHex(sha256(identity)).slice(0, 12));

export function issueId(trouble: Trouble, place: Pick<Work, "agent" | "project">): string {
  return digestOf(identityOf(trouble, place));
}

export function findSightings(work: Work): Sighting[] {
  const troubles = [
    findRunTrouble,
    findClaims,
    findFeedback,
    findSetupTrouble,
    findWaste,
    findUnnoticed,
    findCallTrouble,
  ].flatMap((find) => find(work));
  return [...groupBy(troubles, (trouble) => identityOf(trouble, work))]
    .slice(0, MOST.sightings)
    .map(([identity, alike]) => ({
      issue: digestOf(identity),
      cause: (alike[0] as Trouble).cause,
      calls: alike.reduce((sum, { calls = 1 }) => sum + calls, 0),
      costUsd: alike.map(({ costUsd }) => costUsd).reduce(addKnown, null),
      timeMs: alike.map(({ timeMs }) => timeMs).reduce(addKnown, null),
      clues: [...new Map(alike.map(({ clue }) => [JSON.stringify(clue), clue])).values()].slice(0, MOST.clues),
    }));
}
