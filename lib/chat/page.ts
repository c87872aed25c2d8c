import { z } from "zod";
import { AppError } from "@/lib/base/errors";
import { countOnPage, pageQuerySchema } from "@/lib/base/page";
import { type ChatView, chatViewSchema } from "./view";

export const chatPageQuerySchema = pageQuerySchema.pick({ cursor: true });

export const chatPageSchema = chatViewSchema.extend({
  nextCursor: z.string().optional().describe("Only if there are earlier messages than fit. Give it as `cursor`."),
});

/** A conversation with its latest messages, or those before `cursor`: as many as fit on a page. */
export function pageOfChat(view: ChatView, cursor?: string): z.output<typeof chatPageSchema> {
  const end = cursor === undefined ? view.messages.length : view.messages.findIndex(({ id }) => id === cursor);
  if (end < 0) throw new AppError("invalid", "cursor: Use the nextCursor of the previous page.");
  const start = end - countOnPage(view.messages.slice(0, end).reverse());
  const messages = view.messages.slice(start, end);
  return { ...view, messages, ...(start > 0 && { nextCursor: messages[0]?.id }) };
}
