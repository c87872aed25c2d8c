// Preloaded into each process under test. It breaks that process's clock and disk as the file at CHAOS_CONTROL says,
// and prints a line when a fault has taken hold. The machine's own clock and disks are left alone.
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");
const { isMainThread } = require("node:worker_threads");

const READ_EVERY_MS = 100;

const read = () => JSON.parse(fs.readFileSync(process.env.CHAOS_CONTROL, "utf8"));
const announce = (what) => isMainThread && fs.writeSync(1, `chaos: ${what}\n`);

let control = read();
setInterval(() => {
  const { clockMs } = control;
  control = read();
  if (control.clockMs !== clockMs) announce("the clock stepped");
}, READ_EVERY_MS).unref();

const RealDate = Date;
const now = () => RealDate.now() + control.clockMs;
globalThis.Date = new Proxy(RealDate, {
  construct: (target, args, made) => Reflect.construct(target, args.length > 0 ? args : [now()], made),
  apply: () => new RealDate(now()).toString(),
  get: (target, name) => (name === "now" ? now : target[name]),
});
Object.defineProperty(performance, "timeOrigin", { value: performance.timeOrigin + control.clockMs });
if (control.clockMs !== 0) announce("the clock is skewed");

function noSpace(syscall) {
  announce("the disk is full");
  const error = new Error(`ENOSPC: no space left on device, ${syscall}`);
  return Object.assign(error, { code: "ENOSPC", errno: -28, syscall });
}

// As on a real full disk, a file can still be made, emptied, renamed and removed, but gets no content.
const { writeFileSync, copyFileSync, mkdirSync, renameSync } = fs;
fs.writeFileSync = (file, data, options) => {
  if (!control.diskFull || data.length === 0) return writeFileSync(file, data, options);
  writeFileSync(file, "", options);
  throw noSpace("write");
};
fs.copyFileSync = (...args) => {
  if (control.diskFull) throw noSpace("copyfile");
  return copyFileSync(...args);
};
fs.mkdirSync = (path, options) => {
  if (control.diskFull && !fs.existsSync(path)) throw noSpace("mkdir");
  return mkdirSync(path, options);
};

// Between the first and the second file of a working copy's change, it stops and waits to be killed.
fs.renameSync = (from, to) => {
  if (control.haltInApply && /\/\.reins-\w+\/new-1$/.test(String(from))) {
    announce("halfway through an apply");
    process.kill(process.pid, "SIGSTOP");
  }
  return renameSync(from, to);
};
syncBuiltinESMExports();
