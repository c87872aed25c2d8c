/** One value for the whole process, although Next.js loads a module once for each bundle and on each edit. */
export function processWide<Value>(name: string, create: () => Value): Value {
  const holder = globalThis as Record<symbol, Value | undefined>;
  return (holder[Symbol.for(`reins.${name}`)] ??= create());
}
