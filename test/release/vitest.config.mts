import { defineConfig } from 'vitest/config';

// Installing from a git URL fetches every dependency and builds.
export default defineConfig({
  test: { include: ['test/release/*.test.ts'], testTimeout: 900_000, hookTimeout: 900_000 },
});
