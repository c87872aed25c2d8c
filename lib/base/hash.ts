import { hash } from "node:crypto";
import canonicalize from "canonicalize";

export function sha256Hex(data: string | Uint8Array): string {
  return hash("sha256", data, "hex");
}

/** The RFC 8785 form of a value. Throws on a lone surrogate. */
export function canonicalJson(value: unknown): string {
  return canonicalize(value) ?? "null";
}

export function hashJson(value: unknown): string {
  return sha256Hex(canonicalJson(value));
}
