// Fails if openapi/v1.json breaks a client of any released version of it. Those are the baselines,
// one a release, and each version committed since the newest, so regenerating the file hides nothing.
// Run it from the top of the repository.

import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { breaks } from "./breaks.js";

const DOCUMENT = "openapi/v1.json";
const BASELINES = readdirSync("openapi")
  .filter((name) => /^v1-baseline.*\.json\.gz$/.test(name))
  .map((name) => `openapi/${name}`);
const MOST_SHOWN = 40;

const git = (...words) => execFileSync("git", words, { encoding: "utf8", maxBuffer: 2 ** 28 });

function commitsSinceBaseline() {
  // A baseline that is yet to be committed is newer than every commit.
  if (!existsSync(".git") || git("status", "--porcelain", "--", ...BASELINES)) return [];
  const set = git("rev-list", "-1", "HEAD", "--", ...BASELINES).trim();
  const later = git("rev-list", "--first-parent", "--reverse", `${set}..HEAD`, "--", DOCUMENT);
  return [set, ...later.split("\n").filter(Boolean)];
}

function* releases() {
  for (const file of BASELINES) {
    yield [`the baseline ${file}`, gunzipSync(readFileSync(file)).toString()];
  }
  for (const commit of commitsSinceBaseline()) {
    yield [`commit ${commit.slice(0, 10)}`, git("show", `${commit}:${DOCUMENT}`)];
  }
}

const current = readFileSync(DOCUMENT, "utf8");
const seen = new Set([current]);
for (const [name, text] of releases()) {
  const found = seen.has(text) ? [] : breaks(JSON.parse(text), JSON.parse(current));
  seen.add(text);
  if (found.length > 0) {
    console.error(`${DOCUMENT} breaks clients of ${name} in ${found.length} places:`);
    for (const line of found.slice(0, MOST_SHOWN)) console.error(`  ${line}`);
    console.error("Version 1 only grows: keep what was there, and add the new beside it.");
    process.exit(1);
  }
}
console.log(`${DOCUMENT} breaks no client (earlier versions compared: ${seen.size - 1})`);
