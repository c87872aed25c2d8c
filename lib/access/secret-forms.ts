import { ACCESS_LIMITS } from "@/lib/base/limits/access";

/** Matches the end of a secret's name, so that it may carry a prefix such as `header:`. */
const PLAIN_HEADER = /(^|[:./])(accept(-language|-encoding|-charset)?|content-type|user-agent)$|-version$/i;

export function isPlainHeader(name: string): boolean {
  return PLAIN_HEADER.test(name);
}

const longEnough = (text: string): boolean => text.length >= ACCESS_LIMITS.minMaskedChars;

/** The value, and the credentials inside it when it is an `Authorization` header's. */
function credentialsIn(value: string): string[] {
  const [, scheme, token] = /^([a-z][\w-]*) +(\S+)$/i.exec(value) ?? [];
  if (!scheme || !token) return [value];
  if (scheme.toLowerCase() !== "basic") return [value, token];
  const pair = Buffer.from(token, "base64").toString();
  const [user = "", ...rest] = pair.split(":");
  const password = rest.join(":");
  // Some services take the key as the user name, with an empty or a dummy password.
  return [value, token, pair, longEnough(password) ? password : user];
}

const jsonEscaped = (text: string): string => JSON.stringify(text).slice(1, -1);
const unicodeEscape = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Encoders differ: Python escapes all but ASCII, PHP the slash too, and Go the characters of HTML. */
function jsonForms(value: string): string[] {
  const once = jsonEscaped(value);
  const ascii = once.replace(/[\u0080-\uffff]/g, unicodeEscape);
  const forms = [once, ascii, ascii.replaceAll("/", "\\/"), once.replace(/[<>&]/g, unicodeEscape)];
  return [...forms, ...forms.map(jsonEscaped)];
}

function urlForms(value: string): string[] {
  const component = encodeURIComponent(value.toWellFormed());
  const forms = [component, component.replaceAll("%2F", "/"), new URLSearchParams({ v: value }).toString().slice(2)];
  return [...forms, ...forms.map((form) => form.replace(/%[0-9A-F]{2}/g, (escape) => escape.toLowerCase()))];
}

/** Inside a longer encoded text, a value starts at one of three offsets, and its edges mix with its neighbours. */
function base64Forms(value: string): string[] {
  const bytes = Buffer.from(value);
  const inner = [0, 1, 2].map((offset) =>
    Buffer.concat([Buffer.alloc(offset), bytes])
      .toString("base64")
      .slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3)),
  );
  const urlSafe = inner.map((form) => form.replaceAll("+", "-").replaceAll("/", "_"));
  return [bytes.toString("base64"), bytes.toString("base64url"), ...inner, ...urlSafe];
}

/** The ways in which a service might echo a secret. */
export function formsOf(secret: string): string[] {
  return credentialsIn(secret.trim())
    .filter(longEnough)
    .flatMap((value) => [value, ...jsonForms(value), ...urlForms(value), ...base64Forms(value)]);
}
