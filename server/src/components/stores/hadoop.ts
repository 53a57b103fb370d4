import { flatten, mapText, render } from '../../java/value';
import type { Dataset } from '../../model/dataset';
import type { Use } from '../../model/step';
import { familyNamed } from '../../naming/databases';
import { withPieces } from '../../naming/name-part';
import { nameFile, nameHadoopFile, nameObject } from '../../naming/paths';
import { nameInService } from '../../naming/services';
import { nameTable, tableNameOf } from '../../naming/tables';
import { writerOf, type ReadOptions } from '../context/datasets';
import { passOn } from '../context/flows';
import type { ComponentContext, Handler } from '../context/index';
import { declared, type Declaration } from '../declaration';
import { combineRows, use } from '../flow';
import { aggregate } from '../rows/transforms';

const IN_LOWER_CASE: ReadOptions = { nameOf: ({ name }) => name.toLowerCase() };

/** HCatalog and Pig. */
export const HADOOP: Record<string, Handler> = {
  tHCatalogInput: (context) => context.datasets.readRecords(catalogTable(context), IN_LOWER_CASE),
  tHCatalogOutput: (context) => context.datasets.writeRecords(catalogTable(context), IN_LOWER_CASE),
  tHCatalogLoad: loadCatalogTable,
  tPigLoad: declared(storedBy('LOAD'), (context) =>
    context.datasets.readRecords(pigDataset(context, 'LOAD', 'INPUT_FILENAME')),
  ),
  tPigStoreResult: declared(
    storedBy('STORE'),
    writerOf((context) => pigDataset(context, 'STORE', 'OUTPUT_FILENAME')),
  ),
  tPigFilterColumns: passOn,
  tPigReplicate: passOn,
  tPigFilterRow({ settings, flows, steps }) {
    if (!settings.isOn('USE_ADVANCED_FILTER')) {
      return flows.passOn(flows.influenceOf('filter', settings.cells('FILTER_CONFIG', 'COLUMN_NAME')));
    }
    const words =
      flatten(settings.part('ADVANCED_FILTER').pieces)
        .replace(/'[^']*'/g, '')
        .match(/\w+/g) ?? [];
    flows.passOn(
      steps.influenceOfAll(
        'filter',
        words.map((word) => flows.main.field(word)),
      ),
    );
  },
  tPigSort: ({ settings, flows }) =>
    flows.passOn(flows.influenceOf('sort', settings.cells('SORT_KEY', 'INPUT_COLUMN'))),
  tPigDistinct: ({ flows, steps }) => flows.passOn(steps.influenceOfAll('group', flows.main.fields)),
  tPigAggregate: (context) => aggregate(context, 'KEY_FIELDS'),
  tPigJoin: (context) => joinFile(context, 'LOOKUP_FILENAME'),
  tPigCross: (context) => joinFile(context, 'CROSS_FILENAME'),
};

function storedBy(setting: string): Declaration {
  const message =
    'A function of its own loads or stores the rows, so the path is only assumed to be a file with these columns.';
  return { notFollowed: [{ when: { [setting]: /^CUSTOM$/ }, message, columns: 'assumed' }] };
}

/** The component has no setting for the file system, so its folder cannot be named. */
function loadCatalogTable(context: ComponentContext): void {
  const { settings, datasets, report } = context;
  const folder = settings.part('FILE_LOCATION');
  const message = `The table is loaded from ${render(folder.pieces)}, on a file system that only the catalog knows.`;
  report.unknown('procedure', message, folder.place);
  datasets.write(catalogTable(context), {});
}

/** tPigJoin and tPigCross take their second relation from a file, whose columns come after those of the flow. */
function joinFile(context: ComponentContext, setting: string): void {
  const { component, settings, flows, steps, datasets } = context;
  const { main } = flows;
  const file = pigDataset(context, '', setting);
  const declared = component.schemas.find(({ connector }) => connector === 'LOOKUP')?.columns;
  const read = (name: string): Use[] => use({ step: datasets.readColumn(name, file, name) });
  const keys = settings
    .table('JOIN_KEY')
    .flatMap((row) => [...use(main.field(row.INPUT_COLUMN)), ...read(row.LOOKUP_COLUMN?.text ?? '')]);
  datasets.read(file);
  const rows = combineRows([main, { influences: steps.influence('join', keys), sources: [file] }]);
  flows.send(rows, ({ name, place }, label, index) => {
    const own = main.fields[index];
    return steps.make(label, own ? use(own) : read(declared?.[index - main.fields.length]?.name ?? name), { place });
  });
}

function catalogTable({ settings, naming }: ComponentContext, host = settings.part('TEMPLETON_HOST')): Dataset {
  const connection = { family: familyNamed('hive'), host, database: settings.part('DATABASE_NAME') };
  return nameTable(naming, connection, tableNameOf(settings.part('TABLE_NAME')));
}

/** Only the first component of a Pig script holds the cluster's address. */
function pigDataset(context: ComponentContext, kind: string, file: string): Dataset {
  const { node, walk, settings, naming } = context;
  if (settings.value(kind).startsWith('HCat')) {
    const server = settings.part('THRIFT_SERVER');
    const pieces = mapText(server.pieces, (each) => each.replace('thrift://', ''));
    return catalogTable(context, withPieces(server, pieces));
  }
  let first = node;
  for (let steps = walk.graph.nodes.size; steps > 0 && first.component.type !== 'tPigLoad'; steps--) {
    first = first.incoming.find((edge) => edge.kind === 'main')?.source ?? first;
  }
  const load = first === node ? context : walk.contextOf(first);
  if (settings.value(kind) === 'HBaseStorage') {
    const [address, port] = [settings.part('ZOOKEEPER_QUORUM'), settings.part('ZOOKEEPER_CLIENT_PORT')];
    return nameInService(naming, { system: 'hbase', kind: 'table', address, port }, settings.part('HBASE_TABLE'));
  }
  if (load.settings.isOn('LOCAL')) return nameFile(naming, settings.part(file));
  if (settings.isOn('S3_LOCATION', 'S3_LOCATION_LOAD')) {
    return nameObject(naming, 's3', settings.part('S3_BUCKET', 'S3_BUCKET_LOAD'), settings.part());
  }
  return nameHadoopFile(naming, load.settings.part('FS_DEFAULT_NAME'), settings.part(file));
}
