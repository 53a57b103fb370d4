/** Compares a job's lineage with markers for its context values to that with the stored values. */
import type { Dataset } from '../model/dataset';
import { upstreamSteps } from '../model/explanation';
import type { JobLineage } from '../model/job-lineage';
import { quoted, type Shapes } from './markers';

export function datasetsOf({ inputs, outputs }: JobLineage): Dataset[] {
  return [...inputs, ...outputs].map(({ dataset }) => dataset);
}

export function namesOf(lineage: JobLineage): string[] {
  return datasetsOf(lineage).map(({ namespace, name }) => `${namespace}\n${name}`);
}

/** Where else an event can show a context value. */
export function textsOf(lineage: JobLineage): string[] {
  return [...queriesOf(lineage), ...lineage.gaps.map(({ message }) => message)];
}

export function hasSameNames(a: JobLineage, b: JobLineage): boolean {
  return namesOf(a).join() === namesOf(b).join();
}

/** Whether filling in the stored values gives the stored names. It does not where an alias applies to a host. */
export function givesSameNames(marked: JobLineage, shapes: Shapes, stored: JobLineage): boolean {
  const patternOf = (text: string): RegExp => new RegExp(`^${quoted(text).replace(/:?\0[\0/]*/g, '.*')}$`);
  const fill = (text: string): string => filled(text, shapes, () => ANYTHING);
  const patterns = datasetsOf(marked).map(({ namespace, name }) => ({
    hasHole: fill(namespace) !== namespace,
    server: patternOf(fill(namespace)),
    path: patternOf(tidied(fill(name))),
  }));
  return datasetsOf(stored).every(({ namespace, name }) => {
    // A value that is no host gives a stand-in, and so does an empty one that is all of a name.
    const [hasNoHost, hasNoName] = [namespace.includes('unresolved.'), /^unresolved\/.*context\./.test(name)];
    const own = tidied(name);
    return patterns.some(
      ({ hasHole, server, path }) =>
        ((hasHole && hasNoHost) || server.test(namespace)) && (hasNoName || path.test(own)),
    );
  });
}

/** Stands for an empty value, which gives a default, the variable's name or nothing. */
const ANYTHING = '\0';

function filled(marked: string, shapes: Shapes, whenEmpty: (variable: string) => string): string {
  let text = marked;
  for (const [variable, { markers, parts }] of shapes) {
    for (const [index, marker] of markers.entries()) {
      const part = parts[index] || whenEmpty(variable);
      text = text
        .replaceAll(marker, () => part)
        .replaceAll(marker.toLowerCase(), () => part.toLowerCase())
        .replaceAll(marker.toUpperCase(), () => part.toUpperCase());
    }
  }
  return text;
}

function tidied(name: string): string {
  return name.replace(/(?:\.?[\\/])+/g, '/').replace(/^\/|\/$/g, '');
}

/**
 * It does not where a value chooses between two columns, or two queries. The columns of tables are not compared, since
 * other jobs tell them by the stored names alone.
 */
export function doesTheSame(marked: JobLineage, shapes: Shapes, stored: JobLineage): boolean {
  const [queries, storedQueries] = [queriesOf(marked), queriesOf(stored)];
  return (
    queries.length === storedQueries.length &&
    queries.every((text, at) => filled(text, shapes, (name) => `context.${name}`) === storedQueries[at]) &&
    wiringOf(marked) === wiringOf(stored)
  );
}

function queriesOf({ components }: JobLineage): string[] {
  return components.flatMap(({ queries }) => queries.map(({ text }) => text));
}

function wiringOf({ components }: JobLineage): string {
  const withSql = new Set(components.flatMap(({ name, queries }) => (queries.length > 0 ? name : [])));
  const flows = components.flatMap((component) => (withSql.has(component.name) ? [] : component.flows));
  const lastSteps = flows.flatMap(({ columns, influences }) => [
    ...columns.flatMap(({ steps }) => steps),
    ...influences.map(({ step }) => step),
  ]);
  const steps = upstreamSteps(lastSteps).filter(({ component }) => !withSql.has(component));
  return JSON.stringify([
    components.map(({ reads, writes }) => [reads.length, writes.length]),
    [...new Set(steps.map(({ label, uses }) => `${label} ${uses.map(({ step }) => step.label).join()}`))],
  ]);
}
