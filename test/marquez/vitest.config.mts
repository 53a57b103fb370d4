import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/marquez/**/*.test.ts'],
    globalSetup: 'test/marquez/find-marquez.ts',
    // The files share datasets, and Marquez stores an event without a transaction.
    fileParallelism: false,
    testTimeout: 1_200_000,
  },
});
