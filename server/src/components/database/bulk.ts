import type { Dataset } from '../../model/dataset';
import type { Connection } from '../../naming/connection';
import { nameFile } from '../../naming/paths';
import { datasetColumnOf } from '../context/datasets';
import type { ComponentContext } from '../context/index';
import { use } from '../flow';
import { s3Bucket, startingWith } from '../stores/transfers';
import { passOnWithGaps } from '../unknown';
import { targetOf } from './output';
import { Query } from './query';
import { recordUnload } from './sql-writes';

/** tMysqlOutputBulk and its like write rows into a file. */
export function writeBulkFile(context: ComponentContext): void {
  const { settings, flows, datasets } = context;
  if (isStaged(context)) return passOnWithGaps(context, 'opaque-code', STAGE);
  if (flows.inputs.length > 0)
    datasets.writeRecords(bulkFile(context), { lifecycle: settings.isOn('APPEND') ? undefined : 'OVERWRITE' });
}

/** tMysqlBulkExec and its like load a file into a table, by column position. */
export function loadBulkFile(context: ComponentContext, connection: Connection): void {
  const { walk, flows, steps, datasets, report } = context;
  const { dataset, nameOf, lifecycle } = targetOf(context, connection);
  if (isStaged(context)) {
    const gaps = [report.unknown('opaque-code', `${STAGE}, so the source of the table is not known.`)];
    const columns = flows.columns.map((column) => ({
      ...datasetColumnOf(column, dataset, nameOf(column)),
      step: steps.make(nameOf(column), [], { place: column.place, gaps }),
    }));
    return datasets.write(dataset, { columns, lifecycle });
  }
  const file = bulkFile(context);
  // A bulk file has no header. If this job wrote it, its columns keep the names that they were written under.
  const written = walk.findings.writes.findLast((write) => write.dataset.key === file.key)?.columns;
  const columns = flows.columns.map((column, index) => {
    const label = written?.[index]?.name ?? column.name;
    datasets.read(file, [datasetColumnOf(column, file, label)]);
    const step = datasets.readColumn(label, file, label, { place: column.place });
    return {
      ...datasetColumnOf(column, dataset, nameOf(column)),
      step: steps.make(nameOf(column), use({ step }), { place: column.place }),
    };
  });
  datasets.read(file);
  datasets.write(dataset, { columns, sources: [file], lifecycle });
}

/** tRedshiftUnload writes a query's result to S3. */
export function unload(context: ComponentContext, connection: Connection): void {
  const query = new Query(context, connection, context.settings.text('QUERY'));
  query.record();
  recordUnload(query, query.result, s3Bucket(context, startingWith(context.settings.part('OBJECTS_PREFIX'))));
}

const STAGE = "Snowflake's stage is not followed";

function isStaged({ component }: ComponentContext): boolean {
  return component.type.startsWith('tSnowflake');
}

function bulkFile(context: ComponentContext): Dataset {
  const { settings, naming } = context;
  if (settings.has('BUCKET') && settings.has('KEY')) return s3Bucket(context, settings.part('KEY'));
  const isUploaded = settings.has('GS_FILE') && (settings.isOn('BULK_FILE_ALREADY_EXIST') || !settings.has('FILENAME'));
  const path = isUploaded
    ? settings.part('GS_FILE')
    : settings.part('FILENAME', 'DATA', 'DATA_FILE', 'FILE', 'LOAD_FILE');
  return nameFile(naming, path);
}
