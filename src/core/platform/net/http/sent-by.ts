import type { HttpRequest, HttpResponse } from '../http-message.js';
import type { Http } from './client.js';
import type { Burst, Sender, SendOptions } from './send-options.js';
import { HttpWrapper } from './wrapper.js';

/** Names the sender of every request. */
export class SentBy extends HttpWrapper {
  constructor(
    http: Http,
    private readonly sender: Sender,
  ) {
    super(http);
  }

  send(request: HttpRequest, options?: SendOptions): Promise<HttpResponse> {
    return this.http.send(request, { sender: this.sender, ...options });
  }

  override sendBurst(urls: readonly URL[], options?: SendOptions): Promise<Burst> {
    return this.http.sendBurst(urls, { sender: this.sender, ...options });
  }
}
