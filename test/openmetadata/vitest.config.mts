import { defineConfig } from 'vitest/config';

export default defineConfig({ test: { include: ['test/openmetadata/**/*.test.ts'], testTimeout: 120_000 } });
