/** What the process holds in JavaScript objects once the garbage is gone, in bytes. */
export function objectBytes(): number {
  gc!();
  return process.memoryUsage().heapUsed;
}

export const mebibytes = (bytes: number): string => `${(bytes / 2 ** 20).toFixed(1)} MiB`;
