// Redaction costs more than all else that is done to a span, and most of a span's text has come before.
import { remembered } from "../../schema/plain/remembered.ts";
import { isTellingName, type Redactor } from "../../schema/redaction/redactor.ts";
import { cleanId } from "../base/text.ts";
import { type Field, piecesOf } from "../ledger/steps/stored.ts";
import { sampledTable } from "./text-cache.ts";

/** In characters, of each of two generations. */
const GENERATION_SIZE = 1_000_000;

/** A shorter text is redacted about as fast as it is looked up. */
const SHORTEST_REMEMBERED = 48;

export class FieldMaker {
  /** Redacts. */
  readonly text: (text: string) => string;
  readonly #nameOf: (name: string) => { shown: string; isTelling: boolean };

  constructor(private readonly redactor: Redactor) {
    const redactLong = remembered(redactor.text, GENERATION_SIZE, sampledTable);
    this.text = (text) => (text.length < SHORTEST_REMEMBERED ? redactor.text(text) : redactLong(text));
    this.#nameOf = remembered(
      (name) => ({ shown: cleanId(redactor.text(name)), isTelling: isTellingName(name) }),
      GENERATION_SIZE,
    );
  }

  /** Redacted. Text stays text, and anything else becomes JSON. */
  field(name: string, given: unknown): Field {
    const { shown, isTelling } = this.#nameOf(name);
    if (typeof given === "string" && !isTelling)
      return { name: shown, pieces: piecesOf(given).map(this.text), isJson: false };
    const value = isTelling
      ? Object.values(this.redactor.json({ [name]: given }) as object)[0]
      : this.redactor.json(given, this.text);
    const isJson = typeof value !== "string";
    return { name: shown, pieces: piecesOf(isJson ? JSON.stringify(value) : value), isJson };
  }
}

const makers = new WeakMap<Redactor, FieldMaker>();

export function fieldMakerOf(redactor: Redactor): FieldMaker {
  if (!makers.has(redactor)) makers.set(redactor, new FieldMaker(redactor));
  return makers.get(redactor) as FieldMaker;
}
