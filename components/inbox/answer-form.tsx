"use client";

import type { ReactNode } from "react";
import { sendMessageAction } from "@/app/(dashboard)/runs/actions";
import { Field } from "@/components/ui/field";
import { Form, SubmitButton, textOf } from "@/components/ui/form";
import { Textarea } from "@/components/ui/input";
import { useAction } from "@/components/ui/use-action";

export function AnswerForm({
  runId,
  invocationId,
  onDone,
}: {
  runId: string;
  invocationId: string;
  onDone: () => unknown;
}): ReactNode {
  const answer = useAction(sendMessageAction, { success: "Answer sent", onSuccess: onDone });
  return (
    <Form
      status={answer}
      onSubmit={(data) => answer.run({ runId, invocationId, mode: "answer", text: textOf(data, "text") })}
    >
      <Field name="text" label="Your answer">
        <Textarea required />
      </Field>
      <SubmitButton size="lg" className="max-md:w-full">
        Send the answer
      </SubmitButton>
    </Form>
  );
}
