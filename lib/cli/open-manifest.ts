import { readFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { getHeapStatistics } from "node:v8";
import { AppError, messageOf, parseInput } from "@/lib/base/errors";
import { isJsonObject } from "@/lib/base/json";
import { CATALOG_LIMITS } from "@/lib/base/limits/catalog";
import { skillPathSchema } from "@/lib/catalog/skill-config";
import { type ManifestFile, readManifestFile } from "@/lib/manifest/manifest-file";
import { readSkillAt } from "./skill-folder";

const HEAP_BYTES_PER_TOKEN = 500;

/** Puts each skill that the manifest names by its path in that place. */
async function fillSkills({ manifest, describe }: ManifestFile, folder: string): Promise<void> {
  const skills = Array.isArray(manifest.skills) ? manifest.skills : [];
  for (const [i, item] of skills.entries()) {
    if (!isJsonObject(item) || !("path" in item)) continue;
    try {
      const { path, name } = parseInput(skillPathSchema, item);
      skills[i] = { ...(await readSkillAt(resolve(folder, path))), ...(name && { name }) };
    } catch (error) {
      throw new AppError("invalid", describe({ path: `skills[${i}].path`, message: messageOf(error) }));
    }
  }
  if (Buffer.byteLength(JSON.stringify(skills)) > CATALOG_LIMITS.manifestBytes) {
    const message = `With their files, these pass a manifest's limit of ${CATALOG_LIMITS.manifestBytes / 2 ** 20} MB. Apply them from several manifests, or add the large ones on the Skills page.`;
    throw new AppError("too_large", describe({ path: "skills", message }));
  }
}

/** `-` is standard input. */
export async function openManifest(path: string): Promise<ManifestFile> {
  const name = path === "-" ? "stdin" : path;
  const bytes = await (path === "-" ? buffer(process.stdin) : readFile(path)).catch((error: unknown) => {
    throw new AppError("invalid", `${name} could not be read: ${messageOf(error)}`);
  });
  // The command has its process to itself, so it reads as much as its heap can hold.
  const file = readManifestFile(name, bytes, Math.floor(getHeapStatistics().heap_size_limit / HEAP_BYTES_PER_TOKEN));
  await fillSkills(file, dirname(path));
  return file;
}
