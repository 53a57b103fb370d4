import { expect, it } from 'vitest';
import { DATABASE_ALIASES, DATABASE_ROLES } from '../../server/src/components/database/index';
import { builtInHandler, COMPONENT_GROUPS } from '../../server/src/components/registry';
import { DATABASES } from '../../server/src/naming/databases';
import { documented, documentedEndings, documentedFamilies } from '../support/component-table';

const listed = [...documented('seen'), ...documented('never seen')];

it('the manual lists only components that are supported, each once', () => {
  expect(listed.filter((type) => !builtInHandler(type))).toEqual([]);
  expect(listed).toHaveLength(new Set(listed).size);
});

it('the manual lists every supported component, family and role', () => {
  const supported = [...Object.values(COMPONENT_GROUPS), DATABASE_ALIASES].flatMap(Object.keys);
  expect(supported.filter((type) => !listed.includes(type))).toEqual([]);
  expect(documentedFamilies).toEqual(expect.arrayContaining(DATABASES.flatMap(({ components }) => components)));
  expect(documentedEndings.toSorted()).toEqual(Object.keys(DATABASE_ROLES).sort());
});
