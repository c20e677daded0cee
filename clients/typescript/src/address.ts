/** A server's address, and where its redirects may take a request and its token. */

import { unescape } from "node:querystring";

import { Unreachable } from "./errors.js";

export const DEFAULT_URL = "http://127.0.0.1:8000";

/** An http or https URL, whose scheme may be left out. */
export function parse(text: string): URL | undefined {
  const full = text.includes("://") ? text : `http://${text}`;
  return /^https?:/i.test(full) && URL.canParse(full) ? new URL(full) : undefined;
}

export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, "");
}

export function portOf(url: URL): number {
  return Number(url.port || (url.protocol === "https:" ? 443 : 80));
}

export function basicCredentials({ username, password }: URL): string | undefined {
  if (!username && !password) return undefined;
  return `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString("base64")}`;
}

export class Address {
  /** Where the server was said to be, or has since said that it is. It holds no password. */
  current: string;
  readonly credentials: string | undefined;

  /** Accepts it as people paste it: with no scheme, or ending in `/v1/`. */
  constructor(text: string) {
    const url = parse(text.trim());
    if (!url) {
      const shown = text.trim().replace(/.*@/, "...@");
      throw new Unreachable(`"${shown}" is not a server's address; give one like ${DEFAULT_URL}`);
    }
    this.current = url.origin + url.pathname.replace(/(\/v1)?\/*$/, "");
    this.credentials = basicCredentials(url);
  }

  /** Those that say who is asking, for a request to `url`. */
  headers(url: string, token: string | undefined): Record<string, string> {
    if (this.credentials && token) throw this.credentialsClash();
    const proof = token ? `Bearer ${token.trim()}` : this.credentials;
    return proof && this.#trusts(url) ? { Authorization: proof } : {};
  }

  credentialsClash(): Unreachable {
    return new Unreachable(
      `Take the user and password out of the URL of ${this.current}: they would travel in the ` +
        "Authorization header, which pencilpit needs for players' tokens",
    );
  }

  /** Take a redirect from `url` to `next`. Only a public request may leave the server. */
  follow(url: string, status: number, next: string, isPublic: boolean): string {
    if (!this.#trusts(next)) {
      if (isPublic) return next;
      throw new Unreachable(
        `${url} redirects to ${next}, and a token does not follow to another server or out of ` +
          "https; if you trust that address, give it as the URL",
      );
    }
    // Even a temporary move to https is kept, so that no more tokens travel in the clear.
    const lasts = status === 301 || status === 308 || isSecured(url, next);
    if (url === this.current && lasts) this.current = next;
    return next;
  }

  /** Whether it is the same server: at the same origin, or over https on the same host. */
  #trusts(url: string): boolean {
    if (url === this.current) return true;
    const [here, there] = [new URL(this.current), new URL(url)];
    if (here.origin === there.origin) return true;
    return here.hostname === there.hostname && isSecured(this.current, url);
  }
}

/** The server's address that a Location implies, if it is the same path there. */
export function redirectedUrl(url: string, path: string, location: string): string | undefined {
  const target = URL.canParse(location, url + path) && parse(new URL(location, url + path).href);
  if (!target) return undefined;
  const [steps, wanted] = [target.pathname.split("/"), path.replace(/\?.*/, "").split("/").slice(1)];
  const isSame = unescape(steps.splice(-wanted.length).join("/")) === unescape(wanted.join("/"));
  return isSame ? target.origin + steps.join("/") : undefined;
}

function isSecured(url: string, next: string): boolean {
  return url.startsWith("http:") && next.startsWith("https:");
}
