import type { Dataset } from '../../model/dataset';
import type { Connection } from '../../naming/connection';
import { nameFile } from '../../naming/paths';
import { fieldOf } from '../access';
import { use } from '../flow';
import { writeRecords } from '../records';
import type { Site } from '../site';
import { sourceStep } from '../source-step';
import { bucket, startingWith } from '../stores/transfers';
import { passUnseen } from '../unknown';
import { targetOf } from './output';
import { Query } from './query';
import { recordUnload } from './sql-writes';

/** The first half of a bulk load: rows into a file. */
export function writeBulkFile(site: Site): void {
  if (isStaged(site)) return passUnseen(site, 'opaque-code', STAGE);
  if (site.inputs.length > 0)
    writeRecords(site, bulkFile(site), { lifecycle: site.settings.isOn('APPEND') ? undefined : 'OVERWRITE' });
}

/** The second half: a file into a table, column for column. */
export function loadBulkFile(site: Site, connection: Connection): void {
  const { dataset, nameOf, lifecycle } = targetOf(site, connection);
  if (isStaged(site)) {
    const gaps = [site.gap('unknown', 'opaque-code', `${STAGE}, so the source of the table is not known.`)];
    const columns = site.columns.map((column) => ({
      ...fieldOf(column, dataset, nameOf(column)),
      step: site.step(nameOf(column), [], { place: column.place, gaps }),
    }));
    return site.write(dataset, { columns, lifecycle });
  }
  const file = bulkFile(site);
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
  recordUnload(query, query.result, bucket(site, 's3')(startingWith(site.part('OBJECTS_PREFIX'))));
}

const STAGE = "Snowflake's stage is not followed";

function isStaged(site: Site): boolean {
  return site.component.type.startsWith('tSnowflake');
}

function bulkFile(site: Site): Dataset {
  const { settings } = site;
  if (settings.has('BUCKET') && settings.has('KEY')) return bucket(site, 's3')(site.part('KEY'));
  const isUploaded = settings.has('GS_FILE') && (settings.isOn('BULK_FILE_ALREADY_EXIST') || !settings.has('FILENAME'));
  return nameFile(
    site,
    isUploaded ? site.part('GS_FILE') : site.part('FILENAME', 'DATA', 'DATA_FILE', 'FILE', 'LOAD_FILE'),
  );
}
