import type { LiveItem } from "@/lib/runs/queries/events";

function frameOf(item: LiveItem): string {
  if ("event" in item) return `id: ${item.event.seq}\ndata: ${JSON.stringify(item.event)}\n\n`;
  if ("delta" in item) return `event: delta\ndata: ${JSON.stringify(item.delta)}\n\n`;
  if ("output" in item) return `event: output\ndata: ${JSON.stringify(item.output)}\n\n`;
  return ":\n\n";
}

export function runStreamResponse(batches: AsyncGenerator<LiveItem[]>): Response {
  const encoder = new TextEncoder();
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { done, value } = await batches.next();
      if (done) controller.close();
      else controller.enqueue(encoder.encode(value.map(frameOf).join("")));
    },
    async cancel() {
      await batches.return(undefined);
    },
  });
  return new Response(body, {
    headers: {
      "content-type": "text/event-stream",
      "cache-control": "no-cache, no-transform",
      "x-accel-buffering": "no",
    },
  });
}
