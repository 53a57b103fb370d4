import { defineConfig } from 'vitest/config';

// These start PostgreSQL and MariaDB, from Debian's packages.
export default defineConfig({
  test: { include: ['test/databases/**/*.test.ts'], testTimeout: 600_000, hookTimeout: 600_000 },
});
