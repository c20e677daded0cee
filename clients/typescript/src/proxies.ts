/** Which forward proxy the environment names for a URL. */

import { BlockList, isIP } from "node:net";

import { basicCredentials, hostOf, parse, portOf } from "./address.js";
import { Unreachable } from "./errors.js";

/** A proxy would take these for its own. */
const LOOPBACK = ["localhost", "127.0.0.0/8", "0.0.0.0", "::1", "::"];

export interface ForwardProxy {
  /** It holds no password, so it may be shown. */
  url: URL;
  headers: Record<string, string>;
  variable: string;
}

export function proxyFor(url: URL): ForwardProxy | undefined {
  const [name, value] = variable(`${url.protocol.slice(0, -1)}_proxy`, "all_proxy");
  const host = hostOf(url).replace(/\.$/, "");
  const exempt = [...LOOPBACK, ...(variable("no_proxy")[1].toLowerCase().match(/[^\s,]+/g) ?? [])];
  if (!value || exempt.some((entry) => covers(entry, host, portOf(url)))) return undefined;
  const proxy = parse(value);
  if (proxy?.protocol !== "http:") {
    throw new Unreachable(
      `${name} must be an HTTP proxy's address, such as http://proxy:3128; mend it, or add ` +
        `${host} to NO_PROXY`,
    );
  }
  const credentials = basicCredentials(proxy);
  const headers: Record<string, string> = credentials ? { "Proxy-Authorization": credentials } : {};
  return { url: new URL(proxy.origin), headers, variable: name };
}

/** The name and value of the first that is set, in lower case or else in upper. */
function variable(...names: string[]): [string, string] {
  for (const name of names.flatMap((each) => [each, each.toUpperCase()])) {
    const value = process.env[name]?.trim();
    if (value) return [name, value];
  }
  return ["", ""];
}

/** An entry of NO_PROXY is `*`, a network, or an address or a domain with perhaps a port. */
function covers(entry: string, host: string, port: number): boolean {
  const [, name, number] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? [];
  if (name !== undefined) return Number(number) === port && covers(name, host, port);
  const [, address = "", bits] = /^\[?([^\]/]*)\]?(?:\/(\d+))?$/.exec(entry) ?? [];
  const version = isIP(address);
  if (version === 0) {
    return entry === "*" || `.${host}`.endsWith(`.${entry.replace(/^[*.]+|\.$/g, "")}`);
  }
  const [family, width] = version === 4 ? (["ipv4", 32] as const) : (["ipv6", 128] as const);
  const network = new BlockList();
  network.addSubnet(address, Math.min(Number(bits ?? width), width), family);
  return isIP(host) === version && network.check(host, family);
}
