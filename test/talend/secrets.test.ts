import { inspect } from 'node:util';
import { expect, it } from 'vitest';
import { isSecretName, redact } from '../../server/src/talend/secrets';
import { job } from '../support/job-builder';
import { analyse, from } from '../support/lineage';

it.each([
  'Metadata_Password',
  'dbPass',
  'PWD',
  'api_key',
  'clientSecret',
  'authToken',
  'mdp_base',
  'AWS_SECRET_ACCESS_KEY',
])('%s is a secret', (name) => {
  expect(isSecretName(name)).toBe(true);
});

it.each(['passenger', 'bypass', 'password_file', 'token_url', 'primary_key', 'secretary', 'db_host'])(
  '%s is no secret',
  (name) => {
    expect(isSecretName(name)).toBe(false);
  },
);

it.each([
  'jdbc:mysql://db/x?user=a&password=hunter22&ssl=true',
  'jdbc:sqlserver://db;PWD={hunter22};x=1',
  'jdbc:oracle:thin:etl/hunter22@db:1521:x',
  'https://user:hunter22@host/path',
  'https://user:a@hunter22@host/path',
  'https://host/path?key=hunter22',
  'create user a identified by hunter22',
  "alter role a with password 'hunter22'",
  "copy t from 's3://b' credentials 'aws_access_key_id=a;aws_secret_access_key=hunter22'",
  "select * from dblink('host=a password=hunter22', 'select 1')",
  "select * from users where u.password = 'hunter22'",
  "select pgp_sym_decrypt(card, 'hunter22') from t",
  'String password = "hunter22";',
  '"password=" + "hunter22"',
  'globalMap.put("apiKey", "hunter22")',
  'row1.pwd.equals("hunter22")',
  'DriverManager.getConnection(url, "etl", "hunter22")',
  '"{\\"client_secret\\": \\"hunter22\\"}"',
  '"Bearer hunter22"',
])('hides the secret in %s', (text) => {
  expect(redact(text)).not.toContain('hunter22');
});

it.each([
  'select password from users where a.password = b.password',
  '"password=" + context.pw + "&x=1"',
  'row1.token == null ? "none" : row1.name',
  'user@example.com',
  'https://api:8443/users/a@example.com',
  'abfss://container-with-long-name@acme.dfs.core.windows.net/a',
])('leaves %s as it is', (text) => {
  expect(redact(text)).toBe(text);
});

it('nothing that the index keeps of a job holds a secret', async () => {
  const builder = job()
    .context({ 'plain:Password': 'hunter22', db_pwd: 'hunter22', host: 'db' })
    .node('tJava_1', {
      CODE: 'String token = "hunter22"; context.db_pwd = "hunter" + "22"; context.plain = "hunter22"; globalMap.put("t", token);',
    })
    .node('tRunJob_1', {
      PROCESS: 'Load',
      TRANSMIT_WHOLE_CONTEXT: true,
      CONTEXTPARAMS: [{ PARAM_NAME_COLUMN: 'apiKey', PARAM_VALUE_COLUMN: '"hunter22"' }],
    });
  const query = `"select '" + context.plain + "' as a, '" + context.db_pwd + globalMap.get("t") + "' as b from t"`;
  const lineage = await analyse(
    from('tMysqlInput', { HOST: 'context.host', DBNAME: '"d"', PASS: '"hunter22"', QUERY: query }, 'a b', builder),
  );
  expect(inspect(lineage, { depth: null, maxStringLength: null, maxArrayLength: null })).not.toContain('hunter');
});
