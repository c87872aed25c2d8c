import type { Link } from "../link";
import { type Faults, type Scene, until } from "./scene";

/** Ends when Reins has given up the connections on which it waited. Idle ones stay silent until it tries them. */
async function silence(link: Link, nudge?: () => void): Promise<boolean> {
  if (nudge) await until(link.isBusy, nudge);
  const { replaced } = link.silences();
  const wasNoticed = () => link.silences().waiting > 0 || link.silences().replaced > replaced;
  link.silence();
  const noticed = await until(wasNoticed, nudge);
  await until(() => link.silences().waiting === 0);
  return noticed;
}

/** No process is killed in these rounds, since that would close its links for it. */
export function silences({ deployment, workload, hosts, takeovers, dice, provoke }: Scene, round: number): Faults {
  async function silenceDatabase(kind: string, members: unknown[]): Promise<boolean> {
    using _ = takeovers.amidSilence();
    const name = `${kind} ${dice.pick(`silent ${kind} ${round}`, [...members.keys()])}`;
    return await silence(hosts.databaseLinks.get(name) as Link);
  }
  const { runner, shop, sql } = workload.links;
  return {
    "worker's database links silent": () => silenceDatabase("worker", deployment.workers),
    "web process's database links silent": () => silenceDatabase("web", deployment.webs),
    "runner links silent": () => silence(runner, () => provoke("shell")),
    "HTTP tool links silent": () => silence(shop, () => provoke("allowed")),
    "SQL tool links silent": () => silence(sql, () => provoke("sql")),
  };
}
