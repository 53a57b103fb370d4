import { expect, test } from 'vitest';
import { buildEvents } from '../../server/src/openlineage/events';
import { endpointOf, jobPageUrl, likelyWebUrl, lineageUrl } from '../../server/src/transport/address';
import { calling } from '../openlineage/lineage-builder';

test.each([
  ['http://localhost:5001', 'http://localhost:5001/api/v1/lineage'],
  [' http://localhost:5001/api/v1/lineage/ ', 'http://localhost:5001/api/v1/lineage'],
  ['HTTP://Localhost:5001/api/v1#top', 'http://localhost:5001/api/v1/lineage'],
  ['localhost', 'http://localhost/api/v1/lineage'],
  ['marquez.example:5000', 'http://marquez.example:5000/api/v1/lineage'],
  ['marquez.example:8443', 'https://marquez.example:8443/api/v1/lineage'],
  ['gateway.example/marquez/?tenant=a', 'https://gateway.example/marquez/api/v1/lineage?tenant=a'],
])('%s', (address, url) => {
  expect(lineageUrl(address)).toBe(url);
  expect(lineageUrl(url)).toBe(url);
});

test.each([
  [{ url: 'http://c.example' }, '/api/v1/lineage', 'marquez'],
  [{ url: 'http://c.example/marquez/' }, '/marquez/api/v1/lineage', 'marquez'],
  [{ url: 'http://c.example/api/v1' }, '/api/v1/lineage', 'marquez'],
  [{ url: 'http://c.example/hooks/ol?code=1' }, '/hooks/ol?code=1', 'generic'],
  [{ url: 'http://c.example/hooks/', target: 'generic' }, '/hooks/', 'generic'],
  [{ url: 'http://c.example/base', endpoint: '/v2/events' }, '/base/v2/events', 'generic'],
  [{ url: 'http://c.example/api/gms', target: 'datahub' }, '/api/gms/openapi/openlineage/api/v1/lineage', 'datahub'],
  [{ url: 'http://c.example/openapi/openlineage/' }, '/openapi/openlineage/api/v1/lineage', 'datahub'],
  [{ url: 'http://c.example/api', target: 'openmetadata' }, '/api/v1/openlineage/lineage', 'openmetadata'],
  [{ url: 'http://c.example/api/v1/openlineage/lineage' }, '/api/v1/openlineage/lineage', 'openmetadata'],
] as const)('%j goes to %s', (address, path, target) => {
  expect(endpointOf(address)).toEqual({ url: `http://c.example${path}`, target });
});

test.each(['', 'ftp://files.example', 'http://', 'not an address', '/api/v1/lineage'])('refuses "%s"', (address) => {
  expect(() => lineageUrl(address)).toThrow('It should look like');
});

test('refuses a password without repeating it', () => {
  expect(() => lineageUrl('https://etl:hunter2@marquez.example')).toThrow(/^(?!.*hunter2).*give an API key/);
});

test("links to a job's page, under the name that Marquez gives it", () => {
  const events = buildEvents([calling('Top', 'Child'), calling('Child')], { nest: true });
  const web = likelyWebUrl('localhost:5001/api/v1/lineage');
  expect(jobPageUrl(web, events[0]!)).toBe('http://localhost:3001/lineage/job/talend%3A%2F%2Fshop/Top');
  expect(jobPageUrl(web, events[2]!)).toBe('http://localhost:3001/lineage/job/talend%3A%2F%2Fshop/Top.Child');
  expect(likelyWebUrl('https://gateway.example/marquez/api/v1')).toBe('https://gateway.example/marquez');
});
