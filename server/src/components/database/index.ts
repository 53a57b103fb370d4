import type { Connection } from '../../naming/connection';
import { DATABASES, type DatabaseFamily } from '../../naming/databases';
import { passOn } from '../context/flows';
import type { ComponentContext, Handler } from '../context/index';
import { loadBulkFile, unload, writeBulkFile } from './bulk';
import { connectionOf, openConnection } from './connection';
import { writeEltTable } from './elt';
import { readDatabase } from './input';
import { writeDatabase } from './output';
import { callProcedure, runStatement } from './row';
import { writeDimension } from './scd';

type Role = (context: ComponentContext, family: DatabaseFamily | undefined) => void;

const connected =
  (handler: (context: ComponentContext, connection: Connection) => void): Role =>
  (context, family) =>
    handler(context, connectionOf(context, family));

/** What a database component does, by the end of its name: `Input` for tMysqlInput. */
export const DATABASE_ROLES: Record<string, Role> = {
  Connection: openConnection,
  Input: connected(readDatabase),
  Output: connected(writeDatabase),
  Row: connected(runStatement),
  SQLRow: connected(runStatement),
  SP: callProcedure,
  SCD: connected(writeDimension),
  OutputBulk: writeBulkFile,
  BulkExec: connected(loadBulkFile),
  // The staging file of the combined component is no dataset.
  OutputBulkExec: connected(writeDatabase),
  Unload: connected(unload),
  TableList: passOn,
  ColumnList: passOn,
  LastInsertId: passOn,
  Commit: passOn,
  Rollback: passOn,
  Close: passOn,
};

const ALIASES: Record<string, string | undefined> = {
  tGreenplumGPLoad: 'tGreenplumBulkExec',
  tTeradataFastLoad: 'tTeradataBulkExec',
  tTeradataMultiLoad: 'tTeradataBulkExec',
  tTeradataTPump: 'tTeradataBulkExec',
  tNetezzaNzLoad: 'tNetezzaBulkExec',
};

/** The handler of `t<Family><Role>` or `tELT<Family><Input|Map|Output>`. Generic ELT components use JDBC. */
export function databaseHandler(type: string): Handler | undefined {
  const [, elt, rest = ''] = /^t(ELT)?(.*)$/.exec(ALIASES[type] ?? type) ?? [];
  const families = [
    ...DATABASES.flatMap((family) => family.components.map((prefix) => ({ prefix, family }))),
    { prefix: 'JDBC', family: undefined },
  ];
  for (const { prefix, family } of elt ? [...families, { prefix: '', family: undefined }] : families) {
    const suffix = rest.startsWith(prefix) ? rest.slice(prefix.length) : '';
    const role = elt ? ELT_ROLES.get(suffix) : Object.hasOwn(DATABASE_ROLES, suffix) && DATABASE_ROLES[suffix];
    if (role) return (context) => role(context, family);
  }
  return undefined;
}

/** Inputs and maps only describe the statement that an output runs. */
const ELT_ROLES = new Map<string, Role>([
  ['Input', () => undefined],
  ['Map', () => undefined],
  ['Output', writeEltTable],
]);
