"use client";

import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useEffect } from "react";
import { Part } from "@/components/calls/part";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { useRunScope } from "./run-context";

interface OmittedResultProps {
  callId: string;
  bytes: number;
  /** The reader has opened the call, so it loads without a second click. */
  asked: boolean;
}

/** Stands in for a long result until that is loaded. */
export function OmittedResult({ callId, bytes, asked }: OmittedResultProps): ReactNode {
  const { load } = useRunScope();
  const { mutate, isPending, error } = useMutation({ mutationFn: () => load({ call: callId }) });
  useEffect(() => {
    if (asked) mutate();
  }, [asked, mutate]);
  return (
    <Part title="Result">
      {error && <Callout tone="danger">{error.message}</Callout>}
      <Button size="sm" pending={isPending} onClick={() => mutate()}>
        Show the result ({bytes < 1e6 ? `${Math.round(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`})
      </Button>
    </Part>
  );
}
