import type { ReactNode } from "react";
import { orErrorPage, requireActor } from "@/app/_server/session";
import { RequestScreen } from "@/components/inbox/request-screen";
import { getInboxItem } from "@/lib/runs/queries/inbox-item";

export default async function RequestPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const item = await orErrorPage(getInboxItem(await requireActor(), await params));
  return <RequestScreen key={item.id} rendered={item} />;
}
