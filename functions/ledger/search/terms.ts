// What a run is found by. Values and words are hashed, since the index keeps a deleted run's terms until it next merges.

import { bisectLeft, bisectRight, range } from "d3-array";
import { quickHash } from "../../../schema/plain/quick-hash.ts";
import type { Dimension } from "../../../schema/wire/dimensions.ts";
import type { RunSort } from "../../../schema/wire/runs.ts";

export type Facet =
  | Dimension
  | ("agent" | "prompt" | "prompt_version" | "model" | "success" | "experiment" | "test_of")
  | ("reward" | "score" | "tool" | "failed_tool" | "issue" | "signal" | "word");

export const EVERY_RUN = "all";
export const NO_RUN = "none";

export function termOf(facet: Facet, value: string): string {
  return quickHash(`${facet}:${value}`).toString(36);
}

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const WORD = new RegExp(String.raw`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])+`, "gu");
const NOT_ASCII = /\P{ASCII}/u;

/** A script without spaces gives each pair of neighbours. Its single characters are stored too, but sought only alone. */
export function wordsOf(text: string, use: "stored" | "sought"): string[] {
  if (!NOT_ASCII.test(text)) return text.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return [...text.normalize("NFKC").toLowerCase().matchAll(WORD)].flatMap(([word, unspaced]) => {
    if (unspaced === undefined) return word;
    const characters = [...unspaced];
    const pairs = characters.slice(1).map((character, place) => characters[place] + character);
    return use === "stored" || pairs.length === 0 ? [...characters, ...pairs] : pairs;
  });
}

// An index for each order would write three more rows a run. So a run has terms for how large its values are, in three
// tiers from coarse to fine, and a sorted page walks down them.
export type Ranking = Exclude<RunSort, "time">;

/** Three tiers of this many hold each of the 10,001 values of `concern`. */
export const LEVELS_A_TIER = 22;
export const TOP_LEVEL = LEVELS_A_TIER ** 3 - 1;
const LEVELS_AN_OCTAVE = 256;
/** Of the lowest level that has a value: a ten-millionth of a dollar, and a sixteenth of a millisecond. */
const LOWEST_OCTAVE = { cost: -24, duration: -4 };
/** The levels of no value, and of zero. */
export const PLAIN_LEVELS = 2;

/** A negative value stands for none. */
export function levelOf(ranking: Ranking, value: number): number {
  if (value <= 0) return value < 0 ? 0 : 1;
  if (ranking === "concern") return PLAIN_LEVELS + Math.round(value * 10_000);
  const level = Math.floor((Math.log2(value) - LOWEST_OCTAVE[ranking]) * LEVELS_AN_OCTAVE);
  return Math.min(TOP_LEVEL, Math.max(PLAIN_LEVELS, level));
}

/** A level's term is this, and then its number within the tier. Tier 0 is the finest. */
export function tierPrefix(ranking: Ranking, tier: number): string {
  return `${ranking}${tier}x`;
}

export function levelTerms(ranking: Ranking, value: number | null): string[] {
  const level = levelOf(ranking, value ?? -1);
  return [0, 1, 2].map((tier) => tierPrefix(ranking, tier) + Math.floor(level / LEVELS_A_TIER ** tier));
}

/** Each is a band by itself, since ratings take these values, and so is each stretch between them. */
const SCORE_MARKS = [-100, -10, -1, 0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1, 2, 3, 4, 5, 10, 100];

function bandOf(score: number): number {
  return bisectLeft(SCORE_MARKS, score) + bisectRight(SCORE_MARKS, score);
}

/** The values of the facet `score` that a run with a score in this range has one of. With no name, of any reward. */
export function scoreBands(reward: string | undefined, least: number, most: number = least): string[] {
  return range(bandOf(least), bandOf(most) + 1).map((band) => `${band}:${reward ?? ""}`);
}
