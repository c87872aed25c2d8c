/** The address of Reins, without a trailing slash. */
export function addressOf(url = process.env.REINS_URL || "http://localhost:3000"): string {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw new TypeError("The address of Reins must be a URL such as https://reins.example.com.");
  return url.replace(/\/+$/, "");
}

/** A token as given, or else from the environment. No message repeats it. */
export function tokenOf(given: string | undefined, variable: string): string {
  const token = (given ?? process.env[variable])?.trim();
  if (!token || !/^[\x21-\x7e]+$/.test(token)) throw new TypeError(`Give a token, or set ${variable} to one.`);
  return token;
}
