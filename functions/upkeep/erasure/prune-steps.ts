// A run's steps without those of some erased calls, and without the copies of them that each model's history holds.

import { groupBy } from "../../../schema/plain/group-by.ts";
import { isObject } from "../../../schema/plain/json-object.ts";
import { ownCopy } from "../../../schema/plain/own-copy.ts";
import { digestId } from "../../intake/digest-id.ts";
import { KEYS } from "../../intake/otlp/attributes.ts";
import { type Field, piecesOf, type SpanFacts, type StoredStep } from "../../ledger/steps/stored.ts";

export interface ErasedCalls {
  runId: string;
  callIds: Iterable<string>;
  /** Set where every call of this name is erased, and where all of this agent's work is. */
  tool?: string | undefined;
  agent?: string | undefined;
}

// Every provider and convention has its own spelling of these.
const NAME_KEY = /(?:^|[._]|tool)name$/i;
const ID_KEY = /(?:^|[._]|call)id$/i;
/** Of an attribute such as `llm.input_messages.2.message.content`, the part that names its item. */
const ITEM = /^.*\.\d+\./;

type Label = [key: string, value: unknown];

const textOf = ({ pieces }: Field): string => pieces.join("");
const labelOf = (field: Field): Label => [field.name, field.pieces.length === 1 ? field.pieces[0] : null];

function textUnder(fields: readonly Field[], keys: readonly string[]): string | undefined {
  const field = fields.find(({ name }) => keys.includes(name));
  return field && textOf(field);
}

/** Those of the object and of the objects inside it, but not of the items of its lists. */
function labelsIn(value: unknown): Label[] {
  return isObject(value) ? Object.entries(value).flatMap((label) => [label, ...labelsIn(label[1])]) : [];
}

class Pruner {
  readonly #ids: Set<unknown>;
  readonly #pruned = new Map<Field, Field | undefined>();
  /** Holds each piece once, since histories repeat. */
  readonly #pieces = new Map<string, string>();

  constructor(private readonly erased: ErasedCalls) {
    this.#ids = new Set(erased.callIds);
  }

  /** A call names its tool, and the result that follows may name only the call's id. */
  #isErased(labels: readonly Label[]): boolean {
    const ids = labels.flatMap(([key, value]) => (typeof value === "string" && ID_KEY.test(key) ? value : []));
    const { tool } = this.erased;
    if (tool && labels.some(([key, value]) => value === tool && NAME_KEY.test(key))) {
      for (const id of ids) this.#ids.add(id);
      return true;
    }
    return ids.some((id) => this.#ids.has(id));
  }

  #value(value: unknown): unknown {
    if (typeof value === "string") return this.#text(value) ?? null;
    if (Array.isArray(value))
      return value.flatMap((item) => (this.#isErased(labelsIn(item)) ? [] : [this.#value(item)]));
    return isObject(value)
      ? Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, this.#value(inner)]))
      : value;
  }

  /** Undefined if nothing of it is left. */
  #text(text: string): string | undefined {
    if (!/^\s*[[{]/.test(text)) return text;
    try {
      const value: unknown = JSON.parse(text);
      if (this.#isErased(labelsIn(value))) return undefined;
      const pruned = JSON.stringify(this.#value(value));
      return pruned === JSON.stringify(value) ? text : pruned;
    } catch {
      // It was cut off, or Python printed it, so its parts cannot be told apart.
      const quoted = text.split(/["'\\]/);
      return quoted.some((word) => word === this.erased.tool || this.#ids.has(word)) ? undefined : text;
    }
  }

  #shared(piece: string): string {
    const known = this.#pieces.get(piece) ?? ownCopy(piece);
    this.#pieces.set(known, known);
    return known;
  }

  #field(field: Field): Field | undefined {
    if (this.#pruned.has(field)) return this.#pruned.get(field);
    const text = textOf(field);
    const left = this.#text(text);
    const pieces = left === undefined || left === text ? undefined : piecesOf(left).map((one) => this.#shared(one));
    const pruned = left === text ? field : pieces && { ...field, pieces };
    this.#pruned.set(field, pruned);
    return pruned;
  }

  /** Each field as it is now, or undefined. */
  #fields(fields: readonly Field[]): (Field | undefined)[] {
    const items = groupBy(fields, ({ name }) => ITEM.exec(name)?.[0]);
    const gone = [...items].flatMap(([item, own]) => (item && this.#isErased(own.map(labelOf)) ? item : []));
    return fields.map((field) => (gone.some((item) => field.name.startsWith(item)) ? undefined : this.#field(field)));
  }

  isOwn({ origin, id, boundTo, fields, span }: StoredStep): boolean {
    const { runId, tool, agent } = this.erased;
    if (agent && (boundTo ?? textUnder(span?.resource ?? [], KEYS.service)) === agent) return true;
    if (!span) return origin !== "message" && this.#ids.has(id);
    const callId = textUnder(fields, [...KEYS.callId, "ai.toolCall.id", "tool_call.id", "tool.id"]);
    const isOwn =
      this.#ids.has(digestId(runId + id)) ||
      (span.kind !== "model" && this.#ids.has(callId)) ||
      (span.kind === "tool" && tool !== undefined && textUnder(fields, KEYS.tool) === tool);
    if (isOwn && callId !== undefined) this.#ids.add(callId);
    return isOwn;
  }

  /** Undefined for a message that is only a result. Other calls' arguments and results hold no history. */
  withoutCopies(step: StoredStep): StoredStep | undefined {
    const { origin, span } = step;
    if (span ? span.kind === "tool" : origin !== "message") return step;
    const pruned = this.#fields(step.fields);
    const fields = pruned.filter((field) => field !== undefined);
    if (!span) return fields.length > 0 ? { ...step, fields } : undefined;
    const placeOf = (before: number): number => fields.indexOf(pruned[before] as Field);
    const events = span.events
      .filter((event) => !this.#isErased(event.fields.map(labelOf)))
      .map((event) => ({ ...event, fields: this.#fields(event.fields).filter((field) => field !== undefined) }));
    const [inputAt, outputAt] = [placeOf(span.inputAt), placeOf(span.outputAt)];
    return { ...step, fields, span: { ...span, inputAt, outputAt, events } };
  }
}

/** Such as its HTTP request. A call of another tool or of a model is work of its own. */
function isPartOfParent({ fields, span }: StoredStep): boolean {
  return span?.kind === "other" || textUnder(fields, KEYS.mcpMethod) !== undefined;
}

export function pruneSteps(steps: readonly StoredStep[], erased: ErasedCalls): StoredStep[] {
  const pruner = new Pruner(erased);
  const gone = new Set(steps.filter((step) => pruner.isOwn(step)));
  const children = groupBy(steps, ({ span }) => span?.parentId);
  const newParents = new Map<string, string>();
  // A set is iterated up to what is added meanwhile.
  for (const { id, span } of gone) {
    if (!span) continue;
    newParents.set(id, newParents.get(span.parentId) ?? span.parentId);
    for (const child of children.get(id) ?? []) if (isPartOfParent(child)) gone.add(child);
  }
  const adopted = (span: SpanFacts): SpanFacts => ({
    ...span,
    parentId: newParents.get(span.parentId) ?? span.parentId,
  });
  return steps.flatMap((step) => {
    const left = gone.has(step) ? undefined : pruner.withoutCopies(step);
    return left ? { ...left, span: left.span && adopted(left.span) } : [];
  });
}
