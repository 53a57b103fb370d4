/**
 * Each database's catalog query. All have one shape: `code` lists the `CREATE` statements, `needed` follows the wanted
 * names through them, and `r` has the rows. No catalog records what a routine's body or dynamic SQL uses, so a name
 * counts as used where it stands in the code. That may fetch a little too much.
 */
export interface CatalogSql {
  character(code: number): string;
  joined(one: string, other: string): string;
  /** `wanted` are literals in lower case, and `cells` is the final select list, over `r`. */
  text(wanted: string[], cells: string): string;
}

const STANDARD: Omit<CatalogSql, 'text'> = {
  character: (code) => `chr(${code})`,
  joined: (one, other) => `${one} || ${other}`,
};

/** Oracle takes at most 1,000 entries in a list. */
function isAmong(expression: string, wanted: string[]): string {
  const lists = [];
  for (let at = 0; at < wanted.length; at += 500)
    lists.push(`${expression} IN (${wanted.slice(at, at + 500).join(', ')})`);
  return `(${lists.join('\n    OR ') || '1 = 0'})`;
}

/** How many objects deep a query follows uses where it cannot recurse. */
const LEVELS = 6;

/** `needed`, level by level, from `names (name)` and `uses (name, used)`. */
function neededByLevels(wanted: string[]): string {
  const levels = Array.from(
    { length: LEVELS },
    (_, at) => `level${at + 1} AS (SELECT DISTINCT u.used AS name FROM level${at} n JOIN uses u ON u.name = n.name)`,
  );
  const all = Array.from({ length: LEVELS + 1 }, (_, at) => `SELECT name FROM level${at}`);
  return [
    `level0 AS (SELECT name FROM names WHERE ${isAmong('name', wanted)})`,
    ...levels,
    `needed AS (${all.join(' UNION ')})`,
  ].join(',\n');
}

const PG_SCHEMAS = "n.nspname NOT IN ('pg_catalog', 'information_schema', 'gp_toolkit', 'pg_internal')";
const PG_COLUMNS = `SELECT 'column'::text AS kind, current_database()::text AS db, n.nspname::text AS sch, c.relname::text AS obj,
    a.attname::text AS item, a.attnum::int AS pos, format_type(a.atttypid, a.atttypmod)::text AS txt
  FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace JOIN pg_attribute a ON a.attrelid = c.oid
  WHERE c.relkind IN ('r', 'p', 'f') AND a.attnum > 0 AND NOT a.attisdropped AND ${PG_SCHEMAS}
    AND lower(c.relname) IN (SELECT name FROM needed)`;

export const POSTGRES: CatalogSql = {
  ...STANDARD,
  text: (wanted, cells) => `
WITH RECURSIVE code (sch, obj, item, txt) AS (
  SELECT n.nspname::text, c.relname::text, 'view'::text,
    'SET search_path = ' || current_setting('search_path') || '; CREATE VIEW v AS ' || pg_get_viewdef(c.oid)
  FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE c.relkind IN ('v', 'm') AND ${PG_SCHEMAS}
  UNION ALL
  SELECT n.nspname, p.proname, 'routine ' || p.oid, pg_get_functiondef(p.oid)
  FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace
  WHERE ${PG_SCHEMAS} AND p.oid NOT IN (SELECT aggfnoid::oid FROM pg_aggregate)
    AND p.oid NOT IN (SELECT objid FROM pg_depend WHERE deptype = 'e')
  UNION ALL
  SELECT n.nspname, c.relname, 'trigger ' || t.tgname, pg_get_triggerdef(t.oid)
  FROM pg_trigger t JOIN pg_class c ON c.oid = t.tgrelid JOIN pg_namespace n ON n.oid = c.relnamespace
  WHERE NOT t.tgisinternal AND t.tgenabled <> 'D'
  UNION ALL
  SELECT schemaname, tablename, 'rule ' || rulename, definition FROM pg_rules WHERE schemaname <> 'pg_catalog'
),
uses AS (
  SELECT lower(obj) AS name, regexp_split_to_table(lower(txt), '[^[:alnum:]_$]+') AS used FROM code
  UNION SELECT lower(obj), (regexp_matches(lower(txt), '"([^"]+)"', 'g'))[1] FROM code
),
needed (name) AS (
  SELECT unnest(ARRAY[${wanted.join(', ')}]::text[]) COLLATE "C"
  UNION SELECT u.used COLLATE "C" FROM needed n JOIN uses u ON u.name COLLATE "C" = n.name
),
r AS (
  ${PG_COLUMNS}
  UNION ALL
  SELECT 'code', current_database(), sch, obj, item, part, substr(txt, part * 2000 + 1, 2000)
  FROM (SELECT *, generate_series(0, length(txt) / 2000) AS part FROM code WHERE lower(obj) IN (SELECT name FROM needed)) parts
)
SELECT ${cells}
FROM r`,
};

/** Greenplum's recursive queries take no `UNION` without `ALL`. */
export const GREENPLUM: CatalogSql = {
  ...STANDARD,
  text: (wanted, cells) =>
    POSTGRES.text(wanted, cells)
      .replace('WITH RECURSIVE', 'WITH')
      .replace(
        /^needed \(name\) AS \([^]*?^\)/m,
        () => `names AS (SELECT unnest(ARRAY[${wanted.join(', ')}]::text[]) AS name),\n${neededByLevels(wanted)}`,
      ),
};

/** Redshift's catalog lives on the leader node, which has neither recursion nor `pg_get_functiondef`. */
export const REDSHIFT: CatalogSql = {
  ...STANDARD,
  text: (wanted, cells) => `
WITH code AS (
  SELECT n.nspname::text AS sch, c.relname::text AS obj, 'view'::text AS item,
    CASE WHEN pg_get_viewdef(c.oid) ILIKE 'create %' THEN '' ELSE 'CREATE VIEW v AS ' END || pg_get_viewdef(c.oid) AS txt
  FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE c.relkind = 'v' AND ${PG_SCHEMAS}
  UNION ALL
  SELECT n.nspname::text, p.proname::text, 'routine ' || p.prooid::text,
    'CREATE ' || CASE p.prokind WHEN 'p' THEN 'PROCEDURE' ELSE 'FUNCTION' END || ' p(' || coalesce(array_to_string(ARRAY(
      SELECT CASE p.proargmodes[i] WHEN 'o' THEN 'OUT ' WHEN 'b' THEN 'INOUT ' ELSE '' END || coalesce(p.proargnames[i], '') || ' text'
      FROM generate_series(1, coalesce(array_upper(p.proargmodes, 1), p.pronargs)) i), ', '), '')
    || ') AS $body$' || p.prosrc || '$body$ LANGUAGE ' || l.lanname
  FROM pg_proc_info p JOIN pg_namespace n ON n.oid = p.pronamespace JOIN pg_language l ON l.oid = p.prolang WHERE ${PG_SCHEMAS}
),
names AS (SELECT lower(relname)::text AS name FROM pg_class UNION SELECT lower(obj) FROM code),
uses AS (SELECT lower(c.obj) AS name, n.name AS used FROM code c JOIN names n ON strpos(lower(c.txt), n.name) > 0),
${neededByLevels(wanted)},
r AS (
  ${PG_COLUMNS}
  UNION ALL
  SELECT 'code', current_database()::text, sch, obj, item, part, substring(txt, part * 2000 + 1, 2000)
  FROM code JOIN generate_series(0, 1000) part ON part * 2000 < length(txt) WHERE lower(obj) IN (SELECT name FROM needed)
)
SELECT ${cells}
FROM r`,
};

const MYSQL_SCHEMAS = "NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema')";
const asText = (expression: string): string => `CONVERT(${expression} USING utf8mb4) COLLATE utf8mb4_bin`;

/** For MySQL 8 and MariaDB 10.2 or later. Parameters are rows of their own, since `GROUP_CONCAT` cuts at 1,024 bytes. */
export const MYSQL: CatalogSql = {
  character: (code) => `char(${code} USING utf8mb4)`,
  joined: (one, other) => `concat(${one}, ${other})`,
  text: (wanted, cells) => `
WITH RECURSIVE code (sch, obj, item, pos, txt) AS (
  SELECT ${asText('table_schema')}, ${asText('table_name')}, ${asText("'view'")}, 0, ${asText("concat('CREATE VIEW v AS ', view_definition)")}
  FROM information_schema.views WHERE table_schema ${MYSQL_SCHEMAS}
  UNION ALL
  SELECT ${asText('routine_schema')}, ${asText('routine_name')}, ${asText('routine_type')}, part.pos,
    ${asText("CASE part.pos WHEN 0 THEN concat('CREATE ', routine_type, ' p(') ELSE concat(') ', routine_definition) END")}
  FROM information_schema.routines, (SELECT 0 AS pos UNION ALL SELECT 10000) part
  WHERE routine_schema ${MYSQL_SCHEMAS} AND routine_definition IS NOT NULL
  UNION ALL
  SELECT ${asText('specific_schema')}, ${asText('specific_name')}, ${asText('routine_type')}, ordinal_position,
    ${asText("concat(IF(ordinal_position > 1, ', ', ''), coalesce(parameter_mode, ''), ' `', parameter_name, '` ', data_type)")}
  FROM information_schema.parameters WHERE specific_schema ${MYSQL_SCHEMAS} AND ordinal_position > 0
  UNION ALL
  SELECT ${asText('event_object_schema')}, ${asText('event_object_table')}, ${asText("concat('trigger ', trigger_name)")}, 0,
    ${asText("concat('CREATE TRIGGER `', trigger_name, '` ', action_timing, ' ', event_manipulation, ' ON t FOR EACH ROW ', action_statement)")}
  FROM information_schema.triggers WHERE trigger_schema ${MYSQL_SCHEMAS}
),
names (name) AS (
  SELECT lower(${asText('table_name')}) FROM information_schema.tables WHERE table_schema ${MYSQL_SCHEMAS}
  UNION SELECT lower(obj) FROM code
),
needed (name) AS (
  SELECT name FROM names WHERE ${isAmong('name', wanted)}
  UNION SELECT m.name FROM needed n JOIN code c ON lower(c.obj) = n.name JOIN names m ON locate(m.name, lower(c.txt)) > 0
),
parts (part) AS (SELECT 0 UNION ALL SELECT part + 1 FROM parts WHERE part < 900),
r (kind, db, sch, obj, item, pos, txt) AS (
  SELECT 'column', '-', ${asText('table_schema')}, ${asText('table_name')}, ${asText('column_name')}, ordinal_position, ${asText("IF(data_type IN ('enum', 'set'), data_type, column_type)")}
  FROM information_schema.columns
  WHERE table_schema ${MYSQL_SCHEMAS} AND lower(${asText('table_name')}) IN (SELECT name FROM needed)
  UNION ALL
  SELECT 'code', '-', sch, obj, item, pos + part, substring(txt, part * 2000 + 1, 2000)
  FROM code JOIN parts ON part * 2000 < char_length(txt) WHERE lower(obj) IN (SELECT name FROM needed)
)
SELECT ${cells}
FROM r`,
};

const OWN = 'COLLATE DATABASE_DEFAULT';

export const SQL_SERVER: CatalogSql = {
  character: (code) => `NCHAR(${code})`,
  joined: (one, other) => `${one} + ${other}`,
  text: (wanted, cells) => `
WITH code AS (
  SELECT SCHEMA_NAME(o.schema_id) ${OWN} AS sch, COALESCE(OBJECT_NAME(NULLIF(o.parent_object_id, 0)), o.name) ${OWN} AS obj,
    o.name ${OWN} AS item, m.definition ${OWN} AS txt
  FROM sys.objects o JOIN sys.sql_modules m ON m.object_id = o.object_id
  WHERE o.is_ms_shipped = 0 AND m.definition IS NOT NULL
    AND o.object_id NOT IN (SELECT object_id FROM sys.triggers WHERE is_disabled = 1)
  UNION ALL
  SELECT SCHEMA_NAME(schema_id) ${OWN}, name ${OWN}, N'synonym', N'CREATE SYNONYM s FOR ' + base_object_name ${OWN} FROM sys.synonyms
),
names AS (SELECT LOWER(name) ${OWN} AS name FROM sys.objects WHERE is_ms_shipped = 0),
uses AS (
  SELECT LOWER(COALESCE(OBJECT_NAME(NULLIF(o.parent_object_id, 0)), o.name)) ${OWN} AS name, LOWER(d.referenced_entity_name) ${OWN} AS used
  FROM sys.sql_expression_dependencies d JOIN sys.objects o ON o.object_id = d.referencing_id
  UNION ALL
  SELECT LOWER(name) ${OWN}, LOWER(PARSENAME(base_object_name, 1)) ${OWN} FROM sys.synonyms
),
${neededByLevels(wanted)},
parts AS (SELECT TOP (1000) ROW_NUMBER() OVER (ORDER BY (SELECT 1)) - 1 AS part FROM sys.all_columns),
r AS (
  SELECT 'column' AS kind, DB_NAME() AS db, SCHEMA_NAME(t.schema_id) ${OWN} AS sch, t.name ${OWN} AS obj, c.name ${OWN} AS item, c.column_id AS pos,
    CAST(TYPE_NAME(c.user_type_id) + CASE WHEN c.is_identity = 1 OR c.is_computed = 1 THEN ' generated' ELSE '' END AS nvarchar(max)) ${OWN} AS txt
  FROM sys.tables t JOIN sys.columns c ON c.object_id = t.object_id WHERE LOWER(t.name) ${OWN} IN (SELECT name FROM needed)
  UNION ALL
  SELECT 'code', DB_NAME(), sch, obj, item, part, SUBSTRING(txt, part * 2000 + 1, 2000)
  FROM code JOIN parts ON part * 4000 < DATALENGTH(txt) WHERE LOWER(obj) IN (SELECT name FROM needed)
)
SELECT ${cells}
FROM r`,
};

/** For 12c or later. A view's text is a `LONG`, which SQL can cut up only after `DBMS_XMLGEN` has made XML of it. */
export const ORACLE: CatalogSql = {
  ...STANDARD,
  text: (wanted, cells) => `
WITH owners AS (SELECT username AS owner FROM all_users WHERE oracle_maintained = 'N'),
uses AS (
  SELECT lower(name) AS name, lower(referenced_name) AS used FROM all_dependencies WHERE owner IN (SELECT owner FROM owners)
  UNION SELECT lower(table_name), lower(trigger_name) FROM all_triggers WHERE owner IN (SELECT owner FROM owners)
  UNION SELECT lower(synonym_name), lower(table_name) FROM all_synonyms WHERE table_owner IN (SELECT owner FROM owners)
),
names AS (SELECT DISTINCT lower(object_name) AS name FROM all_objects),
${neededByLevels(wanted)},
view_texts AS (
  SELECT v.owner, v.name, x.txt
  FROM (
    SELECT owner, view_name AS name, 'SELECT text FROM all_views WHERE view_name' AS lookup FROM all_views
    UNION ALL SELECT owner, mview_name, 'SELECT query AS text FROM all_mviews WHERE mview_name' FROM all_mviews
  ) v, XMLTABLE('/ROWSET/ROW' PASSING DBMS_XMLGEN.GETXMLTYPE(
    v.lookup || ' = ' || DBMS_ASSERT.ENQUOTE_LITERAL(v.name) || ' AND owner = ' || DBMS_ASSERT.ENQUOTE_LITERAL(v.owner)
  ) COLUMNS txt CLOB PATH 'TEXT') x
  WHERE v.owner IN (SELECT owner FROM owners) AND lower(v.name) IN (SELECT name FROM needed)
),
parts AS (SELECT LEVEL - 1 AS part FROM dual CONNECT BY LEVEL <= 1000),
r AS (
  SELECT CASE WHEN v.name IS NULL THEN 'column' ELSE 'code' END AS kind, '-' AS db, c.owner AS sch, c.table_name AS obj,
    CASE WHEN v.name IS NULL THEN c.column_name ELSE 'view' END AS item, c.column_id AS pos,
    CASE WHEN v.name IS NULL THEN c.data_type WHEN c.column_id = 1 THEN 'CREATE VIEW v ("' || c.column_name || '"' ELSE ', "' || c.column_name || '"' END AS txt
  FROM all_tab_columns c LEFT JOIN view_texts v ON v.owner = c.owner AND v.name = c.table_name
  WHERE c.owner IN (SELECT owner FROM owners) AND lower(c.table_name) IN (SELECT name FROM needed)
  UNION ALL
  SELECT 'code', '-', owner, name, 'view', 10000 + part, CASE part WHEN 0 THEN ') AS ' END || DBMS_LOB.SUBSTR(txt, 900, part * 900 + 1)
  FROM view_texts JOIN parts ON part * 900 < DBMS_LOB.GETLENGTH(txt)
  UNION ALL
  SELECT 'code', '-', coalesce(t.table_owner, s.owner), coalesce(t.table_name, s.name), s.type || ' ' || s.name, s.line,
    CASE s.line WHEN 1 THEN 'CREATE ' END || s.text
  FROM all_source s LEFT JOIN all_triggers t ON s.type = 'TRIGGER' AND t.owner = s.owner AND t.trigger_name = s.name
  WHERE s.type IN ('PROCEDURE', 'FUNCTION', 'PACKAGE', 'PACKAGE BODY', 'TRIGGER') AND coalesce(t.status, 'ENABLED') = 'ENABLED'
    AND s.owner IN (SELECT owner FROM owners) AND lower(s.name) IN (SELECT name FROM needed)
  UNION ALL
  SELECT 'code', '-', owner, synonym_name, 'synonym', 0,
    'CREATE SYNONYM s FOR ' || nvl2(table_owner, '"' || table_owner || '".', '') || nvl2(db_link, table_name || '@' || db_link, '"' || table_name || '"')
  FROM all_synonyms WHERE lower(synonym_name) IN (SELECT name FROM needed) AND (db_link IS NOT NULL OR table_owner IN (SELECT owner FROM owners))
)
SELECT ${cells}
FROM r`,
};

export const SNOWFLAKE: CatalogSql = {
  ...STANDARD,
  text: (wanted, cells) => `
WITH code AS (
  SELECT table_schema AS sch, table_name AS obj, 'view' AS item, view_definition AS txt
  FROM information_schema.views WHERE table_schema <> 'INFORMATION_SCHEMA' AND view_definition IS NOT NULL
  UNION ALL
  SELECT procedure_schema, procedure_name, 'procedure ' || argument_signature,
    'CREATE PROCEDURE p' || argument_signature || ' RETURNS ' || data_type || ' LANGUAGE ' || procedure_language || ' AS $body$' || procedure_definition || '$body$'
  FROM information_schema.procedures WHERE procedure_definition IS NOT NULL
  UNION ALL
  SELECT function_schema, function_name, 'function ' || argument_signature,
    'CREATE FUNCTION f' || argument_signature || ' RETURNS ' || data_type || ' LANGUAGE ' || function_language || ' AS $body$' || function_definition || '$body$'
  FROM information_schema.functions WHERE function_definition IS NOT NULL
),
names AS (SELECT lower(table_name) AS name FROM information_schema.tables UNION SELECT lower(obj) FROM code),
uses AS (SELECT lower(c.obj) AS name, n.name AS used FROM code c JOIN names n ON contains(lower(c.txt), n.name)),
${neededByLevels(wanted)},
parts AS (SELECT row_number() OVER (ORDER BY seq4()) - 1 AS part FROM TABLE(generator(rowcount => 1000))),
r AS (
  SELECT 'column' AS kind, table_catalog AS db, table_schema AS sch, table_name AS obj, column_name AS item, ordinal_position AS pos, data_type AS txt
  FROM information_schema.columns WHERE table_schema <> 'INFORMATION_SCHEMA' AND lower(table_name) IN (SELECT name FROM needed)
  UNION ALL
  SELECT 'code', current_database(), sch, obj, item, part, substr(txt, part * 2000 + 1, 2000)
  FROM code JOIN parts ON part * 2000 < length(txt) WHERE lower(obj) IN (SELECT name FROM needed)
)
SELECT ${cells}
FROM r`,
};

/** For Db2 on Linux, Unix and Windows. */
export const DB2: CatalogSql = {
  ...STANDARD,
  text: (wanted, cells) => `
WITH code (sch, obj, item, txt) AS (
  SELECT viewschema, viewname, 'view', text FROM syscat.views WHERE viewschema NOT LIKE 'SYS%'
  UNION ALL SELECT routineschema, routinename, specificname, text FROM syscat.routines WHERE routineschema NOT LIKE 'SYS%' AND text IS NOT NULL
  UNION ALL SELECT tabschema, tabname, trigname, text FROM syscat.triggers WHERE tabschema NOT LIKE 'SYS%'
  UNION ALL SELECT tabschema, tabname, 'alias', CLOB('CREATE ALIAS s FOR "' || rtrim(base_tabschema) || '"."' || base_tabname || '"') FROM syscat.tables WHERE type = 'A'
),
names (name) AS (SELECT lower(tabname) FROM syscat.tables UNION SELECT lower(routinename) FROM syscat.routines),
uses (name, used) AS (
  SELECT lower(tabname), lower(coalesce(r.routinename, d.bname)) FROM syscat.tabdep d LEFT JOIN syscat.routines r ON r.specificname = d.bname
  UNION SELECT lower(t.tabname), lower(coalesce(r.routinename, p.bname, d.bname)) FROM syscat.triggers t
    JOIN syscat.trigdep d ON d.trigschema = t.trigschema AND d.trigname = t.trigname
    LEFT JOIN syscat.packagedep p ON d.btype = 'K' AND p.pkgschema = d.bschema AND p.pkgname = d.bname
    LEFT JOIN syscat.routines r ON r.specificname = coalesce(p.bname, d.bname)
  UNION SELECT lower(o.routinename), lower(coalesce(r.routinename, p.bname, d.bname)) FROM syscat.routines o
    JOIN syscat.routinedep d ON d.routineschema = o.routineschema AND d.specificname = o.specificname
    LEFT JOIN syscat.packagedep p ON d.btype = 'K' AND p.pkgschema = d.bschema AND p.pkgname = d.bname
    LEFT JOIN syscat.routines r ON r.specificname = coalesce(p.bname, d.bname)
  UNION SELECT lower(tabname), lower(base_tabname) FROM syscat.tables WHERE type = 'A'
),
${neededByLevels(wanted)},
parts (part) AS (SELECT 0 FROM sysibm.sysdummy1 UNION ALL SELECT part + 1 FROM parts WHERE part < 1000),
r (kind, db, sch, obj, item, pos, txt) AS (
  SELECT 'column', '-', rtrim(tabschema), tabname, colname, colno, CAST(typename AS varchar(8000))
  FROM syscat.columns WHERE tabschema NOT LIKE 'SYS%' AND lower(tabname) IN (SELECT name FROM needed)
  UNION ALL
  SELECT 'code', '-', rtrim(sch), obj, item, part, CAST(substring(txt, part * 1000 + 1, 1000, CODEUNITS32) AS varchar(8000))
  FROM code JOIN parts ON part * 1000 < length(txt, CODEUNITS32) WHERE lower(obj) IN (SELECT name FROM needed)
)
SELECT ${cells}
FROM r`,
};

/** Teradata's catalog holds no procedure's body, which only `SHOW PROCEDURE` prints. */
export const TERADATA: CatalogSql = {
  ...STANDARD,
  text: (wanted, cells) => `
WITH code (sch, obj, item, pos, txt) AS (
  SELECT t.DatabaseName, coalesce(g.TableName, t.TableName), t.TableName, coalesce(x.LineNo, 0), coalesce(x.RequestText, t.RequestText)
  FROM DBC.TablesV t
  LEFT JOIN DBC.TableTextV x ON t.RequestTxtOverflow IS NOT NULL AND x.DatabaseName = t.DatabaseName AND x.TableName = t.TableName
  LEFT JOIN DBC.TriggersV g ON g.DatabaseName = t.DatabaseName AND g.TriggerName = t.TableName
  WHERE t.TableKind IN ('V', 'M', 'G') AND t.DatabaseName <> 'DBC'
),
names AS (SELECT DISTINCT lower(TableName) AS name FROM DBC.TablesV),
uses AS (SELECT lower(c.obj) AS name, n.name AS used FROM code c JOIN names n ON position(n.name IN lower(c.txt)) > 0),
${neededByLevels(wanted)},
parts AS (SELECT day_of_calendar - 1 AS part FROM sys_calendar.calendar WHERE day_of_calendar <= 20),
r (kind, db, sch, obj, item, pos, txt) AS (
  SELECT CAST('column' AS varchar(6)), '-', c.DatabaseName, c.TableName, c.ColumnName, CAST(c.ColumnId AS integer), CAST('' AS varchar(2000) CHARACTER SET UNICODE)
  FROM DBC.ColumnsV c JOIN DBC.TablesV t ON t.DatabaseName = c.DatabaseName AND t.TableName = c.TableName
  WHERE t.TableKind IN ('T', 'O') AND lower(c.TableName) IN (SELECT name FROM needed)
  UNION ALL
  SELECT 'code', '-', sch, obj, item, pos * 100 + part, substr(txt, part * 2000 + 1, 2000)
  FROM code JOIN parts ON part * 2000 < character_length(txt) WHERE lower(obj) IN (SELECT name FROM needed)
)
SELECT ${cells.replaceAll('replace(', 'oreplace(')}
FROM r`,
};
