// A user of the TypeScript client, as user.py is of the Python SDK.

import { randomUUID } from "node:crypto";
import { text } from "node:stream/consumers";

import { Client } from "../../clients/typescript/dist/src/index.js";

const client = new Client({ token: process.env.TOKEN });
try {
  const path = { watch: "/v1/games/nim", me: "/v1/me" }[process.argv[2]];
  if (path) {
    console.log((await client.request("GET", path)).name);
  } else {
    const { name } = await client.register(`ts-${randomUUID().slice(0, 8)}`);
    const body = { players: [name, "house-random"], options: { size: 5 } };
    await client.request("POST", "/v1/games/nim/matches", { body });

    async function play(match) {
      if (match.turn === 0) {
        console.log("thinking");
        await text(process.stdin);
      }
      return (await client.legalMoves("nim", match))[0];
    }

    const onEnd = ({ result }) => console.log(result.reason);
    await client.run("nim", play, { matches: 1, legal: false, onEnd });
  }
} catch (error) {
  console.error(`${error.name}: ${error.message}`);
  process.exitCode = 1;
}
