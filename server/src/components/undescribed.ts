import { setEntry, type Fix } from '../model/fix';
import type { Problem } from '../model/problem';
import type { Site } from './site';

/** The settings in which components usually say what they read or write. */
const USUAL_SETTINGS = [
  { field: 'query', setting: 'QUERY', noun: 'the tables in' },
  { field: 'table', setting: 'TABLE', noun: 'the table in' },
  { field: 'file', setting: 'FILENAME', noun: 'the file in' },
];

/** One problem for each type, which one description mends in every project, with the descriptions that its links and settings allow. */
export function undescribedComponent(site: Site): Problem {
  const { type, place } = site.component;
  const describe = (summary: string, description: Record<string, string>): Fix =>
    setEntry(`Describe ${type}: it ${summary}`, 'components', type, description);
  const [takesRows, givesRows] = [site.inputs.length > 0, site.outputs.length > 0];
  const [role, verb] = takesRows ? ['writer', 'writes'] : ['reader', 'reads'];
  const usable = USUAL_SETTINGS.filter(({ setting }) => (takesRows || givesRows) && site.settings.has(setting));
  return {
    code: 'custom-component',
    message: `${type} is a custom component, so what it reads and writes is not known. Describe it under components in talend-lineage.yaml.`,
    place,
    cause: type,
    related: [{ message: `Used in ${site.job}`, place }],
    fixes: [
      ...usable.map(({ field, setting, noun }) => describe(`${verb} ${noun} ${setting}`, { role, [field]: setting })),
      ...(takesRows ? [describe('passes its columns on', { role: 'pass-through' })] : []),
      describe('touches no data', { role: 'none' }),
    ],
  };
}
