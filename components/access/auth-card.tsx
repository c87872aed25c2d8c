import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";

interface AuthCardProps {
  title: string;
  description?: ReactNode;
  footer?: ReactNode;
  children?: ReactNode;
}

/** The frame of every page outside a workspace. */
export function AuthCard({ title, description, footer, children }: AuthCardProps): ReactNode {
  return (
    <>
      <Card className="w-full space-y-5 p-6 shadow-xs">
        <div className="space-y-1 wrap-anywhere">
          <h1 className="text-lg font-semibold tracking-tight">{title}</h1>
          {description && <p className="text-muted">{description}</p>}
        </div>
        {children}
      </Card>
      {footer && (
        <div className="flex flex-wrap items-center justify-center gap-x-4 gap-y-2 text-center text-muted">
          {footer}
        </div>
      )}
    </>
  );
}
