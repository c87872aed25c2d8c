import type { ReactNode } from "react";
import { isJsonObject, type Json } from "@/lib/base/json";
import { CodeBlock } from "./code-block";
import { Untrusted } from "./untrusted";

export function JsonView({ value, label = "JSON" }: { value: unknown; label?: string }): ReactNode {
  return <CodeBlock label={label} code={JSON.stringify(value ?? null, null, 2)} />;
}

function Value({ value }: { value: Json }): ReactNode {
  if (typeof value === "string") {
    return (
      <span className="before:text-muted before:content-['“'] after:text-muted after:content-['”']">
        <Untrusted text={value} indented={value.includes("\n")} />
      </span>
    );
  }
  if (typeof value !== "object" || value === null) return <span className="text-info">{JSON.stringify(value)}</span>;
  return <Untrusted text={JSON.stringify(value, null, 2)} indented />;
}

/** A call's arguments, whole: nothing is cut or scrolled away, and "5" looks different from 5. */
export function ArgumentsView({ value }: { value: Json }): ReactNode {
  if (!isJsonObject(value)) return <JsonView value={value} label="Arguments" />;
  const entries = Object.entries(value);
  if (entries.length === 0) return <p className="text-muted">No arguments.</p>;
  return (
    <dl className="grid grid-cols-[fit-content(40%)_minmax(0,1fr)] divide-y rounded-md border bg-subtle font-mono text-xs leading-5">
      {entries.map(([name, argument]) => (
        <div key={name} className="col-span-2 grid grid-cols-subgrid gap-x-5 px-3 py-1.5">
          <dt className="text-muted">
            <Untrusted text={name} />
          </dt>
          <dd>
            <Value value={argument} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
