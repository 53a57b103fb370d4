import { isSecretName } from './secret-names';

/** Finds the secrets that stand in no literal of their own: in a URL, a command line, a header or an XML element. */

export type Span = [start: number, end: number];

const ARGUMENT = String.raw`(?:"(?<double>[^"]*)"|'(?<single>[^']*)'|(?<secret>[^\s"']+))`;

/** A flag of these commands, with its value. `-p` is a password to `mysql`, and a port to `psql`. */
function flagOf(commands: string, flag: string): string {
  return String.raw`(?<=\b(?:${commands})\b[^\n|;]{0,400}\s)${flag}${ARGUMENT}`;
}

/** In each pattern, a named group is a secret. One that is called `name` must be a secret's name instead. */
const PATTERNS: RegExp[] = [
  // A URL's user part. Azure puts a container there, and in `host:8443/users/a@b` there is none.
  /(?<!(?:abfs|wasb)s?):\/\/(?<secret>[^\s/:"']{0,200}:(?![\d\uE002]+[/?])[^\s"']{0,200}|[^\s/"'?#;]{1,200})@(?![^\s@"'/]*@)/dg,
  /(?:jdbc:oracle:\w+:|\b(?:sqlplus|sqlldr|(?:exp|imp)(?:dp)?|rman|conn|connect)(?:\.exe)?\s+(?:-\w+\s+|target\s+)*|\buserid=)(?<secret>[^\s/@"'=]+\/(?:"[^"]*"|[^\s@"']+))/dgi,
  /\.logon\s+[^\s,]+\s*,\s*(?<secret>[^\s;,]+)/dgi,
  /\bidentified\s+(?:with\s+\w+\s+)?by\s+(?:password\s+|values\s+)?(?<secret>[^\s;"'\\]+)/dgi,
  /\bidentified\s+by\s+\S+\s+replace\s+(?<secret>[^\s;"'\\]+)/dgi,
  /\b(?:(?:create|alter|modify)\s+user\b[^;]{0,200}?\bpassword|user\s+\S+\s+using)(?:\s*=\s*|\s+)(?!expire)(?<secret>[^\s;,"'\\$=]+)/dgi,
  // These hold whatever a stray quote earlier in the text has done to the literals.
  /\b(?:identified\s+by|password|credentials|secret_access_key|access_key_id|session_token|master_symmetric_key|secret)\s+'(?!\s*(?:"\s*\+|\|\|))(?<secret>[^']*)'/dgi,
  /(?<![\w-])(?<name>[a-z_][\w-]{0,80})\s*=\s*'(?!\s*(?:"\s*\+|\|\||'))(?<secret>[^']*)'/dgi,
  /\b(?:Bearer|Basic|(?<=[Aa]uthorization:\s*)\w+)\s+(?<secret>(?=\S*[\d=A-Z_-])[\w.~+/=-]{8,})/dg,
  // `password=x` in a URL or a connection string, and `token: x` in a header.
  /(?<![\p{L}\d_-])-{0,2}(?<name>[\p{L}_][\p{L}\d_-]{0,80})(?:=(?!=)|:(?![:=])[ \t]*)(?!null\b|[?(]|N?'|(?:context|globalMap|row\d*|input_row)\.)(?<secret>\{[^}]*\}|[^\s&;,"'\\)]+)/dgiu,
  /(?<=^|[;\n])[ \t]*(?<name>[a-z][\w.]{0,80})[ \t]*=[ \t]*(?!null\b|\w+\s*[.(]|new\b)(?<secret>[^\s;"'{\uE002][^;\n"']*)(?=[;\n]|$)/dgi,
  /(?<![\w.-])(?<name>[a-z][\w-]{0,40}(?:\.[\w-]{1,40}){1,12})=(?!=|null\b|[?(]|\w+\.\w)(?<secret>[^\s&;,"'\\)]+)/dgi,
  /[?&;](?:key|code|auth|appid|hapikey|j?sessionid)=(?<secret>[^\s&;,"'\\)]+)/dgi,
  /<(?:\w+:)?(?<name>[\p{L}_][\p{L}\d_.-]{0,80})(?:\s[^<>]{0,400})?>(?:<!\[CDATA\[(?<data>[^]{0,4000}?)\]\]>|(?<secret>[^<]+))<\//dgu,
  /<[\w:]+\s[^<>]{0,200}\b(?:name|key|id)=["'](?<name>[^"']{1,80})["'][^<>]{0,200}>\s*(?:<[\w:]*value>)?(?<secret>[^<]+)<\//dgi,
  /<(?:name|key)>(?<name>[^<]{1,80})<\/\w+>\s*<(?:value|string)>(?<secret>[^<]+)</dgi,
  /<(?<name>[\w:]{1,80})(?:\s[^<>]{0,400})?>(?=\s*<)(?<secret>[^]{0,1000}?)<\/\k<name>>/dg,
  // Keys that show what they are.
  /\b(?<secret>(?:AKIA|ASIA)[A-Z\d]{16}|(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|[sr]k_(?:live|test)_|sk-|AIza|SG\.|dapi)(?=[\w.-]*\d)[\w.-]{20,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)/dg,
  /-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?<secret>[^]*?)(?=-----END|$)/dg,
  /\/bot(?<secret>[\d\uE002]+(?::|%3A)[\w-]+)/dg,
  /\/services\/(?<secret>T[A-Z\d]+\/B[A-Z\d]+\/\w+)/dg,
  ...[
    String.raw`(?<=\s)--?(?<name>[A-Za-z][\w-]{1,80})[ \t]+(?!-)${ARGUMENT}`,
    String.raw`(?<=\s)(?:-[uU]|--(?:proxy-)?user)[ =]?["']?[^\s:,%"']*[:,%](?<secret>[^\s"']+)`,
    String.raw`(?=-)${flagOf('mysql\\w*|mariadb[\\w-]*|7za?|rar|unrar', '-p')}`,
    String.raw`(?=-)${flagOf('sshpass|mongo\\w*|beeline|login|ncftp\\w*|htpasswd', String.raw`-p\s*`)}`,
    String.raw`(?=[-/])${flagOf('sqlcmd|bcp|[io]sql|zip|unzip|dtexec|sqsh', String.raw`[-/]P\s*`)}`,
    String.raw`(?=-)${flagOf('redis-cli', String.raw`-a\s+`)}`,
    String.raw`(?=-)${flagOf('ldap\\w+|vsql', String.raw`-w\s+`)}`,
    String.raw`(?=-)${flagOf('openssl', String.raw`-(?:[kK]|passin|passout)\s+`)}`,
    String.raw`(?=[-/])${flagOf('[pP]s[eE]xec|schtasks|cmdkey', String.raw`[-/](?:[rR]?[pP]\s+|pass:)`)}`,
    String.raw`\b(?:ConvertTo-SecureString(?:\s+-String)?|configure\s+set\s+(?<name>\S+))\s+(?!-)${ARGUMENT}`,
    // A password on standard input.
    String.raw`\b(?:echo|printf)\s+(?:-n\s+)?${ARGUMENT}\s*\|(?=[^\n|;]{0,200}(?:pass|sudo\s+-S|kinit))`,
    // Any other command that takes a user's name. A port is a number.
    String.raw`(?=-[pP])(?:(?<=\s-[uU]\s?\S[^\n|;]{0,200}\s)|(?<=\s)(?=[^\n|;]{0,200}\s-[uU]))-[pP]\s*(?!\d{1,5}\s|-)${ARGUMENT}`,
    String.raw`\bnet\s+use\s[^\n]{0,200}?\\\\\S+\s+(?:/[uU]\w*:\S+\s+)?(?!/)${ARGUMENT}`,
  ].map((source) => new RegExp(source, 'dg')),
];

export function secretSpans(text: string): Span[] {
  const spans = secretPathSegments(text);
  for (const pattern of PATTERNS) {
    pattern.lastIndex = 0;
    for (let found = pattern.exec(text); found; found = pattern.exec(text)) {
      const { name, ...secrets } = found.indices?.groups ?? {};
      // The value of `url=https://a?token=x` is no secret, but it holds one.
      if (name && !isSecretName(text.slice(...name))) pattern.lastIndex = name[1];
      else spans.push(...Object.values(secrets).filter(Boolean));
    }
  }
  return spans;
}

/** In a comment, as in `// the password is h4x`, the next word counts if it does not look like a plain one. */
export function secretSpansInProse(text: string): Span[] {
  const found = text.matchAll(
    /(?<!\S)(?=((?:mot de )?\p{L}+)(?:\s+(?:is|ist|est|es|é)\b)?[\s:=]+(\S*[\d!@#$%]\S*))/dgu,
  );
  return [...found].flatMap(({ 1: name = '', indices }) => (isSecretName(name) && indices?.[2] ? [indices[2]] : []));
}

const HOOK = /(?:^|\.)hooks?\.|webhook|^hooks?$|^hc-ping\.com$|^(?:integration|key)$/i;
const PLAIN_SEGMENT = /^(?:[A-Z]?[a-z_-]{1,19}(?:[A-Z][a-z]{2,})*|v\d+|\*|context\.\w+)(?:\.[a-z]{2,4})?$/;

/** Whoever knows a webhook's path can post to it. After `hooks.`, `/webhooks` or `/token`, only plain words are kept. */
function secretPathSegments(text: string): Span[] {
  const spans: Span[] = [];
  for (const url of text.matchAll(/(?<=https?:\/\/)[^\s"'?#]+/gi)) {
    let [start, isSecret] = [url.index, false];
    for (const segment of url[0].split('/')) {
      if (isSecret && !PLAIN_SEGMENT.test(segment)) spans.push([start, start + segment.length]);
      isSecret ||= HOOK.test(segment) || (start > url.index && isSecretName(segment));
      start += segment.length + 1;
    }
  }
  return spans;
}
