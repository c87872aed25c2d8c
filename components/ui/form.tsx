"use client";

import { type ComponentProps, createContext, type ReactNode, use } from "react";
import { Button, type ButtonProps } from "./button";
import { Callout } from "./callout";
import { cn } from "./cn";
import type { ActionStatus } from "./use-action";

export const FormStatus = createContext<ActionStatus>({ pending: false, error: undefined, issues: [] });

interface FormProps extends Omit<ComponentProps<"form">, "action" | "onSubmit"> {
  /** From `useAction`. Its issues appear under the fields of the same name. */
  status: ActionStatus;
  onSubmit: (data: FormData) => void;
}

/** Unlike `<form action>`, it keeps what was typed. Cmd/Ctrl+Enter submits from any field. */
export function Form({ status, onSubmit, className, children, ...props }: FormProps): ReactNode {
  return (
    <FormStatus value={status}>
      <form
        // Before hydration the browser submits by itself, and a GET would put passwords in the address.
        method="post"
        {...props}
        className={cn("space-y-4", className)}
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          if (!status.pending) onSubmit(new FormData(event.currentTarget));
        }}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || !(event.metaKey || event.ctrlKey)) return;
          event.preventDefault();
          event.stopPropagation();
          if (!event.repeat) event.currentTarget.requestSubmit();
        }}
      >
        {children}
        {status.error && <Callout tone="danger">{status.error}</Callout>}
      </form>
    </FormStatus>
  );
}

export function SubmitButton(props: ButtonProps): ReactNode {
  return <Button type="submit" variant="primary" pending={use(FormStatus).pending} {...props} />;
}

/** The text of one field of a submitted form. */
export function textOf(data: FormData, name: string): string {
  const value = data.get(name);
  return typeof value === "string" ? value : "";
}
