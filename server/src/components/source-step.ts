import type { Dataset } from '../model/dataset';
import type { Step } from '../model/step';
import { use } from './flow';
import type { Site, StepDetails } from './site';

/** Reads a dataset's column. A temporary table gives back what was written to it. */
export function sourceStep(
  site: Site,
  label: string,
  dataset: Dataset,
  column: string,
  details: StepDetails = {},
): Step {
  const writes = site.run.temporaryTables.get(dataset.key);
  if (!writes) return site.step(label, [], { ...details, source: { dataset, column } });
  const written = writes
    .flatMap((write) => write.columns)
    .filter(({ name }) => name.toLowerCase() === column.toLowerCase());
  const message = `Nothing in this job writes the column ${column} of the temporary table ${dataset.name}.`;
  const gaps = written.length > 0 ? details.gaps : [site.gap('unknown', 'missing-column', message, details.place)];
  return site.step(
    label,
    written.flatMap((each) => use(each)),
    { ...details, gaps },
  );
}
