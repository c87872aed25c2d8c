import { PrismaPg } from "@prisma/adapter-pg";
import type pg from "pg";
import { CONNECTION_WAIT_MS } from "@/lib/base/limits/operations";
import { processWide } from "@/lib/base/process-wide";
import { type Prisma, PrismaClient } from "./generated/client";
import { pool } from "./pool";

export type Transaction = Prisma.TransactionClient;

const clients = processWide("prisma", () => new WeakMap<pg.Pool, PrismaClient>());

export function db(): PrismaClient {
  const connections = pool();
  let client = clients.get(connections);
  if (!client) {
    // The pool bounds the wait for a connection, and says why. Prisma would give up after 2 s with a fault.
    const transactionOptions = { maxWait: 2 * CONNECTION_WAIT_MS };
    client = new PrismaClient({ adapter: new PrismaPg(connections), transactionOptions });
    clients.set(connections, client);
  }
  return client;
}
