import type { Connection } from '../../naming/connection';
import { joinPath, withPieces, type Part } from '../../naming/part';
import { nameFile } from '../../naming/paths';
import type { Dataset } from '../../provenance/step';
import { masked } from '../control/iteration';
import { fieldOf } from '../access';
import { use } from '../flow';
import { sourceStep, writeRecords } from '../records';
import type { Site } from '../site';
import { bucket, startingWith } from '../stores/transfers';
import { targetOf } from './output';
import { Query } from './query';
import { recordUnload } from './sql-writes';

/** The first half of a bulk load: rows into a file. */
export function writeBulkFile(site: Site): void {
  if (site.inputs.length > 0)
    writeRecords(site, bulkFile(site), { lifecycle: site.settings.isOn('APPEND') ? undefined : 'OVERWRITE' });
}

/** The second half: a file into a table, column for column. */
export function loadBulkFile(site: Site, connection: Connection): void {
  const file = bulkFile(site);
  const { dataset, nameOf, lifecycle } = targetOf(site, connection);
  // The file has no names of its own, so the labels of whatever wrote it in this job hold, by position.
  const written = site.run.findings.writes.findLast((write) => write.dataset.key === file.key)?.columns;
  const columns = site.columns.map((column, index) => {
    const label = written?.[index]?.name ?? column.name;
    site.read(file, [fieldOf(column, file, label)]);
    const step = sourceStep(site, label, file, label, { place: column.place });
    return {
      ...fieldOf(column, dataset, nameOf(column)),
      step: site.step(nameOf(column), use({ step }), { place: column.place }),
    };
  });
  site.read(file);
  site.write(dataset, { columns, sources: [file], lifecycle });
}

/** tRedshiftUnload: a query's result into objects. */
export function unload(site: Site, connection: Connection): void {
  const query = new Query(site, connection, site.settings.text('QUERY'));
  query.record();
  recordUnload(
    query,
    query.analysis.result ?? { items: [], influences: [] },
    bucket(site, 's3')(startingWith(site.part('OBJECTS_PREFIX'))),
  );
}

function bulkFile(site: Site): Dataset {
  const { settings } = site;
  if (settings.has('BUCKET') && settings.has('KEY')) return bucket(site, 's3')(site.part('KEY'));
  if (site.component.type.startsWith('tSnowflake')) return stagedFiles(site);
  const isStaged = settings.has('GS_FILE') && (settings.isOn('BULK_FILE_ALREADY_EXIST') || !settings.has('FILENAME'));
  return nameFile(
    site,
    isStaged ? site.part('GS_FILE') : site.part('FILENAME', 'DATA', 'DATA_FILE', 'FILE', 'LOAD_FILE'),
  );
}

/** Snowflake's internal stage is named like a folder, so that its writer and its loader meet. */
function stagedFiles(site: Site): Dataset {
  const folder: Part = site.part('stageFolder', 'folder');
  return nameFile(
    site,
    joinPath(withPieces(folder, `snowflake-stage/${site.project}`), folder, masked(withPieces(folder, ''))),
  );
}
