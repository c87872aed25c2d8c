/** A process that was started with a channel to its parent stops when that parent dies, however it dies. */
export function followParent(): void {
  if (!process.send) return;
  const stop = (): void => void process.kill(process.pid, "SIGTERM");
  if (!process.connected) stop();
  process.once("disconnect", stop);
  process.channel?.unref();
}
