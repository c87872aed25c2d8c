import { randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export const INSTRUCTIONS = "Book entries until you are done.";

/** The machine's monotonic time, which processes share. */
export const now = () => Number(process.hrtime.bigint()) / 1e6;

const JOB_NAME = /job-[\da-f-]{36}/;

interface Job {
  steps: number;
  resultBytes: number;
  asked: number;
  /** When each step's call arrived, and which step it was. */
  effects: { step: number; at: number }[];
}

interface ModelRequest {
  messages: { role: string }[];
  tools: { function: { name: string } }[];
  stream?: boolean;
}

export type World = Awaited<ReturnType<typeof startWorld>>;

/** A model that proposes one call in each step of a job, and the tool that it calls. Both answer at once. */
export async function startWorld() {
  const jobs = new Map<string, Job>();
  const jobNamed = (name: string) => jobs.get(name) as Job;

  function answer({ messages, tools, stream }: ModelRequest, response: ServerResponse) {
    const name = JOB_NAME.exec(JSON.stringify(messages.find(({ role }) => role === "user")))?.[0] ?? "";
    const job = jobNamed(name);
    const step = ++job.asked;
    const call = { name: tools[0]?.function.name, arguments: JSON.stringify({ job: name, step }) };
    const [message, finish_reason] =
      step > job.steps
        ? [{ role: "assistant", content: "Done." }, "stop"]
        : [
            { role: "assistant", tool_calls: [{ index: 0, id: `call_${step}`, type: "function", function: call }] },
            "tool_calls",
          ];
    const usage = { prompt_tokens: 20, completion_tokens: 10, total_tokens: 30 };
    response.setHeader("content-type", stream ? "text/event-stream" : "application/json");
    if (!stream) return response.end(JSON.stringify({ choices: [{ message, finish_reason }], usage }));
    const chunks = [
      { choices: [{ delta: message }] },
      { choices: [{ delta: {}, finish_reason }] },
      { choices: [], usage },
    ];
    return response.end(`${chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join("")}data: [DONE]\n\n`);
  }

  function book({ job: name, step }: { job: string; step: number }, response: ServerResponse) {
    const { effects, resultBytes } = jobNamed(name);
    effects.push({ step, at: now() });
    // Random, so that PostgreSQL cannot compress it.
    return response.end(randomBytes(resultBytes).toString("base64").slice(0, resultBytes));
  }

  const server = createServer({ keepAliveTimeout: 600_000 }, (request, response) => {
    json(request)
      .then((body) => (request.url === "/entries" ? book : answer)(body as never, response))
      .catch((error: unknown) => response.writeHead(400).end(String(error)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** Gives its name, which is the run's input. */
    newJob(steps: number, resultBytes = 16) {
      const name = `job-${randomUUID()}`;
      jobs.set(name, { steps, resultBytes, asked: 0, effects: [] });
      return name;
    },
    /** When its calls arrived. A job that skipped or repeated anything is no measurement. */
    effectTimes(name: string) {
      const { steps, asked, effects } = jobNamed(name);
      if (asked !== steps + 1 || effects.length !== steps || effects.some(({ step }, i) => step !== i + 1))
        throw new Error(`A job of ${steps} steps asked the model ${asked} times, and had ${effects.length} effects.`);
      return effects.map(({ at }) => at);
    },
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}
