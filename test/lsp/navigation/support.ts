import { expect } from 'vitest';
import type { Location } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { job } from '../../support/job-builder';
import type { TestClient } from '../support/client';
import { DATABASE, LOAD, salesJob } from '../support/jobs';

export const REPORT = 'BI/process/Report_0.1.item';

export const ENTRIES = { id: 'order.id', total: 'Var.doubled * fx.rate', origin: '"order.id is " + context.host' };

/** Reads `sales`, which `Load` writes in another project. */
export function reportJob(query = '"select id, total from sales"', columns = 'id total') {
  return job()
    .context({ host: 'db' })
    .node('tPostgresqlInput_1', { ...DATABASE, QUERY: query }, columns)
    .node('tFileOutputDelimited_1', { FILENAME: '"/out/report.csv"' }, columns)
    .flow('tPostgresqlInput_1', 'row1', 'tFileOutputDelimited_1');
}

export const SALES = { [LOAD]: salesJob(ENTRIES).xml(), [REPORT]: reportJob().xml() };

export function runJobSettings(child: string) {
  return { PROCESS: child, 'PROCESS:PROCESS_TYPE_CONTEXT': 'Default', 'PROCESS:PROCESS_TYPE_VERSION': 'Latest' };
}

/** `at` is a piece of the file's text with `‸` for the cursor. */
export function cursor(client: TestClient, file: string, at: string) {
  const text = client.text(file);
  expect(text).toContain(at.replace('‸', ''));
  const offset = text.indexOf(at.replace('‸', '')) + at.indexOf('‸');
  return { textDocument: { uri: client.uri(file) }, position: TextDocument.create('', '', 0, text).positionAt(offset) };
}

/** A location as `Job component: what stands there`. */
export function shown(client: TestClient, location: Location | undefined): string {
  if (!location) return 'nowhere';
  const text = client.text(location.uri);
  const document = TextDocument.create('', '', 0, text);
  const [start, end] = [document.offsetAt(location.range.start), document.offsetAt(location.range.end)];
  const item = /(\w+?)_0\.1\.item$/.exec(location.uri)?.[1] ?? location.uri.split('/').at(-1);
  if (start === 0) return `${item}`;
  const node = Math.max(text.lastIndexOf('<node ', start), text.lastIndexOf('<jobletNodes ', start));
  const component = node < 0 ? '' : ` ${/"UNIQUE_NAME" value="(\w+)"/.exec(text.slice(node))![1]}`;
  if (start === node) return `${item}${component}`;
  const tag = /^<(\w+)[^>]*? name="([^"]*)"/.exec(text.slice(start));
  return `${item}${component}: ${tag ? `<${tag[1]} ${tag[2]}>` : text.slice(start, end > start ? end : text.indexOf('"', start))}`;
}

export async function locations(client: TestClient, method: string, file: string, at: string, more = {}) {
  const found = await client.connection.sendRequest<Location[]>(method, { ...cursor(client, file, at), ...more });
  return found.map((location) => shown(client, location));
}
