import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ErrorCodes } from 'vscode-languageserver-protocol';
import { ROOT, run } from '../cli/run';
import { openFiles } from '../lsp/support/client';
import { readJson, RELEASE } from './support';

const released = readJson(RELEASE, 'names.json');

function missing(names: string[], present: string[]): string[] {
  return names.filter((name) => !present.includes(name));
}

test.each(Object.entries<string[]>(released.commands))('%s has its flags and their choices', async (command, flags) => {
  const { stdout } = await run(ROOT, [command, '--help']);
  expect(stdout).toContain(`Usage: talend-lineage ${command} `);
  const entries = stdout.split(/\n {2}(?=-)/).map((entry) => entry.split(/[^\w-]+/));
  const isOffered = (words: string[]) =>
    entries.some((entry) => entry[0] === words[0] && missing(words, entry).length === 0);
  expect(flags.filter((flag) => !isOffered(flag.split(' ')))).toEqual([]);
});

test('the extension has its commands, views and settings', () => {
  const { commands, views, configuration } = readJson(ROOT, 'package.json').contributes;
  const present = [
    ...commands.map(({ command }) => command),
    ...Object.values(views).flatMap((group) => group.map(({ id }) => id)),
    ...[configuration].flat().flatMap(({ properties }) => Object.keys(properties)),
  ];
  expect(missing([...released.editorCommands, ...released.views, ...released.settings], present)).toEqual([]);
});

test('the configuration has its keys, their choices and the problem codes', () => {
  const namesIn = (schema, at = ''): string[] => [
    ...Object.entries(schema.properties ?? {}).flatMap(([key, inner]) => [at + key, ...namesIn(inner, `${at}${key}.`)]),
    ...[schema.anyOf, schema.items, schema.additionalProperties, schema.propertyNames]
      .flat()
      .flatMap((inner) => (inner ? namesIn(inner, at) : [])),
    ...(schema.enum ?? []).map((choice) => at + choice),
  ];
  expect(missing(released.configuration, namesIn(readJson(ROOT, 'schemas/talend-lineage.schema.json')))).toEqual([]);
});

test('the server answers every request', async () => {
  const { connection } = await openFiles({});
  const unknown: string[] = [];
  for (const method of [...released.requests, 'talendLineage/neverReleased']) {
    // Empty parameters may be refused, which also takes a handler.
    await connection
      .sendRequest(method, {})
      .catch(({ code }) => code === ErrorCodes.MethodNotFound && unknown.push(method));
  }
  expect(unknown).toEqual(['talendLineage/neverReleased']);
});

test.each(['cli.js', 'extension.js'])('%s knows what the server sends, and the commands in its links', (bundle) => {
  const code = readFileSync(path.join(ROOT, 'dist', bundle), 'utf8').replaceAll('\\\n', '');
  const names = code.match(/talendLineage[./][\w/]+/g) ?? [];
  expect(missing([...released.fromServer, ...released.clientCommands], names)).toEqual([]);
});
