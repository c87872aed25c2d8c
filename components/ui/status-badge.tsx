import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "./badge";
import { type StatusKind, statusLook } from "./statuses";

export function StatusBadge({
  kind,
  value,
  className,
}: {
  kind: StatusKind;
  value: string;
  className?: string;
}): ReactNode {
  const { icon: Icon, tone, label, explanation } = statusLook(kind, value);
  return (
    <Badge tone={tone} title={explanation} className={className}>
      <Icon className={Icon === LoaderCircle ? "animate-spin" : undefined} />
      {label}
    </Badge>
  );
}
