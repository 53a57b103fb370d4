import type { AnyEvent } from '../../server/src/model/event';
import { Sender, type SendOptions, type SendResult } from '../../server/src/transport/send';

export async function sendEvents<Event extends AnyEvent>(events: Event[], options: SendOptions) {
  const sender = new Sender(options);
  const results: SendResult<Event>[] = [];
  for (const event of events) results.push({ event, ...(await sender.send(event)) });
  sender.client.close();
  return results;
}
