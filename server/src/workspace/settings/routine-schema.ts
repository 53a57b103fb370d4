import * as z from 'zod';

const routine = z
  .strictObject({
    sql: z
      .string()
      .min(1)
      .describe("What it runs, with {1}, {2} and so on for its arguments. Its result is made from a query's columns."),
    connection: z
      .string()
      .min(1)
      .describe('A connection component, such as tDBConnection_1. By default, the connection that it is given.'),
  })
  .partial();

export const routinesSchema = z
  .record(z.string().regex(/^[^\s.]+\.[^\s.]+$/), routine)
  .describe('Java methods, as Keys.regionOf or Keys.*. Without sql, the result is made from the arguments alone.');
