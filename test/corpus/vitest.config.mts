import { defineConfig } from 'vitest/config';

// These read the public projects in ../shared/corpus, which is not part of the repository.
export default defineConfig({
  test: { include: ['test/corpus/**/*.test.ts'], fileParallelism: false, testTimeout: 900_000, hookTimeout: 900_000 },
});
