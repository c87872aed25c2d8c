import { Check, Flag } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { ReviewView } from "@/lib/audit/reports/reviews";

export function ReviewMark({ mark }: Pick<ReviewView, "mark">): ReactNode {
  return mark === "flagged" ? (
    <Badge tone="danger">
      <Flag /> Flagged
    </Badge>
  ) : (
    <Badge tone="info">
      <Check /> Reviewed
    </Badge>
  );
}
