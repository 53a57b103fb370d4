import { expect, test } from 'vitest';
import { buildEvents } from '../../server/src/openlineage/events';
import { jobPageUrl, likelyWebUrl, lineageUrl } from '../../server/src/transport/address';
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
