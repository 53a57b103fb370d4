import { createHash } from 'node:crypto';
import { v5 as uuidV5 } from 'uuid';
import { version } from '../../../package.json';
import { compareIdentities } from '../model/dataset';
import type { JobFacets, RunFacets } from '../model/event';
import { isFormula } from '../model/explanation';
import { facet, PRODUCER, type TalendExport } from '../model/facets';
import type { ComponentLineage, JobIdentity, JobLineage } from '../model/job-lineage';
import { storableLabel, storableText } from './limits';
import { withoutOmitted, type EventSources, type JobSettings } from './settings';

/** Brokers refuse a message of a megabyte. */
const MAX_CODE = 65_536;

/** `components` are those whose code the event shows. */
export function jobFacetsOf(
  job: JobIdentity,
  components: ComponentLineage[],
  { ownership, omitFacets, tagger }: JobSettings,
  locationOf: EventSources['locationOf'],
): JobFacets {
  const description = [...new Set([job.purpose?.trim(), job.description?.trim()])].filter(Boolean).join('\n\n');
  const owner = ownership && job.author;
  const location = omitFacets.includes('sourceCodeLocation') ? undefined : locationOf?.(job);
  const facets: JobFacets = {
    jobType: facet('JobTypeJobFacet', {
      processingType: 'BATCH',
      integration: 'TALEND',
      jobType: job.kind === 'view' ? 'VIEW' : 'JOB',
    }),
    documentation: description ? facet('DocumentationJobFacet', { description: storableText(description) }) : undefined,
    ownership: owner
      ? facet('OwnershipJobFacet', { owners: [{ name: storableText(owner), type: 'AUTHOR' }] })
      : undefined,
    // A facet that is left out stays as it was in the consumer, so only an empty one removes the last tag.
    tags: tagger && facet('TagsJobFacet', { tags: tagger.ofJob(job) }),
    sql: sqlFacet(components),
    sourceCode: sourceCodeFacet(components),
    sourceCodeLocation: location && facet('SourceCodeLocationJobFacet', location),
  };
  return withoutOmitted(facets, omitFacets);
}

export function engineFacet({ studioVersion }: JobIdentity): RunFacets['processing_engine'] {
  const engineVersion = /\d+\.\d+[\w.-]*/.exec(studioVersion ?? '')?.[0] ?? 'unknown';
  return facet('ProcessingEngineRunFacet', {
    name: 'Talend',
    version: engineVersion,
    openlineageAdapterVersion: version,
  });
}

export function exportOf({ job, contexts }: JobLineage, exportId: string, projectId?: string): TalendExport {
  return {
    exportId,
    lineage: 'design',
    project: storableText(job.project),
    ...(projectId && { projectId }),
    item: storableText([job.folder, job.file.slice(job.file.lastIndexOf('/') + 1)].filter(Boolean).join('/')),
    ...(job.id && { itemId: storableText(job.id) }),
    itemVersion: storableText(job.version),
    contexts: contexts.used.map(storableText),
  };
}

/** Derived from the jobs and their edges, so that the same input gives the same events. */
export function exportIdOf(jobs: JobLineage[]): string {
  const hash = createHash('sha1').update(PRODUCER);
  for (const { job, contexts, inputs, outputs } of jobs.toSorted((a, b) => compareIdentities(a.job, b.job))) {
    const parts = [job.namespace, job.name, job.version, ...contexts.used, ...inputs.map(({ dataset }) => dataset.key)];
    for (const { dataset, columns } of outputs) {
      parts.push(dataset.key);
      for (const { name, origins } of columns) {
        parts.push(name);
        for (const origin of origins) parts.push(origin.dataset.name, origin.column, origin.kind ?? '');
      }
    }
    hash.update(parts.join('\0'));
  }
  return uuidV5(hash.digest(), uuidV5.URL);
}

function sqlFacet(components: ComponentLineage[]): JobFacets['sql'] {
  const queries = components.flatMap((component) => component.queries).filter(({ text }) => text !== '');
  if (queries.length === 0) return undefined;
  const [dialect, other] = new Set(queries.map((query) => query.dialect));
  const statements = [...new Set(queries.map(({ text }) => text))];
  const query = statements.length === 1 ? statements.join('') : statements.map(withSemicolon).join('\n\n');
  return facet('SQLJobFacet', { query: storableLabel(query, MAX_CODE), ...(!other && { dialect }) });
}

function withSemicolon(statement: string): string {
  if (statement.endsWith(';')) return statement;
  return statement.slice(statement.lastIndexOf('\n') + 1).includes('--') ? `${statement}\n;` : `${statement};`;
}

function sourceCodeFacet(components: ComponentLineage[]): JobFacets['sourceCode'] {
  const sections = components.flatMap((component) => {
    const lines = component.queries.length > 0 ? component.queries.map(({ text }) => text) : formulasOf(component);
    return lines.length > 0 ? [`// ${component.name} (${component.type})\n${lines.join('\n')}`] : [];
  });
  if (sections.length === 0) return undefined;
  return facet('SourceCodeJobFacet', {
    language: 'talend',
    sourceCode: storableLabel(sections.join('\n\n'), MAX_CODE),
  });
}

function formulasOf({ name, flows }: ComponentLineage): string[] {
  const lines = new Set<string>();
  for (const { columns, influences } of flows) {
    for (const { steps } of columns) {
      for (const step of steps) {
        if (step.component !== name || !isFormula(step)) continue;
        const expression = step.expression?.trim() ?? '';
        lines.add(/^[\w.]+\s*=(?!=)/.test(expression) ? expression : `${step.label} = ${expression}`);
      }
    }
    for (const { kind, step } of influences) {
      if (step.component === name && step.expression) lines.add(`${kind}: ${step.expression.trim()}`);
    }
  }
  return [...lines];
}
