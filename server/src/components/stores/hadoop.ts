import { render } from '../../java/value';
import type { Dataset } from '../../model/dataset';
import type { Use } from '../../model/step';
import { connectionFromUrl } from '../../naming/connection';
import { familyNamed } from '../../naming/databases';
import { withPieces, type NamePart } from '../../naming/name-part';
import { nameHadoopFile } from '../../naming/paths';
import { nameTable, tableNameOf } from '../../naming/tables';
import { combineRows, use } from '../flow';
import { cells, influenceOf, influenceOfAll, passOn } from '../passing';
import { readRecords, writeRecords } from '../records';
import { aggregate } from '../rows/transforms';
import type { Handler, Site } from '../site';
import { sourceStep } from '../source-step';
import { hadoopFile } from './files';
import { transfer } from './transfers';

/** HCatalog, Pig and Sqoop. */
export const HADOOP: Record<string, Handler> = {
  tHCatalogInput: (site) => readRecords(site, catalogTable(site), { nameOf: ({ name }) => name.toLowerCase() }),
  tHCatalogOutput: (site) => writeRecords(site, catalogTable(site), { nameOf: ({ name }) => name.toLowerCase() }),
  tHCatalogLoad: loadCatalogTable,
  tPigLoad: (site) => readRecords(site, pigDataset(site, 'LOAD', 'INPUT_FILENAME')),
  tPigStoreResult: (site) =>
    site.inputs.length > 0 ? writeRecords(site, pigDataset(site, 'STORE', 'OUTPUT_FILENAME')) : undefined,
  tPigFilterColumns: passOn,
  tPigFilterRow: (site) => passOn(site, influenceOf(site, 'filter', cells(site, 'FILTER_CONFIG', 'COLUMN_NAME'))),
  tPigSort: (site) => passOn(site, influenceOf(site, 'sort', cells(site, 'SORT_KEY', 'INPUT_COLUMN'))),
  tPigDistinct: (site) => passOn(site, influenceOfAll(site, 'group', site.main.fields)),
  tPigAggregate: (site) => aggregate(site, 'KEY_FIELDS'),
  tPigJoin: (site) => joinFile(site, 'LOOKUP_FILENAME'),
  tPigCross: (site) => joinFile(site, 'CROSS_FILENAME'),
  tSqoopImport(site) {
    const table = nameTable(site, connectionFromUrl(site.part('CONNECTION')), tableNameOf(site.part('TABLE')));
    transfer(site, table, hadoopFile(site, site.part(site.settings.isOn('USE_TARGET') ? 'TARGET' : 'TABLE')));
  },
};

/** The component has no setting for the file system, so its folder cannot be named. */
function loadCatalogTable(site: Site): void {
  const folder = site.part('FILE_LOCATION');
  const message = `The table is loaded from ${render(folder.pieces)}, on a file system that only the catalog knows.`;
  site.gap('unknown', 'procedure', message, folder.place);
  site.write(catalogTable(site), {});
}

/** The second relation is a file. Its columns follow those of the flow. */
function joinFile(site: Site, setting: string): void {
  const { main } = site;
  const file = pigDataset(site, '', setting);
  const declared = site.component.schemas.find(({ connector }) => connector === 'LOOKUP')?.columns;
  const read = (name: string): Use[] => use({ step: sourceStep(site, name, file, name) });
  const keys = site.settings
    .table('JOIN_KEY')
    .flatMap((row) => [...use(main.field(row.INPUT_COLUMN?.text ?? '')), ...read(row.LOOKUP_COLUMN?.text ?? '')]);
  site.read(file);
  site.produce(
    combineRows([main, { influences: site.influence('join', keys), sources: [file] }]),
    ({ name, place }, label, index) => {
      const own = main.fields[index];
      return site.step(label, own ? use(own) : read(declared?.[index - main.fields.length]?.name ?? name), { place });
    },
  );
}

function catalogTable(site: Site, host: NamePart = site.part('TEMPLETON_HOST')): Dataset {
  const connection = { family: familyNamed('hive'), host, database: site.part('DATABASE_NAME') };
  return nameTable(site, connection, tableNameOf(site.part('TABLE_NAME')));
}

/** Only the first component of a Pig script holds the cluster's address. */
function pigDataset(site: Site, kind: string, file: string): Dataset {
  if (site.settings.value(kind).startsWith('HCat')) {
    const server = site.part('THRIFT_SERVER');
    return catalogTable(
      site,
      withPieces(
        server,
        server.pieces.map((piece) =>
          piece.kind === 'text' ? { ...piece, text: piece.text.replace('thrift://', '') } : piece,
        ),
      ),
    );
  }
  let first = site.node;
  for (let steps = site.run.graph.nodes.size; steps > 0 && first.component.type !== 'tPigLoad'; steps--) {
    first = first.incoming.find((edge) => edge.kind === 'main')?.source ?? first;
  }
  return nameHadoopFile(
    site,
    (first === site.node ? site : site.run.siteOf(first)).part('FS_DEFAULT_NAME'),
    site.part(file),
  );
}
