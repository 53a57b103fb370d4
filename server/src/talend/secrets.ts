import { memoized } from './memoized';

export const REDACTED = '•••';

const SECRET_WORD =
  /pass(?:word|wd|wort|phrase|code)|pwd|motdepasse|contrasen|secret(?!ar)|credential|(?:api|access|private|account|auth|license|licence|encryption|signing|shared|consumer|client|subscription|app)key|authorization|bearer/;
const SECRET_PART = /^(?:pass|pw|psw|pswd|mdp|senha|clave|token|sas|sig|signature|pat|jwt)$/;
/** `password_file` and `token_url` hold no secret but a location, from which dataset names are built. */
const POINTER_PART =
  /^(?:file|filename|path|dir|directory|folder|url|uri|endpoint|table|host|server|port|schema|database|bucket|type|column)$/;

/** Whether a variable, setting, column or URL parameter of this name holds a secret. */
export const isSecretName: (name: string) => boolean = memoized(namesSecret);

function namesSecret(name: string): boolean {
  const parts = name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/)
    .filter(Boolean);
  if (POINTER_PART.test(parts.at(-1) ?? '')) return false;
  return (
    SECRET_WORD.test(parts.join('')) ||
    parts.some((part) => SECRET_PART.test(part)) ||
    /(?:db|user|ftp|mail|smtp)pass$|token$/.test(parts.join(''))
  );
}

const QUOTED = String.raw`\\"(?:(?!\\")[^])*\\"|'[^']*'|"[^"]*"`;
const URL_USER =
  /(:\/\/)[^\s/:"']{0,200}:(?!\d+[/?])[^\s"']{0,200}@(?![^\s@"'/]*@)|(:\/\/)[^\s/"'@:]{16,}@(?![\w-]+\.(?:dfs|blob)\.)/g;
const ORACLE_USER = /(jdbc:oracle:\w+:|\bsqlplus\s+(?:-\w+\s+)*)[^\s/@"']+\/[^\s@"']+(?=@)/gi;
const SQL_SECRET = new RegExp(
  String.raw`\b(identified\s+(?:with\s+\w+\s+)?by\s+(?:password\s+|values\s+)?)(?:${QUOTED}|[^\s;"]+)|\b((?:password|credentials|secret_access_key|access_key_id|session_token|master_symmetric_key|secret)\s+)'[^']*'`,
  'gi',
);
const AUTHORIZATION = /\b(Bearer|Basic)\s+[\w.~+/=-]{8,}/g;
const CIPHER_CALL =
  /\b((?:\w*(?:en|de)crypt\w*|pgp_sym_\w+|hmac\w*|\w*password\w*|getConnection)\s*\()((?:[^()]|\([^()]*\)){0,500})/gi;
/** A name and what binds it to a value in SQL, Java, JSON or a URL: `password=`, `"pwd": `, `token.equals(`. */
const NAMED_VALUE = new RegExp(
  String.raw`(?<![\w-])([A-Za-z_][\w-]{0,80})((?:\\?["'\]\x60])?\s*(?:={1,2}|!=|<>|:|,(?<=["']\s*,)|\s(?:like|LIKE)\s|\.equals(?:IgnoreCase)?\()\s*)`,
  'g',
);
const VALUE = new RegExp(
  String.raw`'?"\s*\+\s*"(?:[^"\\]|\\.)*"|'"\s*\+|"\s*(?:\+|$|[),;])|N?(?:${QUOTED})|\{[^}]*\}|[^\s&;,"'\\)]+`,
  'y',
);

/** Makes Java, SQL or a URL fit to show, by blanking out whatever stands where a secret would. */
export const redact: (text: string) => string = memoized(blankSecrets);

function blankSecrets(text: string): string {
  const patterned = text
    .replace(URL_USER, `://${REDACTED}@`)
    .replace(ORACLE_USER, `$1${REDACTED}`)
    .replace(SQL_SECRET, `$1$2${REDACTED}`)
    .replace(AUTHORIZATION, `$1 ${REDACTED}`)
    .replace(CIPHER_CALL, (_, call: string, rest: string) => call + redactLiterals(rest));
  return redactNamedValues(patterned);
}

/** Blanks out every literal, for code that gives a secret: `context.password = "ab" + "cd"`. */
export function redactLiterals(text: string): string {
  return text.replace(/"(?:[^"\\]|\\.)+"|'[^']+'/g, (literal) => `${literal[0]}${REDACTED}${literal[0]}`);
}

function redactNamedValues(text: string): string {
  let result = '';
  let copied = 0;
  for (const match of text.matchAll(NAMED_VALUE)) {
    const [binding, name = '', operator = ''] = match;
    const start = match.index + binding.length;
    const isUrlKey = /^(?:key|code|auth)$/i.test(name) && /[?&]/.test(text[match.index - 1] ?? '');
    if (start < copied || !(isUrlKey || isSecretName(name))) continue;
    VALUE.lastIndex = start;
    const value = VALUE.exec(text)?.[0] ?? '';
    const replacement = redactValue(value, operator);
    if (replacement === value) continue;
    result += text.slice(copied, start) + replacement;
    copied = start + value.length;
  }
  return result + text.slice(copied);
}

function redactValue(value: string, operator: string): string {
  // In `"password=" + "x"`, the first literal ends after the name, and the secret is in the next.
  if (/^'?"\s*\+\s*"/.test(value)) return value.replace(/(\+\s*")[^]*"$/, `$1${REDACTED}"`);
  if (/^'?"\s*(?:[+),;]|$)$/.test(value) || /^(?:""|''|)$/.test(value)) return value;
  const quote = /^N?(\\"|["'])/.exec(value)?.[1];
  if (quote) return `${quote}${REDACTED}${quote}`;
  const isCode = /\s|==|,|\(/.test(operator) && !operator.includes(':');
  const isReference = /^(?:null$|\?$|\(|context\.|globalMap\.|row\d*\.|input_row\.)/i.test(value);
  return isCode || isReference ? value : REDACTED;
}
