import type { LanguageModelV4Message, LanguageModelV4StreamPart } from "@ai-sdk/provider";
import { refusalIn } from "../failure";
import type { Question } from "./ask";
import { callOptions } from "./call-options";
import { clientFor, type ModelClient } from "./clients";
import { conceded, type Concessions, nextConcession } from "./concessions";

const MOST_CONCESSIONS = 8;

/** What each model was found to need. It is forgotten with the client, when the workspace's configuration changes. */
const learned = new WeakMap<ModelClient, Concessions>();

/** A model's answer. It asks until the provider takes the request, or no concession is left. A refusal costs nothing. */
export async function* openStream(
  question: Question,
  messages: LanguageModelV4Message[],
  abortSignal: AbortSignal,
): AsyncGenerator<LanguageModelV4StreamPart> {
  const client = clientFor(question.target);
  const lasting = { ...learned.get(client) };
  const made = { ...lasting };
  for (let count = 0; ; count++) {
    const sent = conceded(messages, made);
    let began = false;
    try {
      for await (const part of client({ ...callOptions(question, sent, made), abortSignal })) {
        if (part.type === "stream-start" || part.type === "response-metadata") continue;
        // A router accepts a request before the model's own server has seen it, and so refuses in the stream.
        if (!began && part.type === "error") throw part.error;
        if (!began && count > 0) learned.set(client, lasting);
        began = true;
        yield part;
      }
      return;
    } catch (error) {
      const next = !began && nextConcession(refusalIn(error), { made, sent, prompt: question.prompt });
      if (!next || count === MOST_CONCESSIONS) throw error;
      Object.assign(made, next.change);
      if (next.lasts) Object.assign(lasting, next.change);
    }
  }
}
