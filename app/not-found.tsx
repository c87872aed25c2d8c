import type { ReactNode } from "react";
import { NotFound } from "@/components/shell/not-found";

export default function UnknownAddress(): ReactNode {
  return (
    <main className="grid min-h-dvh place-items-center">
      <NotFound />
    </main>
  );
}
