import { commands, window, type SecretStorage } from 'vscode';
import type { AnyEvent } from '../../../server/src/model/event';
import { Refusal } from '../../../server/src/model/refusal';
import { messageOf } from '../../../server/src/model/text';
import { endpointOf, jobPageUrl, likelyWebUrl, lineageUrl, shownUrl } from '../../../server/src/transport/address';
import { checkedApiKey } from '../../../server/src/transport/send';
import { notify } from '../messages';
import { saveSetting, setting } from '../settings';

/** Where events go. The address is a setting that no repository can supply, and each key belongs to one address. */
export class Marquez {
  constructor(private readonly secrets: SecretStorage) {}

  /** Asks the first time. Undefined if the user backs out. */
  async target(): Promise<{ url: string; apiKey?: string } | undefined> {
    const url = this.savedUrl() ?? (await this.askUrl());
    return url === undefined ? undefined : { url, apiKey: await this.secrets.get(keyName(url)) };
  }

  async changeUrl(): Promise<void> {
    const url = await this.askUrl();
    if (url !== undefined) notify('information', `Lineage will be sent to ${shownEndpoint(url)}.`);
  }

  private async askUrl(): Promise<string | undefined> {
    const earlier = setting('marquez.url');
    const url = await askAddress(
      "Marquez's API",
      earlier || 'http://localhost:5001',
      'With or without /api/v1/lineage.',
    );
    if (url === undefined) return undefined;
    const hasKey = (await this.secrets.get(keyName(url))) !== undefined;
    if (!hasKey && !(await this.askApiKey(url))) return undefined;
    // The old UI would not have the new server's jobs.
    if (earlier && earlier !== url) await saveSetting('marquez.webUrl', undefined);
    await saveSetting('marquez.url', url);
    return url;
  }

  async changeApiKey(): Promise<void> {
    const url = this.savedUrl();
    await (url === undefined ? this.askUrl() : this.askApiKey(url));
  }

  async openJob(apiUrl: string, event: AnyEvent): Promise<void> {
    const saved = setting('marquez.webUrl');
    const webUrl =
      saved && !faultOf(lineageUrl, saved)
        ? saved
        : await askAddress("Marquez's web UI", likelyWebUrl(apiUrl), 'It is a separate server from the API.');
    if (webUrl === undefined) return;
    await saveSetting('marquez.webUrl', webUrl);
    // As a string: a `Uri` would decode the slashes in the job's namespace.
    await commands.executeCommand('vscode.open', jobPageUrl(webUrl, event));
  }

  private savedUrl(): string | undefined {
    const url = setting('marquez.url')?.trim();
    const fault = url && faultOf(lineageUrl, url);
    if (fault) throw new Refusal(`The setting talendLineage.marquez.url is wrong. ${fault}`);
    return url || undefined;
  }

  private async askApiKey(url: string): Promise<boolean> {
    const typed = await window.showInputBox({
      title: `API key for ${shownEndpoint(url)}`,
      prompt: 'Leave it empty if the server needs none. It is kept in secret storage, for this address only.',
      password: true,
      ignoreFocusOut: true,
      validateInput: (value) => faultOf(checkedApiKey, value),
    });
    if (typed === undefined) return false;
    const key = checkedApiKey(typed);
    await (key ? this.secrets.store(keyName(url), key) : this.secrets.delete(keyName(url)));
    return true;
  }
}

function shownEndpoint(url: string): string {
  return shownUrl(endpointOf({ url, target: setting('delivery.target') }).url);
}

function keyName(url: string): string {
  return `apiKey ${shownUrl(lineageUrl(url))}`;
}

async function askAddress(what: string, value: string, prompt: string): Promise<string | undefined> {
  const typed = await window.showInputBox({
    title: `The address of ${what}`,
    prompt,
    value,
    ignoreFocusOut: true,
    validateInput: (address) => faultOf(lineageUrl, address),
  });
  return typed?.trim();
}

function faultOf(check: (value: string) => unknown, value: string): string | undefined {
  try {
    check(value);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}
