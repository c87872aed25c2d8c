export interface FilePath {
  /** Relative to the folder, with `/` between segments and no `.` or `..`. The folder itself is `.`. */
  path: string;
  name: string;
  segments: string[];
}

/** The one spelling of a path that rules compare with. Throws if it is absolute or leaves the folder. */
export function normalizePath(path: string): FilePath {
  if (/^([/\\]|[a-z]:[/\\])/i.test(path)) throw new Error("The path is not relative to the folder");
  // A backslash separates segments on Windows and is part of a name elsewhere, so `a\..\b` has two meanings.
  if (path.includes("\\")) throw new Error("The path holds a backslash");
  const segments: string[] = [];
  for (const segment of path.normalize("NFC").split("/")) {
    if (segment === "..") {
      if (segments.pop() === undefined) throw new Error("The path leaves the folder");
    } else if (segment !== "" && segment !== ".") {
      segments.push(segment);
    }
  }
  return { path: segments.join("/") || ".", name: segments.at(-1) ?? ".", segments };
}
