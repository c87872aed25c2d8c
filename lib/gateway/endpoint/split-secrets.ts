// A stream sends each text in pieces, and masking one event at a time would miss a secret that two of them share.
import { type JsonObject, objectOf, objectsIn, textOf } from "@/lib/base/json";
import type { Masker } from "@/lib/base/secrets/masker";

/** One field of an event that goes on with a text. */
interface Piece {
  /** The same for all pieces of that text. */
  key: string;
  holder: JsonObject;
  field: string;
  /** Its text may go on after pieces of others. */
  interleaved: boolean;
  /** An event that holds nothing but more of that text. */
  eventWith: (text: string) => JsonObject;
}

const NOT_TEXT = new Set(["role", "type", "signature"]);

const textFieldsOf = (delta: JsonObject): string[] =>
  Object.keys(delta).filter((field) => typeof delta[field] === "string" && !NOT_TEXT.has(field));

function piecesOfChoice({ choices, usage: _usage, ...head }: JsonObject): Piece[] {
  const delta = objectOf(objectsIn(choices)[0]?.delta);
  const piece = (key: string, holder: JsonObject, field: string, deltaWith: (text: string) => JsonObject): Piece => ({
    key,
    holder,
    field,
    interleaved: field === "arguments",
    eventWith: (text) => ({ ...head, choices: [{ index: 0, delta: deltaWith(text), finish_reason: null }] }),
  });
  return [
    ...textFieldsOf(delta).map((field) => piece(field, delta, field, (text) => ({ [field]: text }))),
    ...objectsIn(delta.reasoning_details).flatMap((detail) => {
      const { signature: _signature, ...unsigned } = detail;
      return ["text", "summary"].map((field) =>
        piece(`details ${field}`, detail, field, (text) => ({ reasoning_details: [{ ...unsigned, [field]: text }] })),
      );
    }),
    // Without an index, a later event could not say which call it goes on with.
    ...objectsIn(delta.tool_calls).flatMap(({ index, function: called }) =>
      typeof index === "number"
        ? piece(`call ${index}`, objectOf(called), "arguments", (text) => ({
            tool_calls: [{ index, function: { arguments: text } }],
          }))
        : [],
    ),
  ];
}

/** In any of the three protocols. */
function piecesOf(event: JsonObject): Piece[] {
  if (event.choices) return piecesOfChoice(event);
  const { type, index, output_index: item, content_index: part, summary_index: summary } = event;
  const key = JSON.stringify([type, index, item, part, summary]);
  if (typeof event.delta === "string")
    return [{ key, holder: event, field: "delta", interleaved: true, eventWith: (delta) => ({ ...event, delta }) }];
  const delta = objectOf(type === "content_block_delta" ? event.delta : undefined);
  return textFieldsOf(delta).map((field) => ({
    key: key + field,
    holder: delta,
    field,
    interleaved: true,
    eventWith: (text) => ({ ...event, delta: { ...delta, [field]: text } }),
  }));
}

function endsTexts({ type, choices, delta }: JsonObject): boolean {
  if (objectsIn(choices)[0]?.finish_reason || objectOf(delta).type === "signature_delta") return true;
  return /(_stop|^message_delta|\.(done|completed|incomplete))$/.test(textOf(type));
}

/** Keeps back the end of each text for as long as it could be the start of a secret. */
export class SplitSecrets {
  /** Of all texts so far. */
  chars = 0;
  readonly #mask: Masker;
  readonly #held = new Map<string, Piece & { text: string }>();

  constructor(mask: Masker) {
    this.#mask = mask;
  }

  /** Changes the event's pieces in place, and gives the events to pass on. */
  pass(event: JsonObject): JsonObject[] {
    const pieces = piecesOf(event).filter(({ holder, field }) => textOf(holder[field]) !== "");
    const last = endsTexts(event);
    const before = this.#release(
      ({ key, interleaved }) =>
        (last || (pieces.length > 0 && !interleaved)) && !pieces.some((piece) => piece.key === key),
    );
    for (const piece of pieces) {
      const { key, holder, field } = piece;
      this.chars += textOf(holder[field]).length;
      const text = (this.#held.get(key)?.text ?? "") + textOf(holder[field]);
      const cut = text.length - (last ? 0 : this.#mask.holdBack(text));
      holder[field] = this.#mask(text.slice(0, cut));
      if (cut < text.length) this.#held.set(key, { ...piece, text: text.slice(cut) });
      else this.#held.delete(key);
    }
    return [...before, event];
  }

  /** What is still kept back when the stream ends. */
  end(): JsonObject[] {
    return this.#release(() => true);
  }

  #release(isOver: (piece: Piece) => boolean): JsonObject[] {
    const over = [...this.#held.values()].filter(isOver);
    for (const { key } of over) this.#held.delete(key);
    return over.map(({ eventWith, text }) => eventWith(this.#mask(text)));
  }
}
