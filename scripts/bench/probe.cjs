// Preloaded into a measured process. It reports its usage on exit, and its live heap when asked over IPC.
const { writeFileSync } = require('node:fs');

process.on('exit', () => {
  if (process.env.BENCH_USAGE_FILE)
    writeFileSync(process.env.BENCH_USAGE_FILE, JSON.stringify(process.resourceUsage()));
});

if (process.send) {
  process.on('message', () => {
    globalThis.gc();
    process.send(process.memoryUsage().heapUsed);
  });
}

// A crash ends with status 1 too, and would be measured as a quick run.
process.on('uncaughtExceptionMonitor', () => process.on('exit', () => (process.exitCode = 70)));
