/** A finite number, or one in text, as the decimal that it is written as: `digits` times ten to the `exponent`. */
function decimalOf(value: number | string): { digits: bigint; exponent: number } {
  const [mantissa = "", exponent = "0"] = String(value).split("e");
  const [whole = "", fraction = ""] = mantissa.split(".");
  return { digits: BigInt(whole + fraction), exponent: Number(exponent) - fraction.length };
}

function exactSum(values: readonly (number | string)[]): { digits: bigint; exponent: number } {
  const decimals = values.map(decimalOf);
  const exponent = Math.min(...decimals.map((decimal) => decimal.exponent));
  const digits = decimals.reduce((sum, each) => sum + each.digits * 10n ** BigInt(each.exponent - exponent), 0n);
  return { digits, exponent };
}

/** The exact sum, as text that both `Number` and PostgreSQL read. */
export function sumDecimals(values: readonly (number | string)[]): string {
  const { digits, exponent } = exactSum(values);
  return `${digits}e${exponent}`;
}

/** Adds as people do, so that 0.1 and 0.2 make 0.3. */
export function addDecimals(a: number, b: number): number {
  return Number(sumDecimals([a, b]));
}

/** Whether `used + amount > max`, with no rounding. */
export function exceeds(used: number, amount: number, max: number): boolean {
  return !Number.isFinite(used) || exactSum([used, amount, -max]).digits > 0n;
}
