import { PrismaPg } from "@prisma/adapter-pg";
import type pg from "pg";
import { processWide } from "@/lib/base/process-wide";
import { type Prisma, PrismaClient } from "./generated/client";
import { pool } from "./pool";

export type Transaction = Prisma.TransactionClient;

const clients = processWide("prisma", () => new WeakMap<pg.Pool, PrismaClient>());

export function db(): PrismaClient {
  const connections = pool();
  let client = clients.get(connections);
  if (!client) {
    client = new PrismaClient({ adapter: new PrismaPg(connections) });
    clients.set(connections, client);
  }
  return client;
}
