import { groupsOf } from '../../model/collections';
import { identityKey, type Dataset } from '../../model/dataset';
import { DYNAMIC_COLUMN } from '../../model/graph';
import type { InputDataset, JobLineage, Message, OutputColumn, OutputDataset } from '../../model/job-lineage';
import { originsOfAll } from '../navigation/steps';

export const MESSAGE_SYSTEM = 'message';

/** The job as if each of its logs, consoles and e-mails were a file that it writes, so that a trace reaches them. */
export function withMessages(lineage: JobLineage): JobLineage {
  const outputs = lineage.components.flatMap(({ name, messages }) =>
    groupsOf(messages, ({ medium }) => medium).flatMap((same) => outputsOf(lineage, name, same[0].medium, same)),
  );
  if (outputs.length === 0) return lineage;
  // A value that a caller hands over, and an attachment, may be no input of the job's own.
  const inputs = outputs.flatMap(({ columns, sources }): InputDataset[] => [
    ...columns.flatMap(({ origins }) =>
      origins.map(({ dataset, column }) => ({ dataset, columns: [{ name: column }], components: [] })),
    ),
    ...sources.map((dataset) => ({ dataset, columns: [], components: [] })),
  ]);
  const isNew = ({ dataset, columns: [column] }: InputDataset): boolean =>
    !lineage.inputs.some(
      (own) => own.dataset.key === dataset.key && (!column || own.columns.some(({ name }) => name === column.name)),
    );
  return {
    ...lineage,
    inputs: [...lineage.inputs, ...inputs.filter(isNew)],
    outputs: [...lineage.outputs, ...outputs],
  };
}

function outputsOf(
  { job }: JobLineage,
  component: string,
  medium: Message['medium'],
  messages: Message[],
): OutputDataset[] {
  const output = (name: string, columns: OutputColumn[], sources: Dataset[]): OutputDataset[] => {
    const key = `${medium}\n${identityKey(job)}\n${name}`;
    const identity = { namespace: medium, name: `${job.name} ${name}`, key };
    const dataset: Dataset = { ...identity, kind: 'file', system: MESSAGE_SYSTEM, ignoresColumnCase: false, notes: [] };
    return columns.length + sources.length > 0
      ? [{ dataset, columns, components: [component], influences: [], rows: [], sources }]
      : [];
  };
  const shown = groupsOf(
    messages.flatMap(({ steps }) => steps),
    ({ label }) => label,
  ).map((steps): OutputColumn => {
    const outcome = originsOfAll(steps);
    const isDynamic = outcome.origins.every(({ column }) => column === DYNAMIC_COLUMN);
    return { name: isDynamic ? DYNAMIC_COLUMN : steps[0].label, steps, ...outcome };
  });
  return [
    ...output(component, shown, []),
    ...output(
      `${component}, attached`,
      [],
      messages.flatMap(({ attachments = [] }) => attachments),
    ),
  ];
}
