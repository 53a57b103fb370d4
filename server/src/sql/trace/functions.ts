/** What lineage needs to know of functions. Any other function is a transformation of its arguments. */
import { words } from '../syntax/tokens';

export const COUNTS = words('COUNT COUNT_BIG COUNT_IF COUNTIF APPROX_COUNT_DISTINCT APPROX_DISTINCT REGR_COUNT HLL');

export const AGGREGATES =
  words(`SUM TOTAL AVG MIN MAX MEDIAN MODE STATS_MODE ANY_VALUE FIRST LAST FIRST_VALUE LAST_VALUE NTH_VALUE
  MIN_BY MAX_BY ARG_MIN ARG_MAX STDDEV STDDEV_POP STDDEV_SAMP STD STDEV STDEVP VARIANCE VAR VARP VAR_POP VAR_SAMP CORR COVAR_POP
  COVAR_SAMP REGR_SLOPE REGR_INTERCEPT REGR_R2 PERCENTILE PERCENTILE_CONT PERCENTILE_DISC PERCENTILE_APPROX APPROX_PERCENTILE
  APPROX_QUANTILES RATIO_TO_REPORT GROUP_CONCAT LISTAGG LIST WM_CONCAT XMLAGG COLLECT COLLECT_LIST COLLECT_SET JSON_ARRAYAGG
  JSON_OBJECTAGG JSON_GROUP_ARRAY ARRAYAGG BOOL_AND BOOL_OR EVERY LOGICAL_AND LOGICAL_OR BIT_AND BIT_OR BIT_XOR ST_EXTENT`);

/** PostGIS's are aggregates with one argument, and plain functions with more. */
export const AGGREGATES_OF_ONE = words('ST_UNION ST_COLLECT ST_MAKELINE ST_MEMUNION ST_POLYGONIZE');

/** SQLite's are plain functions with more than one argument. */
export const EXTREMES = words('MIN MAX');

export const HASHES =
  words(`MD5 SHA SHA1 SHA2 SHA224 SHA256 SHA384 SHA512 MD5_HEX SHA1_HEX SHA2_HEX HASH HASH4 HASH8 HASHBYTES HASHROW
  HASHTEXT HASH_MD5 HASH_SHA256 HASH_AGG ORA_HASH STANDARD_HASH DIGEST HMAC CRYPT CRC32 CHECKSUM BINARY_CHECKSUM CHECKSUM_AGG
  FARM_FINGERPRINT FNV_HASH XXHASH64 MASK_HASH`);

export const TAKE_ROWS = words('ROW_TO_JSON TO_JSON TO_JSONB JSON_AGG JSONB_AGG HSTORE TO_JSON_STRING');

/** PostgreSQL's functions that are often selected alone, and are no user's procedure. */
export const BUILT_IN =
  words(`NOW VERSION NEXTVAL CURRVAL SETVAL LASTVAL RANDOM CLOCK_TIMESTAMP CURRENT_DATABASE CURRENT_SCHEMA
  CURRENT_SETTING SET_CONFIG GEN_RANDOM_UUID UUID_GENERATE_V4 TXID_CURRENT CAST COALESCE NULLIF GREATEST LEAST EXISTS EXTRACT DATE
  DATE_PART DATE_TRUNC AGE TO_CHAR TO_DATE TO_TIMESTAMP TO_NUMBER TO_REGCLASS CONCAT FORMAT LOWER UPPER TRIM REPLACE SUBSTRING
  SPLIT_PART LENGTH MD5 ROUND COUNT UNNEST GENERATE_SERIES STRING_TO_ARRAY REGEXP_REPLACE REGEXP_SPLIT_TO_TABLE`);

/** Their first argument only picks among the others. */
const CHOICES = words('IF IIF IFF NVL2 CHOOSE ELT');

export const NILADIC =
  words(`CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP LOCALTIME LOCALTIMESTAMP CURRENT_USER SESSION_USER
  SYSTEM_USER CURRENT_ROLE CURRENT_SCHEMA CURRENT_CATALOG`);

/** Table functions that make their rows from their arguments alone, with the columns that they always have. */
export const ROW_GENERATORS = new Map<string, string[] | 'alias' | 'open'>([
  ...[
    ...words(`UNNEST GENERATE_SERIES GENERATE_SUBSCRIPTS REGEXP_SPLIT_TO_TABLE STRING_TO_TABLE REGEXP_MATCHES JSON_OBJECT_KEYS
    JSONB_OBJECT_KEYS`),
  ].map((name): [string, 'alias'] => [name, 'alias']),
  ...[
    ...words(`JSON_TABLE XMLTABLE JSON_TO_RECORD JSONB_TO_RECORD JSON_TO_RECORDSET JSONB_TO_RECORDSET JSON_TUPLE INLINE STACK
    POSEXPLODE NODES`),
  ].map((name): [string, 'open'] => [name, 'open']),
  ...[...words('JSON_EACH JSONB_EACH JSON_EACH_TEXT JSONB_EACH_TEXT EACH')].map((name): [string, string[]] => [
    name,
    ['key', 'value'],
  ]),
  ...[
    ...words(
      'JSON_ARRAY_ELEMENTS JSONB_ARRAY_ELEMENTS JSON_ARRAY_ELEMENTS_TEXT JSONB_ARRAY_ELEMENTS_TEXT STRING_SPLIT',
    ),
  ].map((name): [string, string[]] => [name, ['value']]),
  ['OPENJSON', ['key', 'value', 'type']],
  ['FLATTEN', ['seq', 'key', 'path', 'index', 'value', 'this']],
  ['SPLIT_TO_TABLE', ['seq', 'index', 'value']],
  ['EXPLODE', ['col']],
  ['GENERATOR', []],
]);

/** Positions of the arguments that are conditions, in a function that branches. */
export function isCondition(name: string, position: number, count: number): boolean {
  if (CHOICES.has(name)) return position === 0;
  const isBeforeDefault = position < count - 1;
  if (name === 'SWITCH') return position % 2 === 0;
  // PostgreSQL's `decode(text, 'hex')` has two arguments and no branch.
  return name === 'DECODE' && count > 2 && (position === 0 || (position % 2 === 1 && isBeforeDefault));
}
