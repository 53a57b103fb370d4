import type { Connection } from '../../naming/connection';
import { DATABASES, type DatabaseFamily } from '../../naming/databases';
import { passOn } from '../context/flows';
import type { ComponentContext, Handler } from '../context/index';
import { applyDeclaration, type Declaration } from '../declaration';
import { exportTable, loadBulkFile, LOADER, unload, writeBulkFile } from './bulk';
import { applyChanges, CHANGE_READER, readChanges } from './changes';
import { connectionOf, openConnection } from './connection';
import { writeEltTable } from './elt';
import { createHiveTable, loadHiveTable, TABLE_CREATOR } from './hive';
import { readDatabase } from './input';
import { writeDatabase, WRITER } from './output';
import { callProcedure } from './procedure';
import { runStatement } from './row';
import { DIMENSION, writeDimension, writeDimensionFromTable } from './scd';

type Role = (context: ComponentContext, family: DatabaseFamily | undefined) => void;

const DATA_SOURCE: Declaration = {
  shownIf: { SPECIFY_DATASOURCE_ALIAS: { USE_EXISTING_CONNECTION: false, USE_SHARED_CONNECTION: false } },
  notFollowed: [
    {
      when: { SPECIFY_DATASOURCE_ALIAS: true },
      message:
        "In Talend Runtime it connects through a data source, which the job does not describe. Tables are named from the component's own settings.",
    },
  ],
};

/** Settings are hidden before the connection is read, since a hidden one may be its host. */
const connected =
  (handler: (context: ComponentContext, connection: Connection) => void, declaration: Declaration = {}): Role =>
  (context, family) => {
    applyDeclaration(context, DATA_SOURCE);
    if (applyDeclaration(context, declaration)) handler(context, connectionOf(context, family));
  };

const READER: Declaration = {
  notFollowed: [
    {
      when: { INPUT_SOURCE: /FILE/ },
      message: 'It reads files in place of a table or a query, which is not followed.',
      columns: 'unknown',
    },
  ],
};

/** What a database component does, by the end of its name: `Input` for tMysqlInput. */
export const DATABASE_ROLES: Record<string, Role> = {
  Connection(context, family) {
    applyDeclaration(context, DATA_SOURCE);
    openConnection(context, family);
  },
  Input: connected(readDatabase, READER),
  LookupInput: connected(readDatabase),
  Output: connected(writeDatabase, WRITER),
  Row: connected(runStatement),
  SQLRow: connected(runStatement),
  SP: connected(callProcedure),
  SCD: connected(writeDimension, DIMENSION),
  SCDELT: connected(writeDimensionFromTable, DIMENSION),
  CDC: connected(readChanges, CHANGE_READER),
  CDCOutput: connected(applyChanges),
  OutputBulk: writeBulkFile,
  BulkExec: connected(loadBulkFile, LOADER),
  // The staging file of the combined component is no dataset.
  OutputBulkExec: connected(writeDatabase, LOADER),
  Unload: connected(unload),
  FastExport: connected(exportTable),
  Load: connected(loadHiveTable),
  CreateTable: connected(createHiveTable, TABLE_CREATOR),
  Configuration: passOn,
  TableList: passOn,
  ColumnList: passOn,
  LastInsertId: passOn,
  Commit: passOn,
  Rollback: passOn,
  Close: passOn,
};

/** Components that do what another does, under a name of their own. */
export const DATABASE_ALIASES: Record<string, string | undefined> = {
  tGreenplumGPLoad: 'tGreenplumBulkExec',
  tNetezzaNzLoad: 'tNetezzaBulkExec',
  tTeradataFastLoad: 'tTeradataOutput',
  tTeradataFastLoadUtility: 'tTeradataBulkExec',
  tTeradataMultiLoad: 'tTeradataBulkExec',
  tTeradataTPump: 'tTeradataBulkExec',
  tTeradataTPTExec: 'tTeradataBulkExec',
  tTeradataTPTUtility: 'tTeradataOutputBulkExec',
  tTeradataTPTOutput: 'tTeradataOutputBulk',
};

/** The handler of `t<Family><Role>` or `tELT<Family><Input|Map|Output>`. Generic ELT components use JDBC. */
export function databaseHandler(type: string): Handler | undefined {
  const [, elt, rest = ''] = /^t(ELT)?(.*)$/.exec(DATABASE_ALIASES[type] ?? type) ?? [];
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
