import type { Dialect } from '../sql/model';

const TRANSACT: Dialect[] = ['mssql', 'sybase'];
const POSTGRES: Dialect[] = ['postgres', 'greenplum', 'redshift', 'netezza'];

/** What only some databases accept, or only their tools write. */
const MARKS: [RegExp, Dialect[]][] = [
  [/^[ \t]*GO[ \t]*$/im, TRANSACT],
  [/\b(?:table|view|proc|procedure|use)\s+\[/i, [...TRANSACT, 'sqlite', 'access']],
  [
    /\bproc(?:edure)?\s+[\w.[\]"]+\s*(?:\(\s*)?@|\bset\s+nocount\b|\bnonclustered\b|\buniqueidentifier\b|\bdatetime2\b/i,
    TRANSACT,
  ],
  [/\b(?:table|view|exists|use|procedure|function)\s+`/i, ['mysql', 'hive', 'bigquery', 'sqlite']],
  [/\bengine\s*=|^[ \t]*delimiter\s|\/\*!\d{5}|\bauto_increment\b|\bdefiner\s*=/im, ['mysql']],
  [
    /\bplpgsql\b|\bowner\s+to\b|\bpg_catalog\b|\bsearch_path\b|[(,]\s*"?\w+"?\s+(?:big)?serial\b|\bjsonb\b|\blanguage\s+'?sql'?\s+(?:immutable|stable)/i,
    POSTGRES,
  ],
  [/\b(?:as|do)\s+\$\w*\$/i, [...POSTGRES, 'snowflake']],
  [/[\w)']::[a-z]/i, [...POSTGRES, 'snowflake', ...TRANSACT]],
  [/\b(?:distkey|sortkey|diststyle)\b|\bencode\s+(?:az64|lzo|zstd|raw)\b/i, ['redshift']],
  [/\bdistributed\s+(?:by|randomly|replicated)\b/i, ['greenplum']],
  [/\bvarchar2\b|[(,]\s*"?\w+"?\s+number\s*[(,]/i, ['oracle', 'snowflake', 'db2', 'teradata']],
  [
    /;\s*\n[ \t]*\/[ \t]*$|^[ \t]*\/\s*\n\s*(?:create|alter|drop)\s|\beditionable\b|\bpackage\s+body\b|\bpctfree\s+\d+\s+pctused\b|:new\.|\bpublic\s+synonym\b|\breturn\s+[\w%.]+\s+[ia]s\b|\bprocedure\s+[\w."]+\s*(?:\([^;]{0,2000}\)\s*)?is\b/im,
    ['oracle'],
  ],
  [
    /\btimestamp_[nl]tz\b|\bvarchar\(16777216\)|\bcreate\s+or\s+replace\s+(?:transient\s+)?(?:table|schema|database)\b|\bexecute\s+as\s+(?:owner|caller)\s+as\s+['$]/i,
    ['snowflake', 'mysql', 'bigquery'],
  ],
  [
    /\bmode\s+db2sql\b|--#SET\s+TERMINATOR|\borganize\s+by\s+(?:row|column)\b|\bfor\s+bit\s+data\b|\bdynamic\s+result\s+sets\b/i,
    ['db2', 'teradata'],
  ],
  [
    /\bcreate\s+(?:multi)?set\s+table\b|\bno\s+fallback\b|\bcasespecific\b|^\s*replace\s+(?:view|procedure|macro)\b/im,
    ['teradata'],
  ],
  [/\bprimary\s+key\s+autoincrement\b|^\s*pragma\s+foreign_keys|\bdatetime\('now'\)/im, ['sqlite']],
  [/\bstored\s+as\s+\w+|\brow\s+format\s+(?:delimited|serde)\b/i, ['hive']],
];
const COMMENTS = /--(?!#SET)[^\n]*|\/\*(?!M?!)[^]*?\*\/|(?<=\n)(?:INSERT\b|\(|\d+\t)[^\n]*/g;
const SAMPLE_LENGTH = 500_000;

/** The dialects that fit the most marks in a script's start, the likeliest first. Nothing if it has no mark. */
export function guessDialects(text: string): Dialect[] | undefined {
  // Data and comments may hold anything.
  const code = text.slice(0, SAMPLE_LENGTH).replace(COMMENTS, ' ');
  const scores = new Map<Dialect, number>();
  for (const [mark, dialects] of MARKS)
    if (mark.test(code)) for (const dialect of dialects) scores.set(dialect, (scores.get(dialect) ?? 0) + 1);
  const best = Math.max(...scores.values());
  return scores.size > 0 ? [...scores].flatMap(([dialect, score]) => (score === best ? [dialect] : [])) : undefined;
}

/** By the name that a catalog query, dbt or Studio gives a database. */
export function dialectsNamed(name: string): Dialect[] | undefined {
  if (/sql.?server|mssql|sybase|synapse|fabric/i.test(name)) return TRANSACT;
  if (/postgres|greenplum|redshift/i.test(name)) return /redshift/i.test(name) ? ['redshift', 'postgres'] : POSTGRES;
  const known = /mysql|oracle|snowflake|db2|teradata|bigquery|hive|netezza|sqlite/i.exec(
    name.replace(/mariadb/i, 'mysql'),
  );
  return known ? [known[0].toLowerCase() as Dialect] : undefined;
}
