import { COMMAND_LIMITS } from "@/lib/base/limits/runners";

export type Mask = (text: string) => string;

const MASK = "[masked]";
/** Shorter values, such as `1` or `true`, would match ordinary output. */
const MIN_MASKED_CHARS = 6;

/** Hides credentials as they are, line by line, and in the encodings that programs commonly print them in. */
export function maskOf(credentials: string[]): Mask {
  const forms = credentials
    .filter((value) => value.length >= MIN_MASKED_CHARS)
    .flatMap((value) => [
      ...value.split(/[\r\n]+/),
      JSON.stringify(value).slice(1, -1),
      encodeURIComponent(value.toWellFormed()),
      Buffer.from(value).toString("base64"),
    ])
    .filter((form) => form.length >= MIN_MASKED_CHARS)
    .sort((a, b) => b.length - a.length);
  return (text) => forms.reduce((masked, form) => masked.replaceAll(form, MASK), text);
}

/** Collects output in whole, masked lines. Of a great deal it keeps the start and the end. */
export class ProgramOutput {
  readonly #mask: Mask;
  readonly #onLines: (text: string) => void;
  #head = "";
  #tail = "";
  #total = 0;

  constructor(mask: Mask, onLines: (text: string) => void) {
    this.#mask = mask;
    this.#onLines = onLines;
  }

  /** Each stream has its own unfinished line, so that stderr cannot land in the middle of a credential. */
  stream(): { write: (chunk: string) => void; end: () => void } {
    let open = "";
    return {
      write: (chunk) => {
        open = this.#mask(open + chunk);
        let cut = Math.max(open.lastIndexOf("\n"), open.lastIndexOf("\r")) + 1;
        if (open.length - cut > COMMAND_LIMITS.lineChars) cut = open.length - COMMAND_LIMITS.lineChars / 2;
        this.#add(open.slice(0, cut));
        open = open.slice(cut);
      },
      end: () => {
        this.#add(open);
        open = "";
      },
    };
  }

  text(): string {
    const leftOut = this.#total - this.#head.length - this.#tail.length;
    const gap = leftOut > 0 ? `\n[${leftOut} characters of output are left out here.]\n` : "";
    return (this.#head + gap + this.#tail).toWellFormed();
  }

  #add(text: string): void {
    if (!text) return;
    this.#onLines(text);
    this.#total += text.length;
    const room = COMMAND_LIMITS.headChars - this.#head.length;
    this.#head += text.slice(0, room);
    this.#tail = (this.#tail + text.slice(room)).slice(-COMMAND_LIMITS.tailChars);
  }
}
