import { type NextRequest, NextResponse } from "next/server";
import { PATH_HEADER } from "@/app/_server/return-path";

function contentSecurityPolicy(nonce: string): string {
  // In development, React rebuilds the server's stack traces with eval.
  const development = process.env.NODE_ENV === "development" ? " 'unsafe-eval'" : "";
  return [
    "default-src 'self'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'${development}`,
    // Menus, toasts and editors set styles inline. No style can load anything from another site.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
}

/** Gives each page its security headers and its own address. It decides nothing about who may see it. */
export function proxy(request: NextRequest): NextResponse {
  const nonce = btoa(crypto.randomUUID());
  const policy = contentSecurityPolicy(nonce);
  const headers = new Headers(request.headers);
  // Next.js finds the nonce for its own scripts in the request's policy.
  headers.set("content-security-policy", policy);
  headers.set("x-nonce", nonce);
  headers.set(PATH_HEADER, request.nextUrl.pathname + request.nextUrl.search);
  return NextResponse.next({
    request: { headers },
    headers: {
      "content-security-policy": policy,
      "cross-origin-opener-policy": "same-origin",
      "permissions-policy": "camera=(), microphone=(), geolocation=(), payment=()",
      "referrer-policy": "same-origin",
      "x-content-type-options": "nosniff",
      ...(process.env.REINS_URL?.startsWith("https:") && { "strict-transport-security": "max-age=31536000" }),
    },
  });
}

// The API is left out, because this costs time on every request.
export const config = { matcher: "/((?!api/|_next/static/|icon.svg).*)" };
