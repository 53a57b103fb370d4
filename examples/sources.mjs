// Prints the columns that a column first comes from: node sources.mjs PATH DATASET COLUMN
import process from 'node:process';
import { openLineage } from 'talend-lineage';

const [path, dataset, column] = process.argv.slice(2);
const { nodes, edges, complete } = await openLineage([path]).trace({ dataset, column, direction: 'upstream', rows: false });
const sources = nodes.filter((_, at) => !edges.some((edge) => edge.target === at));
for (const { name, column } of sources) process.stdout.write(`${name}.${column}\n`);
if (!complete) process.stdout.write('The path meets a gap, so there may be more.\n');
