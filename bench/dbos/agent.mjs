// The agent on DBOS: the AI SDK's loop in a workflow, where each request to the model and each tool call is a step.
// It takes orders from compare.ts, and reads the time itself, so that no hop between processes counts against it.
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { DBOS } from "@dbos-inc/dbos-sdk";
import { generateText, stepCountIs, tool, wrapLanguageModel } from "ai";
import { z } from "zod";

const { DATABASE_URL, WORLD_URL, INSTRUCTIONS } = process.env;
const HOUR_SECONDS = 3600;

const model = wrapLanguageModel({
  model: createOpenAICompatible({ name: "world", baseURL: `${WORLD_URL}/v1` })("scripted"),
  middleware: {
    // The request repeats the whole history, and a replay does not need it, so it is left out of the checkpoint.
    wrapGenerate: ({ doGenerate }) =>
      DBOS.runStep(async () => ({ ...(await doGenerate()), request: undefined, response: undefined }), { name: "ask" }),
  },
});

async function post(entry) {
  const headers = { "content-type": "application/json" };
  return (await fetch(`${WORLD_URL}/entries`, { method: "POST", headers, body: JSON.stringify(entry) })).text();
}

const work = DBOS.registerWorkflow(
  async (prompt, needsApproval) => {
    const book = tool({
      description: "Books an entry.",
      inputSchema: z.object({ job: z.string(), step: z.number() }),
      async execute(entry) {
        if (needsApproval) {
          await DBOS.setEvent("asked", true);
          if ((await DBOS.recv("vote", HOUR_SECONDS)) !== "approve") throw new Error("Nobody approved it.");
        }
        return DBOS.runStep(() => post(entry), { name: "book" });
      },
    });
    const request = { model, prompt, instructions: INSTRUCTIONS, tools: { book }, stopWhen: stepCountIs(1000) };
    return (await generateText(request)).text;
  },
  { name: "work" },
);

const now = () => Number(process.hrtime.bigint()) / 1e6;
const begin = (job, needsApproval) => DBOS.startWorkflow(work, { workflowID: job })(job, needsApproval);

const orders = {
  async run(jobs) {
    const startedAt = now();
    await Promise.all(jobs.map(async (job) => (await begin(job, false)).getResult()));
    return now() - startedAt;
  },
  async ask(job) {
    await begin(job, true);
    await DBOS.getEvent(job, "asked");
  },
  async approve(job) {
    const votedAt = now();
    await DBOS.send(job, "approve", "vote");
    await DBOS.retrieveWorkflow(job).getResult({ pollingIntervalMs: 50 });
    return votedAt;
  },
};

DBOS.setConfig({ name: "compare", systemDatabaseUrl: DATABASE_URL, runAdminServer: false, logLevel: "warn" });
await DBOS.launch();
process.on("message", ([order, argument]) => void orders[order](argument).then((result) => process.send([result])));
process.on("disconnect", () => process.exit());
process.send([]);
