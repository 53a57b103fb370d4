import type { Site } from './site';

/** The component whose settings say where this one connects: a connection component, or itself. */
export function connectionSite(site: Site, setting = 'CONNECTION'): Site {
  const { settings } = site;
  const reference =
    settings.text('connection.referencedComponent.componentInstanceId') ??
    settings.text('referencedComponent.componentInstanceId');
  const isImplied = !settings.has('USE_EXISTING_CONNECTION') && setting !== 'CONNECTION';
  const name =
    reference ?? (settings.isOn('USE_EXISTING_CONNECTION') || isImplied ? settings.text(setting) : undefined);
  if (!name || (reference && !reference.text) || name.text === site.component.name) return site;
  const node = site.find(name.text);
  if (node) {
    site.usesConnection = node.name;
    return site.run.siteOf(node);
  }
  const problem = name.text
    ? `The connection ${name.text} is not in the job, or is deactivated.`
    : 'No connection is chosen.';
  site.report({
    code: 'missing-connection',
    message: `${problem} Choose an active connection component.`,
    place: name.place,
  });
  site.hasLostConnection = true;
  return site;
}
