import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // These need real programs and have their own commands.
    exclude: [
      'test/editor/**',
      'test/routine/**',
      'test/marquez/**',
      'test/databases/**',
      'test/openmetadata/**',
      'test/corpus/**',
      'test/release/**',
    ],
    // Loading the Java parser costs more than most test files do.
    isolate: false,
    // Vitest would leave one core free, which on two cores runs one file at a time.
    maxWorkers: '100%',
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
