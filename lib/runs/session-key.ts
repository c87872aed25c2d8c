import { clock } from "@/lib/base/clock";
import { sha256Hex } from "@/lib/base/hash";
import { newId } from "@/lib/base/ids";
import { db } from "@/lib/db/client";

/** The id of the session that goes by a key, which is made if there is none. Only the key's hash is kept. */
export async function sessionForKey(workspaceId: string, name: string): Promise<string> {
  const key = sha256Hex(name);
  for (;;) {
    const session = await db().session.findUnique({ where: { workspaceId_key: { workspaceId, key } } });
    if (session && !session.erasedAt) return session.id;
    if (session) await db().session.update({ where: { id: session.id }, data: { key: null } });
    await db().session.createMany({
      data: { id: newId("ses"), workspaceId, key, createdAt: clock.date() },
      skipDuplicates: true,
    });
  }
}
