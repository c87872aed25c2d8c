"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Part } from "@/components/calls/part";
import { ResultText } from "@/components/calls/result-text";
import { getJson } from "@/components/shell/api";
import { Callout } from "@/components/ui/callout";
import { Dialog } from "@/components/ui/dialog";
import { Disclosure } from "@/components/ui/disclosure";
import { JsonView } from "@/components/ui/json-view";
import { SkeletonRows } from "@/components/ui/skeleton";
import { Tabs } from "@/components/ui/tabs";
import { Untrusted } from "@/components/ui/untrusted";
import type { SentPrompt } from "@/lib/planners/plan";

type Sent = Pick<SentPrompt, "model" | "messages" | "tools">;
type Content = Exclude<Sent["messages"][number]["content"], string>[number];

const ROLES = { system: "Instructions", user: "User", assistant: "Assistant", tool: "Tool results" };

function textOfContent(part: Content): string {
  if (part.type === "text" || part.type === "reasoning") return part.text;
  if (part.type === "tool-call") return `${part.toolName}(${JSON.stringify(part.input)})`;
  if (part.type === "tool-result" && "value" in part.output && typeof part.output.value === "string")
    return part.output.value;
  return JSON.stringify(part, null, 2);
}

function SentTabs({ sent }: { sent: Sent }): ReactNode {
  const messages = sent.messages.map(({ role, content }, index) => (
    <Part key={index} title={ROLES[role]}>
      {(typeof content === "string" ? [content] : content.map(textOfContent)).map((text, part) => (
        <ResultText key={part} verbatim label={ROLES[role]} text={text} />
      ))}
    </Part>
  ));
  const tools = sent.tools.map((tool) => (
    <Disclosure key={tool.name} summary={<span className="font-mono text-xs">{tool.name}</span>}>
      <p>
        <Untrusted text={tool.description ?? ""} />
      </p>
      <JsonView label="Input schema" value={tool.inputSchema} />
    </Disclosure>
  ));
  return (
    <Tabs
      label="Prompt"
      tabs={[
        { value: "messages", label: `Messages (${messages.length})`, content: messages },
        { value: "tools", label: `Tools (${tools.length})`, content: <div className="space-y-2">{tools}</div> },
        { value: "json", label: "Raw JSON", content: <ResultText label="JSON" text={JSON.stringify(sent, null, 2)} /> },
      ]}
    />
  );
}

export function PromptSheet({ runId, step, onClose }: { runId: string; step: number; onClose: () => void }): ReactNode {
  const path = `/runs/${runId}/steps/${step}/prompt`;
  const { data, error } = useQuery({
    queryKey: [path],
    queryFn: () => getJson<Sent>(path),
    staleTime: Infinity,
    retry: false,
  });
  return (
    <Dialog
      open
      wide
      side="right"
      onOpenChange={onClose}
      title={`What the model was sent at step ${step}`}
      description={data && `To ${data.model}, before conversion to its provider's format. Files appear by their hash.`}
    >
      {data && <SentTabs sent={data} />}
      {!data && (error ? <Callout tone="danger">{error.message}</Callout> : <SkeletonRows />)}
    </Dialog>
  );
}
