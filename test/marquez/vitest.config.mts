import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/marquez/**/*.test.ts'],
    globalSetup: 'test/marquez/find-marquez.ts',
    testTimeout: 1_200_000,
  },
});
