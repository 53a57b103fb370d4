import { env, window } from 'vscode';
import { groupsOf } from '../../server/src/model/collections';
import { Refusal } from '../../server/src/model/refusal';
import { count } from '../../server/src/model/text';
import { CatalogQueryRequest, DefinitionsRequest } from '../../server/src/protocol/answers';
import type { LanguageServer } from './language-server';
import { notify, withoutIcons } from './messages';
import { saveSetting, setting } from './settings';

/** A gap names its server. From the command palette, the user chooses one. */
export async function copyCatalogQuery(server: LanguageServer, given: unknown): Promise<void> {
  const name = typeof given === 'string' ? given : await chooseServer(server);
  if (name === undefined) return;
  const { sql, objectCount } = await server.request(CatalogQueryRequest, { server: name });
  await env.clipboard.writeText(sql);
  notify(
    'information',
    `Copied a read-only query for ${count(objectCount, 'object')}. Run it on ${name}, and save its result as CSV.`,
    { 'Add definitions': addDefinitions },
  );
}

/** The files go into a user setting, so that nothing of a database's code appears in the repository. */
export async function addDefinitions(): Promise<void> {
  const files = await window.showOpenDialog({
    title: "SQL scripts, dumps, a catalog query's CSV or dbt's catalog.json",
    openLabel: 'Add definitions',
    canSelectMany: true,
  });
  if (!files?.length) return;
  await saveSetting('definitions', [
    ...new Set([...(setting('definitions') ?? []), ...files.map((file) => file.fsPath)]),
  ]);
  notify('information', `Added ${count(files.length, 'file')} to the setting talendLineage.definitions.`);
}

async function chooseServer(server: LanguageServer): Promise<string | undefined> {
  const { objects } = await server.request(DefinitionsRequest, {});
  const items = groupsOf(objects, (object) => object.server).map((all) => ({
    name: all[0].server,
    label: withoutIcons(all[0].server),
    description: `${all.filter(({ state }) => state !== 'defined').length} of ${count(all.length, 'object')} not defined`,
  }));
  if (items.length === 0) throw new Refusal('No job uses a table, a view or a procedure.');
  return (items.length === 1 ? items[0] : await window.showQuickPick(items, { title: 'Fetch definitions from' }))?.name;
}
