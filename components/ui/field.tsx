"use client";

import { createContext, type ReactNode, use, useId } from "react";
import { cn } from "./cn";
import { FormStatus } from "./form";
import { issueAt } from "./use-action";

interface ControlProps {
  id?: string;
  name?: string | undefined;
  "aria-describedby"?: string | undefined;
  "aria-invalid"?: boolean;
}

const Control = createContext<ControlProps>({});

/** What ties a control to the label, hint and error of the field around it. */
export function useFieldControl(): ControlProps {
  return use(Control);
}

interface FieldProps {
  label: ReactNode;
  /** Names the control, and picks this field's issues from the form's. */
  name?: string;
  hint?: ReactNode;
  error?: string | undefined;
  optional?: boolean;
  className?: string;
  children: ReactNode;
}

export function Field({ label, name, hint, error, optional, className, children }: FieldProps): ReactNode {
  const id = useId();
  const { issues } = use(FormStatus);
  const problem = error ?? (name === undefined ? undefined : issueAt(issues, name));
  const note = problem ?? hint;
  return (
    <div className={cn("flex min-w-0 flex-col gap-1.5", className)}>
      <div className="flex items-baseline gap-2">
        <label htmlFor={id} className="font-medium">
          {label}
        </label>
        {optional && <span className="text-xs text-muted">Optional</span>}
      </div>
      <Control
        value={{ id, name, "aria-describedby": note ? `${id}-note` : undefined, "aria-invalid": Boolean(problem) }}
      >
        {children}
      </Control>
      {note && (
        <p id={`${id}-note`} className={cn("text-xs", problem ? "text-danger" : "text-muted")}>
          {note}
        </p>
      )}
    </div>
  );
}
