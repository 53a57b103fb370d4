import { PLACEHOLDER } from '../../model/fix';
import { isSecretName } from '../../talend/secrets';
import { toDiscard, type Fault, type Path } from './explain-issues';

export type Environment = Record<string, string | undefined>;

/** The user lists here, and so outside any repository, the other variables that a configuration may read. */
const ALLOW_LIST = 'TALEND_LINEAGE_ALLOW_ENV';
const REFERENCE = /\$\$\{|\$\{([A-Za-z_]\w*)(?::-([^}]*))?\}/g;

/**
 * Replaces `${NAME}` and `${NAME:-default}` in values. The file may be someone else's, and its values end up in
 * events, so it reads only variables that were made for it or that the user has allowed.
 */
export function expandVariables(data: unknown, environment: Environment): { data: unknown; faults: Fault[] } {
  const faults: Fault[] = [];
  const expand = (value: unknown, path: Path): unknown => {
    if (Array.isArray(value)) return value.map((each, at) => expand(each, [...path, at]));
    if (typeof value === 'object' && value !== null) {
      return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, expand(each, [...path, key])]));
    }
    if (typeof value !== 'string') return value;
    const { text, message } = expandText(value, environment);
    if (message) faults.push({ path, isKey: false, message, discard: toDiscard(path) });
    return text;
  };
  return { data: expand(data, []), faults };
}

function expandText(value: string, environment: Environment): { text: string; message?: string } {
  let message = value === PLACEHOLDER ? 'Fill in this value.' : undefined;
  const text = value.replace(REFERENCE, (_, name: string | undefined, fallback: string | undefined) => {
    if (name === undefined) return '${';
    const refusal = refusalOf(name, environment);
    const found = refusal ? undefined : environment[name] || fallback;
    if (found === undefined) {
      message ??= refusal ?? 'This environment variable is not set. Set it, or give a default: ${NAME:-default}.';
    }
    return found ?? '';
  });
  return { text, message };
}

function refusalOf(name: string, environment: Environment): string | undefined {
  if (isSecretName(name) || /(?:^|_)KEY$/i.test(name)) {
    return 'This environment variable is named like a secret, so it is never read.';
  }
  const allowed = ['OPENLINEAGE_NAMESPACE', ...(environment[ALLOW_LIST] ?? '').split(/[\s,;]+/)];
  if (name.startsWith('TALEND_LINEAGE_') || allowed.includes(name)) return undefined;
  return `This environment variable may not be read. Use one whose name starts with TALEND_LINEAGE_, or list it in the variable ${ALLOW_LIST}.`;
}
