import { expect, it } from 'vitest';
import { DATABASE_ROLES } from '../../server/src/components/database/index';
import { builtInHandler, COMPONENT_GROUPS } from '../../server/src/components/registry';
import { DATABASES } from '../../server/src/naming/databases';
import { componentsPage, documented } from '../support/component-table';

const listed = [...documented('seen'), ...documented('never seen')];

it('the manual lists only components that are supported, each once', () => {
  expect(listed.filter((type) => !builtInHandler(type))).toEqual([]);
  expect(listed).toHaveLength(new Set(listed).size);
});

it('the manual lists every supported component, family and role', () => {
  const inputs = DATABASES.flatMap(({ components }) => components.slice(0, 1).map((prefix) => `t${prefix}Input`));
  const supported = [...Object.values(COMPONENT_GROUPS).flatMap(Object.keys), ...inputs];
  expect(supported.filter((type) => !listed.includes(type))).toEqual([]);
  const isMentioned = (role: string) => listed.includes(`tMysql${role}`) || componentsPage.includes(`\`${role}\``);
  expect(Object.keys(DATABASE_ROLES).filter((role) => !isMentioned(role))).toEqual([]);
});
