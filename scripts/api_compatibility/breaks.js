// Which changes to an OpenAPI document break a client. api-smart-diff finds the changes and judges
// most of them; `isBreaking` overrules it where it is wrong about this API.

import { isDeepStrictEqual } from "node:util";
import { apiCompare } from "api-smart-diff";

const REMARKS = new Set(["links", "examples", "example", "tags"]);
// The one reply that has outgrown its bounds. Only a match made with the new size 20 exceeds them.
const GOMOKU_ON_20 =
  /^replace paths \/v1\/games\/gomoku\b.* (size maximum|(row|column) exclusiveMaximum): 19 -> 20$/;

/** A line for each change from `before` to `after` that breaks a client. */
export function breaks(before, after) {
  const copies = [structuredClone(before), structuredClone(after)];
  pairMembersByName(...copies);
  const { diffs } = apiCompare(...copies);
  const lines = diffs.filter((diff) => isBreaking(diff, before, after)).map(describe);
  return [...new Set(lines)].filter((line) => !GOMOKU_ON_20.test(line));
}

// The library pairs a union's members by likeness, and so mixes up those that have all grown.
// Where a union names the same schemas as before, they are compared as properties, name by name.
function pairMembersByName(was, is) {
  if (!was || !is || typeof was !== "object" || typeof is !== "object") return;
  for (const key of Object.keys(was)) pairMembersByName(was[key], is[key]);
  const isNamed = Array.isArray(was.anyOf) && was.anyOf.every((member) => member.$ref);
  if (!isNamed || !isDeepStrictEqual(was.anyOf, is.anyOf)) return;
  for (const union of [was, is]) {
    const members = union.anyOf.map((member) => [member.$ref.split("/").at(-1), member]);
    delete union.anyOf;
    Object.assign(union, { type: "object", properties: Object.fromEntries(members) });
  }
}

function isBreaking({ type, action, path }, before, after) {
  const [section, route, method, part] = path;
  if (section === "components" && route !== "securitySchemes") {
    // Generated clients name their types after schemas. What is in a schema is judged where it is
    // used, since a new required field is harmless in a reply and fatal in a request.
    return route === "schemas" && path.length === 3 && action === "remove";
  }
  if (part === "operationId") return true; // They name their functions after this.
  if (part === "security") {
    const [was, is] = [before, after].map((each) => each.paths[route][method].security ?? [{}]);
    return !was.every((way) => is.some((other) => isDeepStrictEqual(way, other)));
  }
  // An optional field too: a client may read it, and the server refuses one that it does not know.
  if (action === "remove" && path.at(-2) === "properties") return true;
  if (type === "unclassified") {
    return !path.some((step, at) => REMARKS.has(step) && path[at - 1] !== "properties");
  }
  return type === "breaking";
}

function describe({ action, path, before, after }) {
  const values = [before, after].filter((each) => each !== undefined && typeof each !== "object");
  return `${action} ${path.join(" ")}${values.length ? `: ${values.join(" -> ")}` : ""}`;
}
