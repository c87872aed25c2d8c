import { getToken } from "next-auth/jwt";
import { type Viewer, findViewer } from "@/lib/access/viewer";
import { readKey } from "@/lib/base/keys";
import { processWide } from "@/lib/base/process-wide";
import { settings } from "@/lib/base/settings";

export function authSecret(): string {
  return processWide("authSecret", () => readKey("auth").toString("base64"));
}

/** Browsers share cookies between the ports of a host, so the port keeps two local installs apart. */
export function sessionCookieName(): string {
  const { protocol, port } = new URL(settings().url);
  return `${protocol === "https:" ? "__Host-" : ""}reins-session${port && `-${port}`}`;
}

export async function viewerFromCookie(cookie: string | null): Promise<Viewer | undefined> {
  if (!cookie) return undefined;
  const claims = await getToken({
    req: { headers: { cookie } },
    secret: authSecret(),
    cookieName: sessionCookieName(),
  });
  return claims?.sub ? findViewer(claims.sub) : undefined;
}
