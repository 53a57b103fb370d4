import { expect, test } from 'vitest';
import { contextGroupXml } from '../support/job-builder';
import { openFiles } from './support/client';
import { LOAD, salesJob } from './support/jobs';

const GROUP = 'SHOP/context/Keys_0.1.item';

test('no secret reaches a hover, a lens, a problem or the log of `lsp --stdio`', async () => {
  const values = {
    host: 'db',
    'login:Password': 'hunter2typed',
    Metadata_Password: 'hunter2named',
    endpoint: 'https://me:hunter2inurl@api.test/v1?api_key=hunter2inquery',
  };
  const query = `"select id, pgp_sym_decrypt(qty, 'hunter2insql'), currency from orders where note = '" + context.login + "' and tag = '" + context.Metadata_Password + "'"`;
  const entries = { qty: 'order.qty + context.login', link: '"https://me:hunter2injava@api.test/" + context.endpoint' };
  const builder = salesJob(entries, values, query)
    .node('tRESTClient_1', { URL: '"https://me:hunter2insetting@api.test/v1?token=" + context.login' }, 'body')
    .node('tFileInputDelimited_2', { FILENAME: '"/in/" + context.login + ".csv"' }, 'a');
  const files = { [LOAD]: builder.xml(), [GROUP]: contextGroupXml({ Dev: values }) };
  const client = await openFiles(files, { overStdio: true });

  const shown = new Set<unknown>([await client.lenses(LOAD), ...client.diagnostics.values()]);
  for (const [file, text] of Object.entries(files)) {
    await client.type(file, text);
    for (let offset = 0; offset < text.length; offset += 7) shown.add(await client.hover(file, offset));
  }
  const everything = JSON.stringify([...shown, client.log]);
  for (const sign of ['pgp_sym_decrypt', 'api.test/v1', 'A secret', 'Analysed']) expect(everything).toContain(sign);
  expect(everything.match(/hunter2\w*/g)).toBeNull();
});
