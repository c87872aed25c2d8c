// The `node` package is a third party's copy of Node, and only a fallback. When npm itself runs on a Node that is new
// enough, npm scripts are given that one.
import { rmSync, symlinkSync } from "node:fs";

const OLDEST_NODE = 24;
const { npm_config_user_agent: userAgent = "", npm_node_execpath: nodeOfNpm } = process.env;
const link = new URL("../node_modules/.bin/node", import.meta.url);

if (nodeOfNpm && Number(/\bnode\/v(\d+)/.exec(userAgent)?.[1]) >= OLDEST_NODE) {
  rmSync(link, { force: true });
  symlinkSync(nodeOfNpm, link);
}
