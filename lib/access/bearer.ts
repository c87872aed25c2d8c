import { randomBytes, timingSafeEqual } from "node:crypto";
import { sha256Hex } from "@/lib/base/hash";

/** A random token, and the hash that is stored in its place. The prefix lets secret scanners know it. */
export function newBearer(prefix: string): { token: string; hash: string } {
  const token = `reins_${prefix}_${randomBytes(32).toString("base64url")}`;
  return { token, hash: sha256Hex(token) };
}

/** The token in an `Authorization` header. */
export function bearerOf(header: string | null | undefined): string | undefined {
  return /^Bearer +(\S+)$/i.exec(header ?? "")?.[1];
}

/** Compares in constant time. */
export function sameToken(given: string, expected: string): boolean {
  return timingSafeEqual(Buffer.from(sha256Hex(given)), Buffer.from(sha256Hex(expected)));
}
