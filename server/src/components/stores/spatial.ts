import type { Dataset } from '../../model/dataset';
import { familyNamed } from '../../naming/databases';
import { nameFile } from '../../naming/paths';
import { nameTable, tableNameOf } from '../../naming/tables';
import { readerOf, writerOf } from '../context/datasets';
import type { ComponentContext, Handler } from '../context/index';
import { reading } from './applications';
import { fieldNamed } from './records';

/** The readers and writers of the Talend Spatial extension. A feature's attributes are bound by their labels. */
export const SPATIAL: Record<string, Handler> = {
  sShapefileInput: reading(shapefile, { texts: ['CQL'] }),
  sShapefileOutput(context) {
    writerOf(shapefile, { lifecycle: context.settings.isOn('APPEND') ? undefined : 'OVERWRITE' })(context);
  },
  sPostgisInput(context) {
    const geometry = fieldNamed(context, context.settings.text('DB_COL'));
    readerOf(postgisTable, { nameOf: ({ name, type }) => (type === 'Geometry' && geometry) || name })(context);
  },
  sPostgisOutput: writerOf(postgisTable, {
    nameOf: ({ name, type }) => (type === 'Geometry' ? name : name.toLowerCase()),
  }),
};

function shapefile({ settings, naming }: ComponentContext): Dataset {
  return nameFile(naming, settings.part('FILENAME'));
}

function postgisTable({ settings, naming }: ComponentContext): Dataset {
  const connection = {
    family: familyNamed('postgres'),
    host: settings.part('DB_HOST'),
    port: settings.part('DB_PORT'),
    database: settings.part('DB_NAME'),
    schema: settings.part('DB_SCHEMA'),
  };
  return nameTable(naming, connection, tableNameOf(settings.part('DB_TABLE'), { isQuoted: true }));
}
