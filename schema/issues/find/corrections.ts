// A person's message that tells the agent to stop doing something. The patterns are English.
import type { Work } from "../work.ts";
import type { Clue } from "./trouble.ts";

const TOOL = String.raw`\x60?([a-z][\w.-]*)\x60?`;
const PREFERENCE = new RegExp(String.raw`\buse ${TOOL}(?: here)?,? (?:not|never|instead of|rather than) ${TOOL}`);
const PROHIBITION = /(?:^|[.,!;:-] ?|\b(?:please|you|said) )(?:don['’]?t|do not|never|stop) (\w+)((?: [\w`.-]+){0,4})/;

/** "Don't worry" and "never mind" forbid nothing, and "don't do that" does not say what. */
const NO_ORDERS = new Set([
  "worry",
  "mind",
  "know",
  "think",
  "see",
  "understand",
  "have",
  "need",
  "want",
  "care",
  "forget",
  "do",
]);
export const FILLERS = new Set(
  "a an the any to it this that these those them my our your of in on for anything yet now again please just".split(
    " ",
  ),
);

/** So that "stop adding comments" and "don't add a comment" are alike. */
export function stem(word: string): string {
  return word
    .replace(/[`.]/g, "")
    .replace(/(?<=\w{3})(?:ing|s|e)$/, "")
    .replace(/(\w)\1$/, "$1");
}

interface Correction {
  key: string;
  clue: Clue;
}

export function sentencesOf(message: string): string[] {
  return message.split(/(?<=[.!?])\s+|\n/).map((sentence) => sentence.trim());
}

export function correctionIn(message: string): Correction | undefined {
  return sentencesOf(message).map(correctionOf).find(Boolean);
}

export function correctionBy({ task, beginsSession }: Work): Correction | undefined {
  const correction = task === null ? undefined : correctionIn(task);
  // A first message's "don't" is part of the brief, but a choice of tools that must be repeated is a missing rule.
  return beginsSession && !correction?.clue.next ? undefined : correction;
}

function correctionOf(quote: string): Correction | undefined {
  const text = quote.toLowerCase();
  const [, worked, tried] = PREFERENCE.exec(text)?.map((word) => word.replace(/\.$/, "")) ?? [];
  if (worked && tried && !FILLERS.has(worked) && !FILLERS.has(tried)) {
    return { key: `${worked} not ${tried}`, clue: { quote, next: { how: "instead", tried, worked } } };
  }
  const [, verb, rest = ""] = PROHIBITION.exec(text) ?? [];
  if (!verb || NO_ORDERS.has(verb) || FILLERS.has(verb)) return undefined;
  const object =
    rest
      .replace(/ (?:if|when|unless|because|and|but)\b.*/, "")
      .split(" ")
      .find((word) => word !== "" && !FILLERS.has(word)) ?? "";
  return { key: `${stem(verb)} ${stem(object)}`, clue: { quote } };
}
