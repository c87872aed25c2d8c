import { createParser } from "eventsource-parser";
import { isJsonObject, jsonOrText } from "@/lib/base/json";
import { PLANNER_LIMITS } from "@/lib/base/limits/planners";

/** The data of an answer's events, in batches as they arrive. A server that cannot stream answers with one JSON object. */
export async function* eventsIn(body: AsyncIterable<Uint8Array>): AsyncGenerator<string[]> {
  const decoder = new TextDecoder();
  const events: string[] = [];
  const parser = createParser({
    maxBufferSize: PLANNER_LIMITS.answerBytes,
    onEvent({ data }) {
      if (data.trim()) events.push(data);
    },
    onError(error) {
      if (error.type === "max-buffer-size-exceeded") throw error;
    },
  });
  let whole: string | undefined;
  let began = false;
  let bytes = 0;
  for await (const chunk of body) {
    bytes += chunk.length;
    if (bytes > (whole === undefined ? PLANNER_LIMITS.streamBytes : PLANNER_LIMITS.answerBytes))
      throw new Error("Its answer is larger than Reins accepts.");
    const text = decoder.decode(chunk, { stream: true });
    if (!began && text.trimStart().startsWith("{")) whole = "";
    began ||= text.trim() !== "";
    if (whole === undefined) parser.feed(text);
    else whole += text;
    if (events.length > 0) yield events.splice(0);
  }
  // The last event may lack its blank line. If it was cut instead, it is no JSON.
  parser.feed("\n\n");
  const rest = (whole === undefined ? events : [whole]).filter((data) => isJsonObject(jsonOrText(data)));
  if (rest.length > 0) yield rest;
}
