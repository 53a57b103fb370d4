// Plain JavaScript, so that no compiler's time is counted. The files to parse come on standard input.
const { readFileSync } = require('node:fs');
const { XMLParser } = require('fast-xml-parser');

const parser = new XMLParser({ ignoreAttributes: false });
for (const file of readFileSync(0, 'utf8').split('\n')) parser.parse(readFileSync(file, 'utf8'));
