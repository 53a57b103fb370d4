import type { Dataset } from '../../model/dataset';
import { askForEntry } from '../../model/fix';
import { addressOf, isLoopback } from '../../naming/likeness';
import { hasDrive } from '../../naming/location';
import { relatedUses, rootOf, type NameCheck } from './name-check';

/** `localhost` and drive letters, once for each project and server or drive. */
export const machineLocalNames: NameCheck = {
  groupsOf({ dataset, lineage }) {
    const local = driveOf(dataset) ?? (isLoopback(addressOf(dataset.namespace).host) ? dataset.namespace : undefined);
    return local ? [`${lineage.job.projectRoot} ${local}`] : [];
  },
  judge(uses, cause) {
    const [first] = uses;
    const { namespace } = first.dataset;
    const drive = driveOf(first.dataset);
    const [subject, key] = drive ? [`the drive ${drive}`, 'pathMappings'] : [namespace, 'namespaceAliases'];
    const message = `Every machine has ${subject}, so in a shared catalog these datasets merge with unrelated ones. Name the real machine under ${key} in talend-lineage.yaml.`;
    const example = drive
      ? `file://etl01.example.com/${drive[0]}`
      : namespace.replace(addressOf(namespace).host, 'etl01.example.com');
    const fix = askForEntry(`Name the machine behind ${subject}`, key, drive ?? namespace, `Such as ${example}`);
    return [
      { code: 'machine-local-name', message, place: rootOf(first), cause, related: relatedUses(uses), fixes: [fix] },
    ];
  },
};

function driveOf({ namespace, name }: Dataset): string | undefined {
  return namespace === 'file' && hasDrive(name) ? name.slice(0, 2).toUpperCase() : undefined;
}
