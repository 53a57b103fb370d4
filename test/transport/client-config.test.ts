import { afterEach, expect, test, vi } from 'vitest';
import { endpointOf } from '../../server/src/transport/address';
import { readClientConfig } from '../../server/src/transport/client-config';
import { temporaryFolder } from '../support/temporary-folder';

afterEach(() => void vi.unstubAllEnvs());

/** The file is the user's, in their home folder. */
function read(yaml: string | undefined, variables: Record<string, string> = {}, ownFolder?: string) {
  const home = temporaryFolder(yaml === undefined ? {} : { '.openlineage/openlineage.yml': yaml });
  vi.stubEnv('HOME', home).stubEnv('USERPROFILE', home);
  const { options, ...rest } = readClientConfig(variables, ownFolder);
  return { ...rest, ...options, url: options && endpointOf(options).url };
}

const SIMPLE = { OPENLINEAGE_URL: 'http://simple.example', OPENLINEAGE_API_KEY: 'simple-key' };
const NESTED = {
  OPENLINEAGE__TRANSPORT__TYPE: 'http',
  OPENLINEAGE__TRANSPORT__URL: 'http://nested.example',
  OPENLINEAGE__TRANSPORT__AUTH__TYPE: 'api_key',
  OPENLINEAGE__TRANSPORT__AUTH__APIKEY: '1e5',
};
const FILE = 'transport: {type: http, url: "http://file.example"}';

test('the file outranks the nested variables, which outrank the simple ones', () => {
  expect(read(undefined).url).toBeUndefined();
  expect(read(undefined, SIMPLE)).toMatchObject({ url: 'http://simple.example/api/v1/lineage', apiKey: 'simple-key' });
  expect(read(undefined, { ...SIMPLE, ...NESTED })).toMatchObject({
    url: 'http://nested.example/api/v1/lineage',
    apiKey: '1e5',
  });
  expect(read(FILE, { ...SIMPLE, ...NESTED })).toMatchObject({
    url: 'http://file.example/api/v1/lineage',
    apiKey: '1e5',
  });
  expect(read(FILE, SIMPLE).apiKey).toBeUndefined();
});

test.each([
  FILE,
  'transport: {type: async_http, url: "http://file.example"}',
  'transport: {type: http, endpoint: "http://file.example/api/v1/lineage"}',
])("the working folder's %s never gets a key from the environment", (yaml) => {
  const { apiKey } = read(undefined, { ...SIMPLE, ...NESTED }, temporaryFolder({ 'openlineage.yml': yaml }));
  expect(apiKey).toBeUndefined();
});

test.each([
  ['http://c.example/base/', 'v2/in', 'http://c.example/base/v2/in'],
  ['http://c.example/base', 'v2/in', 'http://c.example/v2/in'],
  ['http://c.example/base/', '/v2/in', 'http://c.example/v2/in'],
  ['http://c.example/base/', '', 'http://c.example/base/api/v1/lineage'],
  ['http://c.example/hook', '', 'http://c.example/hook'],
])('%s with the endpoint "%s" is %s', (url, endpoint, expected) => {
  expect(read(undefined, { OPENLINEAGE_URL: url, OPENLINEAGE_ENDPOINT: endpoint }).url).toBe(expected);
});

test('reads the keys of both clients, with values as they were typed', () => {
  const yaml = `\uFEFFtransport:\r
  type: http\r
  url: http://c.example\r
  timeout: 2.5\r
  compression: gzip\r
  auth: { type: api_key, api_key: 0123 }\r
  custom_headers: { X-Tenant: 007 }\r
  urlParams: { a: b }\r
  retry: { total: 0 }\r
  endpiont: x\r
`;
  expect(read(yaml)).toMatchObject({
    url: 'http://c.example/api/v1/lineage?a=b',
    ...{ timeoutMs: 2500, gzip: true, apiKey: '0123', headers: { 'X-Tenant': '007' }, retries: 0 },
    warnings: [expect.stringMatching(/openlineage\.yml:10: .*Did you mean "endpoint"\?/)],
  });
});

test('names each key that only other clients honour', () => {
  const yaml = `transport:
  type: http
  url: https://c.example
  sslContext:
    keyStorePath: /a.jks
    storePassword: hunter2
  retry: { status_forcelist: [500] }
  auth: { type: api_key, apiKey: k, realm: r }
filters: []
`;
  const { warnings } = read(yaml);
  expect(warnings.map((each) => /:(\d+): The key "(\w+)" of (.*?) is not used/.exec(each)!.slice(1).join(' '))).toEqual(
    [
      '9 filters this file',
      '5 keyStorePath sslContext',
      '6 storePassword sslContext',
      '7 status_forcelist retry',
      '8 realm auth',
    ],
  );
  expect(warnings.join()).not.toContain('hunter2');
});

test('takes the HTTP part of a composite transport, and noop as a switch', () => {
  const composite =
    'transport: {type: composite, transports: [{type: console}, {type: http, url: "http://c.example"}]}';
  expect(read(composite).url).toBe('http://c.example/api/v1/lineage');
  expect(read('transport: {type: noop}').isDisabled).toBe(true);
});

test.each([
  ['transport:\n\ttype: hunter2', 'line 2 is not valid YAML. Indent with spaces'],
  ['transport: {type: http, auth: {apiKey: *hunter2}}', 'alias'],
  ['transport: {type: kafka}', 'not of type http'],
  ['transport: {type: http}', 'has no url'],
  ['transport: {type: http, url: "http://etl:hunter2@c.example"}', 'a user name or a password'],
  [
    'transport:\n  type: http\n  url: c.example\n  auth: {type: jwt, apiKey: hunter2}',
    'line 4: auth has no tokenEndpoint',
  ],
  ['transport:\n  type: http\n  timeout: hunter2\n  url: c.example', 'line 3: timeout should be a number'],
  ['hunter2', 'should hold keys'],
])('explains %j without quoting it', (yaml, message) => {
  const { fault } = read(yaml);
  expect(fault).toContain(message);
  expect(fault).toMatch(/^(?!.*hunter2).*openlineage\.yml cannot be used/);
});
