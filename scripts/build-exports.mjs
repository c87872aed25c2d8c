// Builds what package.json exports: each of its entries is a file of lib/client.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, posix } from "node:path";
import { build } from "esbuild";

const TYPES = "dist/types";

const entries = Object.values(JSON.parse(readFileSync("package.json", "utf8")).exports)
  .filter((entry) => entry.types)
  .map((entry) => `lib/client/${basename(entry.default, ".mjs")}.ts`);

/** A user's compiler knows neither the `@/` alias nor imports without an extension. */
function portable(file, text) {
  return text.replace(/(?<=from "|import\(")(@\/|\.\.?\/)[^"]+/g, (path) => {
    const target = path.startsWith("@/") ? posix.join(TYPES, path.slice(2)) : posix.join(dirname(file), path);
    const whole = existsSync(`${target}.d.ts`) ? target : `${target}/index`;
    return `./${posix.relative(dirname(file), whole)}.js`;
  });
}

function buildTypes() {
  rmSync(TYPES, { recursive: true, force: true });
  const config = "dist/tsconfig.json";
  const compilerOptions = { noEmit: false, declaration: true, emitDeclarationOnly: true, incremental: false };
  writeFileSync(
    config,
    JSON.stringify({
      extends: "../tsconfig.json",
      compilerOptions: { ...compilerOptions, noCheck: true, rootDir: "..", outDir: "types" },
      include: entries.map((entry) => `../${entry}`),
    }),
  );
  execFileSync(process.execPath, [join("node_modules", "typescript", "bin", "tsc"), "-p", config], {
    stdio: "inherit",
  });
  rmSync(config);
  for (const name of readdirSync(TYPES, { recursive: true }).filter((found) => found.endsWith(".d.ts"))) {
    const file = posix.join(TYPES, name);
    writeFileSync(file, portable(file, readFileSync(file, "utf8")));
  }
}

rmSync("dist/client", { recursive: true, force: true });
await build({
  entryPoints: entries,
  outdir: "dist/client",
  outExtension: { ".js": ".mjs" },
  bundle: true,
  splitting: true,
  packages: "external",
  platform: "node",
  format: "esm",
  target: "node22",
});
buildTypes();
