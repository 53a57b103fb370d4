import { inspect } from 'node:util';
import { expect, it } from 'vitest';
import { isSecretName, redact } from '../../server/src/talend/secrets';
import { job } from '../support/job-builder';
import { analyse, from, lines, through } from '../support/lineage';

it.each([
  'Metadata_Password',
  'dbPass',
  'PWD',
  'api_key',
  'clientSecret',
  'authToken',
  'mdp_base',
  'AWS_SECRET_ACCESS_KEY',
  ...'DBPW FTPPass aes_key MasterKey Kennwort db_wachtwoord hasło contraseña lösenord şifre пароль 数据库密码'.split(
    ' ',
  ),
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
  ...lines(String.raw`
    DECLARE @pwd varchar(20) = 'hunter22'; select 1
    ALTER USER bob PASSWORD $$hunter22$$
    ALTER USER bob IDENTIFIED BY x1 REPLACE hunter22
    ALTER USER bob IDENTIFIED BY "hunter22"
    CREATE USER bob AS PERM = 0, PASSWORD = hunter22
    SET PASSWORD FOR 'bob'@'%' = 'hunter22'
    CREATE SERVER s FOREIGN DATA WRAPPER w OPTIONS (k 'hunter22')
    CREATE DATABASE SCOPED CREDENTIAL c WITH IDENTITY = 'hunter22'
    CONNECT TO dw USER bob USING hunter22
    exec dbo.ChangePassword 'bob', 'hunter22'
    select nvl(u.password, 'hunter22') from u
    select 1 from u where pwd is distinct from 'hunter22'
    select 1 -- the password is hunter22
    set fs.s3a.secret.key=hunter22
    pragma key = 'hunter22'
    Objects.equals("hunter22", row1.password)
    pwd += "hunter22";
    switch (row1.token) { case "hunter22": break; }
    store.load(in, "hunter22".toCharArray())
    "<property><name>fs.password</name><value>hunter22</value></property>"
    "<credentials><id>bob</id><value>hunter22</value></credentials>"
    run("echo hunter22 | gpg --passphrase-fd 0 -d a")
    run("aws configure set aws_secret_access_key hunter22")
    .LOGON tdp/bob,hunter22;
    update users set password = md5('hunter22') where id = 1
    update users set pwd = case when a = 1 then 'a' else N'hunter22' end
    update users set (name, pwd) = ('a', 'hunter22')
    update settings set value = 'hunter22' where name = 'smtp_password'
    insert into users (name, "password") values ('a', 'b'), (f(1, 2), 'it''s hunter22')
    insert into users (name, kennwort) select name, 'hunter22' from t
    merge into u using s on (1 = 1) when not matched then insert (a, pwd) values (1, 'hunter22')
    select 'hunter22' as password from t
    select 1 from t where 'hunter22' = t.pwd
    select 1 from t where upper(t.[pwd]) in ('a', 'hunter22')
    select 1 from t where dir = 'c:\' and token like q'[hunter22]'
    select 1 /* don't */ from t -- password = 'hunter22'
    select id from OPENROWSET('SQLOLEDB', 'h';'sa';'hunter22', 'select 1') x
    EXEC master.dbo.sp_addlinkedsrvlogin 'srv', 'false', NULL, 'sa', 'hunter22'
    EXEC('update u set pwd = ''hunter22''')
    EXEC xp_cmdshell 'bcp t out t.txt -S h -U sa -P hunter22'
    COPY t FROM PROGRAM 'curl -u bob:hunter22 https://h/f'
    "update u set pwd = '" + "hunter22" + "' where id = " + row1.id
    "insert into u (id, pwd) values (" + f(row1.id, 2) + ", 'hunter22')"
    "hunter22".equals(row1.password)
    ((String) globalMap.get("pwd")).equals("hunter22")
    password = isTest ? "a" : "hunter22";
    client.login("bob", "hunter22")
    new SecretKeySpec("hunter22".getBytes(), "AES")
    new ProcessBuilder("sqlcmd", "-P", "hunter22")
    run("mysql -u root -phunter22 d")
    run("sshpass -p 'hunter22' scp a b")
    run("tool --api-key hunter22")
    run("load -u bob -p hunter22")
    run("sqlplus -s bob/hunter22 @a.sql")
    run("net use z: \\\\srv\\share /user:bob hunter22")
    "Server=a; Password = hunter22; x=1"
    "<wsse:Password Type=\"text\">hunter22</wsse:Password>"
    "<property name=\"db.password\" value=\"hunter22\"/>"
    "<entry key='token'>hunter22</entry>"
    "{\"name\": \"password\", \"value\": \"hunter22\"}"
    "Authorization: Token hunter22"
    s3n://AKIA:ab/hunter22@bucket/a.csv
    https://hunter22@git.example/a
    https://hooks.slack.com/services/T0/B0/hunter22
    https://discord.com/api/webhooks/1/hunter22
    https://api.telegram.org/bot1:hunter22/getUpdates
  `),
])('hides the secret in %s', (text) => {
  expect(redact(text)).not.toContain('hunter22');
});

it.each([
  'select password from users where a.password = b.password',
  '"password=" + context.pw + "&x=1"',
  'row1.token == null ? "none" : row1.name',
  'user@example.com',
  "insert into u (name, pwd) select 'bob', pwd from t where kind = 'a'",
  "select password, 'a' as kind from t where a -price > 0",
  `"select 1 from u where pwd = '" + context.pwd + "' and kind = 'a'"`,
  'run("psql -U bob -p 5432 -f a.sql; mkdir -p /a")',
  'https://api.example/webhooks/orders',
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
  expect(inspect(structuredClone(lineage), { depth: null, maxStringLength: null, maxArrayLength: null })).not.toContain(
    'hunter',
  );
});

it('blanks the secret and no more', () => {
  expect(redact(`"insert into u (name, pwd) values ('bob', 'it\\"s')" + f("a")`)).toBe(
    `"insert into u (name, pwd) values ('bob', '•••')" + f("a")`,
  );
});

it.each(['password(', 'insert (pwd,', "pwd='", '-p -u ', '<token>', '://a:'])(
  'gets through a long run of %s',
  (part) => {
    expect(redact(`${part.repeat(3000)};\npassword=hunter22`)).not.toContain('hunter22');
  },
);

const kept = async (...given: Parameters<typeof analyse>) =>
  inspect(structuredClone(await analyse(...given)), { depth: null, maxStringLength: null, maxArrayLength: null });

it('keeps secrets out of the names of datasets', async () => {
  for (const FILENAME of ['"s3n://AKIA:ab/hunter22@bucket/a.csv"', '"https://hooks.example/in/hunter22"'])
    expect(await kept(from('tFileInputDelimited', { FILENAME }, 'a'))).not.toContain('hunter');
});

it('knows a secret by what it is used for', async () => {
  const CODE = 'String k = "hunter22"; output_row.a = Vault.encrypt(input_row.a, k);';
  const builder = through('tJavaRow', { CODE }, 'a')
    .context({ p1: 'hunter22' })
    .node('tMysqlConnection_1', { PASS: 'context.p1' });
  expect(await kept(builder)).not.toContain('hunter');
});

it('knows a literal of a query by the column that it fills', async () => {
  expect(await kept(from('tMysqlInput', { QUERY: `"select 'hunter22', a from t"` }, 'pwd a'))).not.toContain('hunter');
});

it('takes the variables that the configuration names for secrets', async () => {
  const QUERY = `"select f(a, '" + context.magic_word + "') as a from t"`;
  const builder = from('tMysqlInput', { QUERY }, 'a', job().context({ magic_word: 'hunter22' }));
  expect(await kept(builder)).toContain('hunter');
  expect(await kept(builder, { 'talend-lineage.yaml': 'secrets: { variables: [magic_*] }' })).not.toContain('hunter');
});

it('blanks every literal if the configuration says so', async () => {
  const builder = from('tMysqlInput', { QUERY: `"select f(a, 'hunter22') as a /* hunter22 */ from t"` }, 'a');
  const lineage = await kept(builder, { 'talend-lineage.yaml': 'secrets: { blankLiterals: true }' });
  expect(lineage).toContain("f(a, '•••')");
  expect(lineage).not.toContain('hunter');
});
