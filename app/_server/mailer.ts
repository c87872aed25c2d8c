import type { SendMail } from "@/lib/access/mail";
import { canSendMail, sendMail } from "@/lib/notify/mail";

export function mailer(): SendMail | undefined {
  return canSendMail() ? sendMail : undefined;
}
