"use client";

import { Tooltip as Radix } from "radix-ui";
import { type ReactNode, useState } from "react";

/** Opens on hover, on focus and on a tap. The child must be one element. */
export function Tooltip({ content, children }: { content: ReactNode; children: ReactNode }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <Radix.Root open={open} onOpenChange={setOpen}>
      <Radix.Trigger
        asChild
        onPointerUp={(event) => {
          // After the click that follows, which Radix takes as a reason to close.
          if (event.pointerType === "touch") setTimeout(() => setOpen(true), 50);
        }}
      >
        {children}
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          sideOffset={6}
          collisionPadding={8}
          className="z-60 max-w-72 rounded-md border bg-raised px-2 py-1.5 text-xs text-fg shadow-overlay"
        >
          {content}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
