/** Connections to one address. Node 20's `fetch` cannot use a proxy, so this is on `node:http`. */

import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import type { Socket } from "node:net";
import type { Duplex } from "node:stream";
import { text } from "node:stream/consumers";
import tls from "node:tls";

import { hostOf, portOf } from "./address.js";
import { Unreachable } from "./errors.js";
import { type ForwardProxy, proxyFor } from "./proxies.js";

const TUNNEL_MS = 8000;
const BAD_CERTIFICATE = /CERT|UNABLE_TO_VERIFY|INVALID_CA|INVALID_PURPOSE/;

export interface Outgoing {
  method: string;
  /** The path and the query. */
  target: string;
  headers: Record<string, string>;
  body: string | undefined;
}

export interface Reply {
  status: number;
  headers: http.IncomingHttpHeaders;
  text: string;
}

/** Direct, by way of a proxy, or in a tunnel through one. */
export class Line {
  readonly proxy: ForwardProxy | undefined;
  /** The address, and any proxy, for messages. */
  readonly way: string;
  readonly #agent: http.Agent;
  readonly #isSecure: boolean;

  constructor(readonly url: string) {
    const proxy = (this.proxy = proxyFor(new URL(url)));
    this.way = proxy ? `${url} (through ${proxy.url.origin}, from ${proxy.variable})` : url;
    this.#isSecure = url.startsWith("https:");
    if (!this.#isSecure) this.#agent = new http.Agent({ keepAlive: true });
    else this.#agent = proxy ? new Tunnels(proxy, new URL(url)) : new https.Agent({ keepAlive: true });
  }

  async send({ method, target, headers, body }: Outgoing, signal: AbortSignal): Promise<Reply> {
    const url = new URL(this.url + target);
    const length = body === undefined ? {} : { "Content-Length": Buffer.byteLength(body) };
    const options = { method, agent: this.#agent, signal, headers: { ...headers, ...length } };
    const request =
      this.proxy && !this.#isSecure
        ? http.request(this.proxy.url, {
            ...options,
            path: url.href,
            headers: { ...options.headers, ...this.proxy.headers, Host: url.host },
          })
        : (this.#isSecure ? https : http).request(url, options);
    try {
      // The listener stays, since a request can also fail after its reply has begun.
      const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
        request.on("response", resolve).on("error", reject).end(body);
      });
      return { status: response.statusCode!, headers: response.headers, text: await text(response) };
    } catch (error) {
      if (error instanceof TunnelRefused) return { status: error.status, headers: {}, text: "" };
      throw error;
    }
  }

  /** Says why `send` failed. */
  unreachable(cause: NodeJS.ErrnoException): Unreachable {
    const { code = "", message, name } = cause;
    let told = `Cannot reach ${this.way}: ${name === "AbortError" ? "no reply in time" : message || code}`;
    if (BAD_CERTIFICATE.test(code)) {
      const cure = "If it is from a private authority, name that one's certificate in NODE_EXTRA_CA_CERTS";
      told = `The certificate of ${this.url} is not trusted: ${message.trim()}. ${cure}`;
    } else if (message.includes("wrong version number")) {
      told = `${this.url} does not speak TLS; try http:// for https://`;
    } else if (code === "ECONNREFUSED") {
      told = this.proxy
        ? `No proxy answers at ${this.proxy.url.origin}; check ${this.proxy.variable}`
        : `No server answers at ${this.url}; start one with \`pencilpit serve\`, or check the URL`;
    }
    return new Unreachable(told, { cause });
  }
}

class TunnelRefused extends Error {
  constructor(readonly status: number) {
    super(`The proxy answered ${status}`);
  }
}

class Tunnels extends https.Agent {
  constructor(
    private readonly proxy: ForwardProxy,
    private readonly server: URL,
  ) {
    super({ keepAlive: true });
  }

  override createConnection(
    { servername }: https.RequestOptions,
    done: (error: Error | null, socket: Duplex) => void,
  ): undefined {
    this.#open().then(
      (socket) => done(null, tls.connect({ socket, servername, host: hostOf(this.server) })),
      (error) => done(error, undefined as never),
    );
  }

  async #open(): Promise<Socket> {
    const path = `${this.server.hostname}:${portOf(this.server)}`;
    const headers = { ...this.proxy.headers, Host: path };
    const options = { method: "CONNECT", path, headers, agent: false, timeout: TUNNEL_MS };
    const request = http.request(this.proxy.url, options).end();
    request.on("timeout", () => request.destroy(new Error("the proxy opened no tunnel in time")));
    const [response, socket] = (await once(request, "connect")) as [http.IncomingMessage, Socket];
    if (response.statusCode === 200) return socket.setTimeout(0);
    socket.destroy();
    throw new TunnelRefused(response.statusCode!);
  }
}
