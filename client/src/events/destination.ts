import { homedir } from 'node:os';
import path from 'node:path';
import { workspace, type Disposable } from 'vscode';
import type { TargetName } from '../../../server/src/model/event';
import { Refusal } from '../../../server/src/model/refusal';
import { StoredRunRequest } from '../../../server/src/protocol/workspace';
import { endpointOf } from '../../../server/src/transport/address';
import { isDisabled, readClientConfig, type ClientConfig } from '../../../server/src/transport/client-config';
import { readCertificates } from '../../../server/src/transport/client-transport';
import type { DeliveryOptions } from '../../../server/src/transport/delivery';
import { storedLastRun } from '../../../server/src/transport/marquez/runs';
import { Sender } from '../../../server/src/transport/send';
import type { LanguageServer } from '../language-server';
import { setting } from '../settings';
import type { Marquez } from './marquez';

/** Where to send, unless OpenLineage's own settings forbid it. Undefined if the user backs out. */
export async function destinationOf(marquez: Marquez, warnings: string[]): Promise<DeliveryOptions | undefined> {
  if (isDisabled(process.env) || clientConfig()?.isDisabled) {
    throw new Refusal("Nothing is sent, because OpenLineage's own settings switch events off.");
  }
  return connectionTo(marquez, warnings);
}

/**
 * How to reach the server: by the user's settings, else by their own `openlineage.yml` and environment, else as they
 * now say. Nothing comes from the workspace. Undefined if the user backs out.
 */
export async function connectionTo(marquez: Marquez, warnings: string[]): Promise<DeliveryOptions | undefined> {
  const client = clientConfig();
  if (client?.fault) throw new Refusal(client.fault);
  // VS Code applies its own proxy setting to the extension host.
  const shared = { proxy: false, changedOnly: setting('delivery.changedOnly') } as const;
  if (client?.options) {
    warnings.push(...client.warnings);
    return { ...client.options, ...shared };
  }
  const server = await marquez.target();
  return (
    server && {
      ...server,
      ...shared,
      target: setting('delivery.target'),
      apiKeyHeader: setting('delivery.apiKeyHeader')?.trim() || undefined,
      headers: Object.fromEntries(
        Object.entries(setting('delivery.headers') ?? {}).map(([key, value]) => [key, String(value)]),
      ),
      timeoutMs: Number(setting('delivery.timeoutSeconds')) * 1000 || undefined,
      retries: Number(setting('delivery.retries')) || 0,
      ca: certificates(),
    }
  );
}

/** What previews and exports are shaped for, so that they show what would be sent. */
export function currentTarget(): TargetName | undefined {
  const options = clientConfig()?.options;
  return options ? endpointOf(options).target : setting('delivery.target');
}

function clientConfig(): ClientConfig | undefined {
  if (setting('marquez.url')?.trim()) return undefined;
  // A relative path could lead into the open folder.
  const { OPENLINEAGE_CONFIG: file = '' } = process.env;
  return readClientConfig({ ...process.env, OPENLINEAGE_CONFIG: path.isAbsolute(file) ? file : undefined });
}

function certificates(): string | undefined {
  const file = setting('delivery.caFile')
    ?.trim()
    .replace(/^~(?=[\\/])/, homedir());
  if (file && !path.isAbsolute(file))
    throw new Refusal('The setting talendLineage.delivery.caFile needs an absolute path.');
  return file ? readCertificates(file) : undefined;
}

/** Asks Marquez for the server. Job names leave the machine by it, so it needs trust, and it never prompts. */
export function answerStoredRuns(server: LanguageServer, marquez: Marquez): Disposable {
  return server.answer(StoredRunRequest, async ({ names }) => {
    const mayAsk = workspace.isTrusted && setting('runs.fromMarquez') && setting('marquez.url')?.trim();
    const destination = mayAsk && (await destinationOf(marquez, []));
    if (!destination) return null;
    const sender = new Sender({ ...destination, target: 'marquez' });
    try {
      return (await storedLastRun(sender, names)) ?? null;
    } finally {
      sender.client.close();
    }
  });
}
