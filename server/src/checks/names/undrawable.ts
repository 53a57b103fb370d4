import type { Dataset } from '../../model/dataset';
import { askForEntry, type Fix } from '../../model/fix';
import { hasDrive } from '../../naming/location';
import { showName } from '../../naming/rules';
import { relatedUses, rootOf, type NameCheck } from './name-check';

/** Marquez joins a node's namespace, name and column with colons, and takes them apart at any colon like this. */
const SPLITS = /:(?!\/\/|\d)/;

interface Fault {
  /** What one fix mends: a drive, a namespace or a dataset. */
  subject: string;
  why: string;
  key: 'pathMappings' | 'namespaceAliases' | 'datasetAliases';
  example: string;
}

/** Names that Marquez stores, but whose lineage it cannot show. */
export const undrawableNames: NameCheck = {
  groupsOf({ dataset, lineage }) {
    const fault = faultOf(dataset);
    return fault ? [`${lineage.job.projectRoot} ${fault.subject}`] : [];
  },
  judge(uses, cause) {
    const [first] = uses;
    const { subject, why, key, example } = faultOf(first.dataset) as Fault;
    const message = `Marquez cannot draw the lineage of ${subject}, because ${why}. Give it another name under ${key} in talend-lineage.yaml.`;
    const fix: Fix = askForEntry(`Give ${subject} another name`, key, subject, `Such as ${example}`);
    const place = key === 'datasetAliases' ? first.spelling.place : rootOf(first);
    return [{ code: 'undrawable-name', message, place, cause, related: relatedUses(uses), fixes: [fix] }];
  },
};

function faultOf(dataset: Dataset): Fault | undefined {
  const { namespace, name } = dataset;
  if (SPLITS.test(namespace)) {
    const example = namespace.replace(/:(?!\/\/|\d)/g, '-');
    return { subject: namespace, why: 'the namespace holds a colon', key: 'namespaceAliases', example };
  }
  if (namespace === 'file' && hasDrive(name)) {
    const drive = name.slice(0, 2).toUpperCase();
    const example = `file://etl01.example.com/${drive[0]}`;
    return { subject: drive, why: 'a drive letter has a colon', key: 'pathMappings', example };
  }
  const why = name.includes('#')
    ? 'its name holds a #'
    : SPLITS.test(name)
      ? 'its name holds a colon'
      : /^\d/.test(name) && namespace.includes(':') && 'its name starts with a digit';
  const example = `${namespace} ${name.replace(/[#:]/g, '_').replace(/^\d/, '_$&')}`;
  return why ? { subject: showName(dataset), why, key: 'datasetAliases', example } : undefined;
}
